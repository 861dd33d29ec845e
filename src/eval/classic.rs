//! The classic evaluator: credits and debits for mobility, corners, edges and stability.

use crate::board::kernel::Kernel;
use crate::board::{BORDER, Bitboard, Board, CORNERS, count, with_neighbours};

/// What the classic evaluator counts, each as the mover's number minus the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// Legal moves, except onto an X- or C-square beside an empty corner.
    Mobility,
    Corner,
    /// A disc diagonally beside an empty corner.
    OpenXSquare,
    /// A disc on the edge beside an empty corner.
    OpenCSquare,
    /// A disc on the edge beside a taken corner.
    SettledCSquare,
    /// A disc on one of the middle four squares of an edge.
    Edge,
    /// A disc beside an empty square.
    Frontier,
    Stable,
}

impl Feature {
    pub const ALL: [Feature; 8] = [
        Feature::Mobility,
        Feature::Corner,
        Feature::OpenXSquare,
        Feature::OpenCSquare,
        Feature::SettledCSquare,
        Feature::Edge,
        Feature::Frontier,
        Feature::Stable,
    ];

    /// The key in a weights file.
    pub const fn name(self) -> &'static str {
        match self {
            Feature::Mobility => "mobility",
            Feature::Corner => "corner",
            Feature::OpenXSquare => "open_x_square",
            Feature::OpenCSquare => "open_c_square",
            Feature::SettledCSquare => "settled_c_square",
            Feature::Edge => "edge",
            Feature::Frontier => "frontier",
            Feature::Stable => "stable",
        }
    }
}

/// One number for each of [`Feature::ALL`].
pub(crate) type PerFeature<T> = [T; Feature::ALL.len()];

/// The weight of each feature, in hundredths of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Classic {
    pub weights: PerFeature<i16>,
}

impl Classic {
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl Kernel, board: Board) -> i32 {
        let counts = features(kernel, board);
        counts.iter().zip(self.weights).map(|(count, weight)| count * i32::from(weight)).sum()
    }
}

/// The mover's count of each feature, minus the opponent's.
#[inline(always)]
pub(crate) fn features(kernel: impl Kernel, board: Board) -> PerFeature<i32> {
    let empty = board.empty_squares();
    let beside_open_corner = with_neighbours(CORNERS & empty) & !CORNERS;
    let beside_taken_corner = with_neighbours(CORNERS & !empty) & !CORNERS;
    let lead = |mine: Bitboard, theirs: Bitboard| count(mine) - count(theirs);
    let discs_on = |squares: Bitboard| lead(board.mover & squares, board.opponent & squares);
    [
        lead(
            kernel.moves(board) & !beside_open_corner,
            kernel.moves(board.passed()) & !beside_open_corner,
        ),
        discs_on(CORNERS),
        discs_on(beside_open_corner & !BORDER),
        discs_on(beside_open_corner & BORDER),
        discs_on(beside_taken_corner & BORDER),
        discs_on(BORDER & !with_neighbours(CORNERS)),
        discs_on(with_neighbours(empty)),
        lead(board.passed().stable_opponent_discs(), board.stable_opponent_discs()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Symmetry;
    use crate::board::kernel::Portable;
    use crate::testing::{random_board, seeded};

    fn feature(feature: Feature, mover: Bitboard, opponent: Bitboard) -> i32 {
        features(Portable, Board { mover, opponent })[feature as usize]
    }

    #[test]
    fn squares_beside_a_corner_are_debits_only_while_it_is_empty() {
        let (a1, b1, b2) = (1, 1 << 1, 1 << 9);
        let beside = [Feature::OpenXSquare, Feature::OpenCSquare, Feature::SettledCSquare];
        assert_eq!(beside.map(|kind| feature(kind, b1 | b2, 0)), [1, 1, 0]);
        assert_eq!(beside.map(|kind| feature(kind, b1 | b2, a1)), [0, 0, 1]);
    }

    #[test]
    fn a_move_onto_a_bad_square_is_not_mobility() {
        let (a1, c3, d4, e5) = (1, 1 << 18, 1 << 27, 1 << 36);
        // The mover's only move is b2, and the opponent has none.
        let wall = d4 | e5 | 1 << 45 | 1 << 54 | 1 << 63;
        assert_eq!(feature(Feature::Mobility, wall, c3), 0);
        assert_eq!(feature(Feature::Mobility, wall | a1, c3), 1);
    }

    #[test]
    fn features_respect_symmetry_and_change_sign_with_the_side() {
        let mut random = seeded(5);
        for _ in 0..200 {
            let board = random_board(&mut random, 25);
            let counts = features(Portable, board);
            assert_eq!(features(Portable, board.passed()), counts.map(|count| -count));
            for symmetry in Symmetry::all() {
                assert_eq!(features(Portable, symmetry.board(board)), counts);
            }
        }
    }
}
