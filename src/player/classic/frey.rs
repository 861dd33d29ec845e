//! `frey`: the legal square that comes first in Peter Frey's priority matrix.

use std::cmp::Reverse;

use super::{Request, Strategy, rank_by};
use crate::board::{Board, Move};
use crate::search::Line;

/// Row 1 first. A printed copy has 20 at e8, which repeats h4 and leaves out 24. Frey has no
/// numbers for the centre, which is empty only in a set-up position; here it comes last.
const PRIORITY: [[u8; 8]; 8] = [
    [1, 49, 5, 17, 18, 6, 50, 2],
    [51, 57, 41, 33, 34, 42, 58, 52],
    [7, 43, 13, 25, 26, 14, 44, 8],
    [19, 35, 27, 61, 62, 28, 36, 20],
    [21, 37, 29, 63, 64, 30, 38, 22],
    [9, 45, 15, 31, 32, 16, 46, 10],
    [53, 59, 47, 39, 40, 48, 60, 54],
    [3, 55, 11, 23, 24, 12, 56, 4],
];

pub(crate) struct Frey;

impl Strategy for Frey {
    fn rank(&self, board: Board, _: &mut Request<'_>) -> Vec<Line> {
        rank_by(board, |turn, _| Reverse(priority(turn)))
    }
}

/// A move's place in the matrix; the lower, the better. A pass is always the only move, so any
/// number will do.
pub(super) fn priority(turn: Move) -> u8 {
    match turn {
        Move::Place(square) => PRIORITY[square.row()][square.column()],
        Move::Pass => 0,
    }
}
