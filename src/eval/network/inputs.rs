//! From a board to the network's inputs.
//!
//! A pattern's number is a sum over squares, so it can be added up row by row from a table, for
//! all shapes at once in vector lanes. That is cheap enough to keep no state between moves.

use super::shapes::{ACCESS_SHAPES, DISC_SHAPES, ROTATIONS, SHAPE_COUNT, Shape};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, Symmetry};

/// Counts of legal moves are told apart up to one below this.
pub(crate) const MOBILITIES: usize = 24;

const DISC_LANES: usize = ROTATIONS * DISC_SHAPES.len();
const ACCESS_LANES: usize = ROTATIONS * ACCESS_SHAPES.len();

/// All that the network knows of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    /// The pattern in each rotation of each shape.
    pub patterns: [[u16; ROTATIONS]; SHAPE_COUNT],
    /// The number of legal moves of the mover and of the opponent, below [`MOBILITIES`].
    pub mobility: [usize; 2],
    /// Below 64.
    pub empties: usize,
}

/// The tables that turn boards into [`Inputs`].
pub(crate) struct PatternReader {
    discs: DigitSums<DISC_LANES>,
    access: DigitSums<ACCESS_LANES>,
}

impl PatternReader {
    pub fn new() -> PatternReader {
        PatternReader {
            discs: DigitSums::new(&DISC_SHAPES),
            access: DigitSums::new(&ACCESS_SHAPES),
        }
    }

    #[inline(always)]
    pub fn read(&self, kernel: impl Kernel, board: Board, moves: Bitboard) -> Inputs {
        let replies = kernel.moves(board.passed());
        let taken = self.access.of(!board.empty_squares());

        let mut patterns = [[0; ROTATIONS]; SHAPE_COUNT];
        let (discs, access) = patterns.as_flattened_mut().split_at_mut(DISC_LANES);
        let (mover_access, opponent_access) = access.split_at_mut(ACCESS_LANES);
        combine(discs, self.discs.of(board.mover), self.discs.of(board.opponent));
        combine(mover_access, self.access.of(moves), taken);
        combine(opponent_access, self.access.of(replies), taken);

        let mobility = |moves: Bitboard| (moves.count_ones() as usize).min(MOBILITIES - 1);
        let empties = board.empties() as usize % 64;
        Inputs { patterns, mobility: [mobility(moves), mobility(replies)], empties }
    }
}

/// Joins the squares whose digit is 1 with those whose digit is 2.
#[inline(always)]
fn combine<const LANES: usize>(patterns: &mut [u16], ones: [u16; LANES], twos: [u16; LANES]) {
    for lane in 0..LANES {
        patterns[lane] = ones[lane] + 2 * twos[lane];
    }
}

/// For each row of the board and each set of squares in it, the digit values that they add to
/// each rotation of each shape.
struct DigitSums<const LANES: usize>(Box<[[[u16; LANES]; 256]; 8]>);

impl<const LANES: usize> DigitSums<LANES> {
    fn new(shapes: &[Shape]) -> DigitSums<LANES> {
        let mut table = vec![[[0; LANES]; 256]; 8];
        for lane in 0..LANES {
            let rotation = Symmetry::new(false, lane % ROTATIONS);
            for (square, value) in shapes[lane / ROTATIONS].digits() {
                let square = rotation.square(square);
                for set in (0..256).filter(|set| set >> square.column() & 1 == 1) {
                    table[square.row()][set][lane] += value;
                }
            }
        }
        DigitSums(table.try_into().expect("the board has eight rows"))
    }

    #[inline(always)]
    fn of(&self, set: Bitboard) -> [u16; LANES] {
        let mut sums = [0_u16; LANES];
        for row in 0..8 {
            let values = &self.0[row][usize::from((set >> (8 * row)) as u8)];
            for lane in 0..LANES {
                sums[lane] = sums[lane].wrapping_add(values[lane]);
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::super::shapes::SHAPES;
    use super::*;
    use crate::board::kernel::Portable;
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
                    assert_eq!(inputs.patterns[index][turns], digits.sum::<u16>());
                }
            }
        }
    }
}
