//! From a board to the network's inputs.
//!
//! A pattern's number is a sum over squares, so it can be added up row by row from a table, for
//! all shapes at once in vector lanes. That is cheap enough to keep no state between moves.

use bytemuck::{Pod, Zeroable, cast};

use super::inputs::{Inputs, MOBILITIES};
use super::kernel::NetworkKernel;
use super::shapes::{ACCESS_SHAPES, DISC_SHAPES, ROTATIONS, SHAPE_COUNT};
use crate::board::{Bitboard, Board, Symmetry};

/// The patterns of four shapes, each in its four rotations. Fills one vector register.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [[u16; ROTATIONS]; 4]);

/// The disc shapes and then the access shapes fill this many blocks.
const BLOCKS: usize = (DISC_SHAPES.len() + ACCESS_SHAPES.len()) / 4;
const _: () =
    assert!(DISC_SHAPES.len() % 4 + ACCESS_SHAPES.len() == 4, "access ends the last block");

/// For each row of the board and each set of squares in it, the digit values that they add to
/// each rotation of each shape.
pub(crate) struct PatternReader(Box<[[[Block; BLOCKS]; 256]; 8]>);

impl PatternReader {
    pub fn new() -> PatternReader {
        let mut table = vec![[[Block::zeroed(); BLOCKS]; 256]; 8];
        for (index, shape) in DISC_SHAPES.iter().chain(&ACCESS_SHAPES).enumerate() {
            for (square, value) in shape.digits() {
                for turns in 0..ROTATIONS {
                    let square = Symmetry::new(false, turns).square(square);
                    for set in (0..256).filter(|set| set >> square.column() & 1 == 1) {
                        table[square.row()][set][index / 4].0[index % 4][turns] += value;
                    }
                }
            }
        }
        PatternReader(table.try_into().ok().expect("the board has eight rows"))
    }

    #[inline(always)]
    pub fn read<K: NetworkKernel>(&self, kernel: K, board: Board, moves: Bitboard) -> Inputs {
        let replies = kernel.moves(board.passed());
        let mut patterns = [[0; ROTATIONS]; SHAPE_COUNT];
        let mut taken = K::Lanes::zeroed();
        for (index, block) in patterns.as_chunks_mut::<4>().0[..BLOCKS].iter_mut().enumerate() {
            let theirs = self.digits(kernel, board.opponent, index);
            taken = kernel.add(self.digits(kernel, board.mover, index), theirs);
            *block = cast(kernel.add(taken, theirs));
        }

        // The last block is read again for each side's access, where its access shapes count.
        let twice_taken = kernel.add(taken, taken);
        let access = patterns[DISC_SHAPES.len()..].as_chunks_mut::<{ ACCESS_SHAPES.len() }>().0;
        for (patterns, moves) in access.iter_mut().zip([moves, replies]) {
            let Block(block) =
                cast(kernel.add(twice_taken, self.digits(kernel, moves, BLOCKS - 1)));
            patterns.copy_from_slice(&block[DISC_SHAPES.len() % 4..]);
        }

        let mobility = |moves: Bitboard| (moves.count_ones() as usize).min(MOBILITIES - 1);
        Inputs {
            patterns,
            mobility: [mobility(moves), mobility(replies)],
            empties: board.empties() as usize % 64,
        }
    }

    /// One block's patterns, with the digit 1 on the squares of `set` and 0 elsewhere.
    #[inline(always)]
    fn digits<K: NetworkKernel>(&self, kernel: K, set: Bitboard, block: usize) -> K::Lanes {
        let mut sums = K::Lanes::zeroed();
        for (row, table) in self.0.iter().enumerate() {
            sums = kernel.add(sums, cast(table[usize::from((set >> (8 * row)) as u8)][block]));
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::super::shapes::SHAPES;
    use super::*;
    use crate::board::kernel::{Kernel, Portable};
    use crate::testing::{random_board, seeded};

    #[test]
    fn patterns_match_a_reading_square_by_square() {
        let (reader, mut random) = (PatternReader::new(), seeded(6));
        for empties in 1..60 {
            let board = random_board(&mut random, empties);
            let (moves, replies) = (Portable.moves(board), Portable.moves(board.passed()));
            let inputs = reader.read(Portable, board, moves);
            for (index, shape) in SHAPES.iter().enumerate() {
                let (ones, twos) = match index.checked_sub(DISC_SHAPES.len()) {
                    None => (board.mover, board.opponent),
                    Some(access) if access < ACCESS_SHAPES.len() => (moves, !board.empty_squares()),
                    Some(_) => (replies, !board.empty_squares()),
                };
                for turns in 0..ROTATIONS {
                    let digits = shape.digits().map(|(square, value)| {
                        let bit = Symmetry::new(false, turns).square(square).bit();
                        value * (u16::from(ones & bit != 0) + 2 * u16::from(twos & bit != 0))
                    });
                    assert_eq!(inputs.pattern(index, turns), usize::from(digits.sum::<u16>()));
                }
            }
        }
    }
}
