//! Diagrams: a board drawn as eight rows, with the side to move near it.

use super::board::board_string;
use super::names::colour;
use crate::board::Position;

/// A column header, eight numbered rows and the side to move, with no line end after the last.
pub(crate) fn diagram(position: &Position) -> String {
    let mut text = "  a b c d e f g h".to_owned();
    for (index, square) in board_string(position).chars().enumerate() {
        if index % 8 == 0 {
            text += &format!("\n{}", index / 8 + 1);
        }
        text.extend([' ', square]);
    }
    format!("{text}\n{} to move", colour(position.side_to_move()))
}
