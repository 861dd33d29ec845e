//! What a genome can see of the board after a move.

use crate::board::kernel::Kernel;
use crate::board::{BORDER, Board, CORNERS, count, with_neighbours};

/// In the order of [`Counts::after_move`]. `my` is the side that has just moved.
const NAMES: [&str; 14] = [
    "my_discs",
    "their_discs",
    "my_mobility",
    "their_mobility",
    "my_corners",
    "their_corners",
    "my_corner_moves",
    "their_corner_moves",
    "my_x_squares",
    "their_x_squares",
    "my_c_squares",
    "their_c_squares",
    "my_edges",
    "their_edges",
];

/// One thing that is counted for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Feature(u8);

impl Feature {
    pub fn all() -> impl Iterator<Item = Feature> {
        (0..NAMES.len() as u8).map(Feature)
    }

    pub(super) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }
}

/// The number of each [`Feature`] on one board.
pub(super) struct Counts([i32; NAMES.len()]);

impl Counts {
    #[inline(always)]
    pub fn after_move(kernel: impl Kernel, board: Board) -> Counts {
        let Board { mover: theirs, opponent: mine } = board;
        let beside_open_corner = with_neighbours(CORNERS & board.empty_squares());
        let (x_squares, c_squares) = (beside_open_corner & !BORDER, beside_open_corner & BORDER);
        let edges = BORDER & !with_neighbours(CORNERS);
        let (my_moves, their_moves) = (kernel.moves(board.passed()), kernel.moves(board));
        Counts([
            count(mine),
            count(theirs),
            count(my_moves),
            count(their_moves),
            count(mine & CORNERS),
            count(theirs & CORNERS),
            count(my_moves & CORNERS),
            count(their_moves & CORNERS),
            count(mine & x_squares),
            count(theirs & x_squares),
            count(mine & c_squares),
            count(theirs & c_squares),
            count(mine & edges),
            count(theirs & edges),
        ])
    }

    #[inline(always)]
    pub fn of(&self, feature: Feature) -> i32 {
        self.0[usize::from(feature.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Portable;
    use crate::board::{Bitboard, Square};

    fn set(names: &str) -> Bitboard {
        names.split(' ').map(|name| name.parse::<Square>().unwrap().bit()).sum()
    }

    #[test]
    fn each_name_has_its_count() {
        // The discs beside a1 are no X- or C-squares, since a1 is taken.
        let mine = set("a1 b1 b2 g2 a7 b8 a3 a4 a5");
        let counts = Counts::after_move(Portable, Board { mover: set("h7 c1"), opponent: mine });
        let found = Feature::all().map(|feature| (feature.name(), counts.of(feature)));
        let expected = [
            ("my_discs", 9),
            ("their_discs", 2),
            ("my_mobility", 1),
            ("my_corners", 1),
            ("my_x_squares", 1),
            ("my_c_squares", 2),
            ("their_c_squares", 1),
            ("my_edges", 3),
            ("their_edges", 1),
        ];
        assert_eq!(found.filter(|&(_, count)| count != 0).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_corner_move_is_counted_for_the_side_that_can_make_it() {
        let corner_moves = |board| {
            let counts = Counts::after_move(Portable, board);
            let wanted = Feature::all().filter(|feature| feature.name().ends_with("corner_moves"));
            wanted.map(|feature| (feature.name(), counts.of(feature))).collect::<Vec<_>>()
        };
        let board = Board { mover: set("c3"), opponent: set("b2") };
        assert_eq!(corner_moves(board), [("my_corner_moves", 0), ("their_corner_moves", 1)]);
        assert_eq!(
            corner_moves(board.passed()),
            [("my_corner_moves", 1), ("their_corner_moves", 0)]
        );
    }
}
