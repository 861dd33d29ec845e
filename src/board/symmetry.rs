//! The eight symmetries of the board.

use super::{Bitboard, Board, Move, Position, Square};

/// A mirror image along the a1-h8 diagonal, or none, followed by clockwise quarter turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub const NONE: Symmetry = Symmetry::new(false, 0);
    pub const QUARTER_TURN: Symmetry = Symmetry::new(false, 1);
    /// Exchanges column a with column h, and so on.
    pub const LEFT_TO_RIGHT: Symmetry = Symmetry::new(true, 1);
    /// Exchanges row 1 with row 8, and so on.
    pub const TOP_TO_BOTTOM: Symmetry = Symmetry::new(true, 3);

    pub const fn new(mirrored: bool, quarter_turns: usize) -> Symmetry {
        Symmetry((mirrored as u8) << 2 | (quarter_turns % 4) as u8)
    }

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    pub const fn is_mirrored(self) -> bool {
        self.0 & 4 != 0
    }

    pub const fn quarter_turns(self) -> usize {
        (self.0 & 3) as usize
    }

    /// The symmetry that does what this one and then `next` do.
    pub const fn then(self, next: Symmetry) -> Symmetry {
        // A mirror reverses the turns that were made before it.
        let turns =
            if next.is_mirrored() { 4 - self.quarter_turns() } else { self.quarter_turns() };
        Symmetry::new(self.is_mirrored() != next.is_mirrored(), turns + next.quarter_turns())
    }

    /// The symmetry that undoes this one. A mirror image undoes itself.
    pub const fn inverse(self) -> Symmetry {
        if self.is_mirrored() { self } else { Symmetry::new(false, 4 - self.quarter_turns()) }
    }

    pub const fn square(self, square: Square) -> Square {
        Square::first_of(self.set(square.bit()))
    }

    pub const fn set(self, set: Bitboard) -> Bitboard {
        let set = if self.is_mirrored() { transpose(set) } else { set };
        match self.quarter_turns() {
            0 => set,
            1 => transpose(set.swap_bytes()),
            2 => set.reverse_bits(),
            _ => transpose(set).swap_bytes(),
        }
    }

    pub const fn board(self, board: Board) -> Board {
        Board { mover: self.set(board.mover), opponent: self.set(board.opponent) }
    }

    pub const fn position(self, position: Position) -> Position {
        Position::from_board(self.board(position.board()), position.side_to_move())
    }

    pub const fn turn(self, turn: Move) -> Move {
        if let Move::Place(square) = turn { Move::Place(self.square(square)) } else { turn }
    }
}

impl Board {
    /// The least of the board's eight symmetric images, which stands for all of them.
    pub fn canonical(self) -> Board {
        Symmetry::all().map(|symmetry| symmetry.board(self)).fold(self, Board::min)
    }
}

/// Swaps rows with columns, by exchanging blocks of 4x4, then 2x2, then single squares.
const fn transpose(set: Bitboard) -> Bitboard {
    const fn exchange(set: Bitboard, blocks: Bitboard, distance: u32) -> Bitboard {
        let different = (set ^ set >> distance) & blocks;
        set ^ different ^ different << distance
    }
    let set = exchange(set, 0x0000_0000_f0f0_f0f0, 28);
    let set = exchange(set, 0x0000_cccc_0000_cccc, 14);
    exchange(set, 0x00aa_00aa_00aa_00aa, 7)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_symmetries_in_a_row_are_one() {
        let b1 = Square::new(1, 0).unwrap();
        for (first, next) in
            Symmetry::all().flat_map(|one| Symmetry::all().map(move |it| (one, it)))
        {
            assert_eq!(first.then(next).square(b1), next.square(first.square(b1)));
            assert_eq!(first.then(first.inverse()), Symmetry::NONE);
        }
    }

    #[test]
    fn symmetries_move_squares_as_their_coordinates_say() {
        for square in Square::all() {
            for mirrored in [false, true] {
                let (mut column, mut row) = (square.column(), square.row());
                if mirrored {
                    (column, row) = (row, column);
                }
                for turns in 0..4 {
                    let image = Symmetry::new(mirrored, turns).square(square);
                    assert_eq!(Some(image), Square::new(column, row));
                    (column, row) = (7 - row, column);
                }
            }
        }
    }
}
