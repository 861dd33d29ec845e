//! From a board to the network's inputs.
//!
//! A pattern's number is a sum over squares, so it can be added up row by row from a table, for
//! all shapes at once in vector lanes. That is cheap enough to keep no state between moves.

use bytemuck::{Zeroable, cast, cast_mut};

use super::architecture::MAX_SHAPES;
use super::kernel::{Line, NetworkKernel};
use super::layout::{HEADS, MOBILITIES};
use super::shapes::{ROTATIONS, Shape};
use crate::board::{Bitboard, Board, Symmetry};

/// One vector holds the patterns of this many shapes, each in its four rotations.
const SHAPES_PER_VECTOR: usize = 8;
type Lanes = [[u16; ROTATIONS]; SHAPES_PER_VECTOR];

/// All that the network knows of a position.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    /// For each shape, its pattern by the number of quarter turns.
    pub patterns: [[u16; ROTATIONS]; MAX_SHAPES],
    /// The number of legal moves of the mover and of the opponent, below [`MOBILITIES`].
    pub mobility: [usize; 2],
    /// The number of empties, below [`HEADS`].
    pub empties: usize,
}

/// The sets of squares that patterns are made of, in the order of a view's digits.
#[derive(Clone, Copy)]
enum Set {
    Mover,
    Opponent,
    Moves,
    Replies,
}

/// The tables that read the patterns of one vector's shapes.
#[derive(Clone, Copy, Zeroable)]
struct Part {
    /// For each row of the board and each set of squares in it, the sum of their place values. The
    /// spare line staggers the rows, or their entries for the empty set would all compete for the
    /// same place in the CPU's cache.
    places: [[Line; 256 + 1]; 8],
    /// What a square of each [`Set`] adds to its digit.
    digits: [Line; 4],
    sees_moves: bool,
}

pub(crate) struct PatternReader(Box<[Part; MAX_SHAPES / SHAPES_PER_VECTOR]>);

impl PatternReader {
    pub fn new(shapes: &[Shape]) -> PatternReader {
        let mut reader = PatternReader(bytemuck::zeroed_box());
        for (index, shape) in shapes.iter().enumerate() {
            let (part, slot) =
                (&mut reader.0[index / SHAPES_PER_VECTOR], index % SHAPES_PER_VECTOR);
            let digits @ [_, _, of_move, of_reply] = shape.view.digits();
            part.sees_moves |= of_move + of_reply > 0;
            for (line, digit) in part.digits.iter_mut().zip(digits) {
                cast_mut::<_, Lanes>(line)[slot] = [digit; ROTATIONS];
            }
            for (square, place) in shape.places() {
                for turns in 0..ROTATIONS {
                    let square = Symmetry::new(false, turns).square(square);
                    for set in (0..256).filter(|set| set >> square.column() & 1 == 1) {
                        cast_mut::<_, Lanes>(&mut part.places[square.row()][set])[slot][turns] +=
                            place;
                    }
                }
            }
        }
        reader
    }

    #[inline(always)]
    pub fn read<K: NetworkKernel>(&self, kernel: K, board: Board, moves: Bitboard) -> Inputs {
        let replies = kernel.moves(board.passed());
        let mut patterns = [K::Vector::zeroed(); MAX_SHAPES / SHAPES_PER_VECTOR];
        self.add(kernel, &mut patterns, Set::Mover, board.mover);
        self.add(kernel, &mut patterns, Set::Opponent, board.opponent);
        self.add(kernel, &mut patterns, Set::Moves, moves);
        self.add(kernel, &mut patterns, Set::Replies, replies);
        let mobility = |moves: Bitboard| (moves.count_ones() as usize).min(MOBILITIES - 1);
        Inputs {
            patterns: cast(patterns),
            mobility: [mobility(moves), mobility(replies)],
            empties: board.empties() as usize % HEADS,
        }
    }

    /// Adds the digits of one of the four sets of squares to the patterns.
    #[inline(always)]
    fn add<K: NetworkKernel>(
        &self,
        kernel: K,
        patterns: &mut [K::Vector; MAX_SHAPES / SHAPES_PER_VECTOR],
        set: Set,
        squares: Bitboard,
    ) {
        for (sum, part) in patterns.iter_mut().zip(self.0.iter()) {
            if matches!(set, Set::Mover | Set::Opponent) || part.sees_moves {
                let mut places = K::Vector::zeroed();
                for (table, row) in part.places.iter().zip(squares.to_le_bytes()) {
                    places = kernel.add(places, cast(table[usize::from(row)]));
                }
                *sum = kernel.add(*sum, kernel.multiply(places, cast(part.digits[set as usize])));
            }
        }
    }
}
