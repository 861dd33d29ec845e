//! `evolved`: the move after which an expression over board features is the highest.

mod features;
mod file;

use std::cmp::Reverse;

use super::{Request, Strategy, rank_by};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Bitboard, Board, Square, squares};
use crate::search::Line;
use features::Counts;
pub(crate) use features::Feature;
pub use file::GenomeError;

/// An expression tree. Its arithmetic is in whole numbers that saturate, so every tree has a value,
/// and the same one on every machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Genome {
    Constant(i32),
    Feature(Feature),
    Operation(Operator, Box<[Genome; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Minimum,
    Maximum,
}

impl Operator {
    const ALL: [Operator; 5] = [
        Operator::Add,
        Operator::Subtract,
        Operator::Multiply,
        Operator::Minimum,
        Operator::Maximum,
    ];

    const fn name(self) -> &'static str {
        match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Minimum => "min",
            Operator::Maximum => "max",
        }
    }

    #[inline(always)]
    fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Operator::Add => left.saturating_add(right),
            Operator::Subtract => left.saturating_sub(right),
            Operator::Multiply => left.saturating_mul(right),
            Operator::Minimum => left.min(right),
            Operator::Maximum => left.max(right),
        }
    }
}

impl Genome {
    /// The trees directly below this one.
    pub fn operands(&self) -> &[Genome] {
        match self {
            Genome::Operation(_, operands) => &operands[..],
            _ => &[],
        }
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        1 + self.operands().iter().map(Genome::size).sum::<usize>()
    }

    /// The operations on the longest way down to a leaf.
    pub fn depth(&self) -> usize {
        self.operands().iter().map(|operand| 1 + operand.depth()).max().unwrap_or(0)
    }

    /// The first move of [`Strategy::rank`] among the legal `moves`, fast enough to evolve with.
    #[inline(always)]
    pub fn choose(&self, kernel: impl Kernel, board: Board, moves: Bitboard) -> Square {
        let mut best = (i32::MIN, Reverse(Square::first_of(moves)));
        for square in squares(moves) {
            let counts = Counts::after_move(kernel, kernel.play(board, square));
            best = best.max((self.value(&counts), Reverse(square)));
        }
        best.1.0
    }

    fn value(&self, counts: &Counts) -> i32 {
        match self {
            Genome::Constant(number) => *number,
            Genome::Feature(feature) => counts.of(*feature),
            Genome::Operation(operator, operands) => {
                operator.apply(operands[0].value(counts), operands[1].value(counts))
            }
        }
    }
}

impl Strategy for Genome {
    fn rank(&self, board: Board, _: &mut Request<'_>) -> Vec<Line> {
        rank_by(board, |_, next| self.value(&Counts::after_move(Portable, next)))
    }
}
