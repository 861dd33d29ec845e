//! The names of squares, moves and sides.

use std::fmt;

use crate::board::{Move, Side, Square};

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = char::from(b'a' + self.column() as u8);
        formatter.pad(&format!("{column}{}", self.row() + 1))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(formatter),
            Move::Pass => formatter.pad("pass"),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Side::Black => "X",
            Side::White => "O",
        })
    }
}
