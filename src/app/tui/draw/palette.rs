//! The colours, from the 256 that nearly every terminal has.

use ratatui::style::Color;

use crate::board::Side;

pub const BACKGROUND: Color = Color::Indexed(235);
pub const DIALOG: Color = Color::Indexed(238);
pub const TEXT: Color = Color::Indexed(253);
pub const FAINT: Color = Color::Indexed(246);
pub const ACCENT: Color = Color::Indexed(221);
pub const GOOD: Color = Color::Indexed(114);
pub const BAD: Color = Color::Indexed(210);

/// The two shades of the board's squares.
pub const FELT: [Color; 2] = [Color::Indexed(35), Color::Indexed(29)];
pub const LAST_MOVE: Color = Color::Indexed(172);
pub const FLIPPED: Color = Color::Indexed(143);
pub const CURSOR: Color = Color::Indexed(32);
/// This is not a green, which a terminal of 8 colours would round to the colour of the felt.
pub const LEGAL_MOVE: Color = Color::Indexed(230);
pub const BEST_MOVE: Color = Color::Indexed(221);
pub const WORSE_MOVE: Color = Color::Indexed(210);

pub const fn disc(side: Side) -> Color {
    match side {
        Side::Black => Color::Indexed(16),
        Side::White => Color::Indexed(231),
    }
}
