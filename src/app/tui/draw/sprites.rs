//! Discs and marks in block characters, for each size of square.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;

use crate::board::Side;

/// The rows of a picture from its top to its middle. The rest is their mirror image.
pub type Sprite = &'static [&'static str];

pub struct Sprites {
    pub size: Size,
    /// Black's disc and White's disc.
    discs: [Sprite; 2],
    /// A turning disc: half way to its edge, and on its edge.
    pub turning: [Sprite; 2],
    pub legal_move: Sprite,
    /// Without colours, dots must show the empty squares, and brackets the special ones.
    pub is_plain: bool,
}

pub const LARGE: Sprites = Sprites {
    size: Size::new(7, 3),
    discs: [&[" ▃▆▇▆▃ ", "▐█████▌"]; 2],
    turning: [&["  ▄▇▄  ", "  ███  "], &["   ▇   ", "   █   "]],
    legal_move: &["       ", "   •   "],
    is_plain: false,
};

pub const MEDIUM: Sprites = Sprites {
    size: Size::new(5, 2),
    discs: [&["▗▆▇▆▖"]; 2],
    turning: [&[" ▄▇▄ "], &["  ▇  "]],
    legal_move: &["  ▂  "],
    is_plain: false,
};

pub const SMALL: Sprites = Sprites {
    size: Size::new(3, 1),
    discs: [&[" ● "]; 2],
    turning: [&[" • "], &[" | "]],
    legal_move: &[" · "],
    is_plain: false,
};

pub const LETTERS: Sprites = Sprites {
    size: Size::new(5, 1),
    discs: [&["  X  "], &["  O  "]],
    turning: [&["  /  "], &["  |  "]],
    legal_move: &["  *  "],
    is_plain: true,
};

/// Blocks that fill the lower 1 to 7 eighths of a cell.
const EIGHTHS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];

impl Sprites {
    pub fn disc(&self, side: Side) -> Sprite {
        self.discs[usize::from(side == Side::White)]
    }
}

pub fn paint(buffer: &mut Buffer, area: Rect, sprite: Sprite, ink: Color, ground: Color) {
    for (row, y) in (area.top()..area.bottom()).enumerate() {
        let is_mirrored = row >= sprite.len();
        let text = sprite[if is_mirrored { usize::from(area.height) - 1 - row } else { row }];
        for (character, x) in text.chars().zip(area.left()..area.right()) {
            let (character, is_negative) = glyph(character, is_mirrored);
            let (foreground, background) = if is_negative { (ground, ink) } else { (ink, ground) };
            buffer[(x, y)].set_char(character).set_fg(foreground).set_bg(background);
        }
    }
}

/// The character to print, and whether with its colours swapped. Fonts have no upper eighths, and
/// some leave gaps around a full block.
fn glyph(character: char, is_mirrored: bool) -> (char, bool) {
    match (character, EIGHTHS.iter().position(|&block| block == character)) {
        ('█', _) => (' ', true),
        _ if !is_mirrored => (character, false),
        (_, Some(index)) => (EIGHTHS[EIGHTHS.len() - 1 - index], true),
        ('▗', _) => ('▝', false),
        ('▖', _) => ('▘', false),
        _ => (character, false),
    }
}
