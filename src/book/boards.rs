//! Boards as the book keeps them: without colours, and one for all eight symmetries.

use crate::board::{Board, Move, Position, Side};

/// The book knows no colours, so any will do.
pub(super) fn position_of(board: Board) -> Position {
    Position::from_board(board, Side::Black)
}

/// The canonical board after a move, if that is legal.
pub(super) fn child_of(board: Board, turn: Move) -> Option<Board> {
    Some(position_of(board).play(turn)?.board().canonical())
}

/// Each legal move, or the forced pass, with the canonical board after it.
pub(super) fn children(board: Board) -> impl Iterator<Item = (Move, Board)> {
    board.successors().map(|(turn, child)| (turn, child.canonical()))
}
