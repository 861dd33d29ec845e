//! Where the parts of the screen go.

use ratatui::layout::{Rect, Size};

use super::sprites::{self, Sprites};

/// The row numbers left of the board, and the letters above it.
pub const LABELS: Size = Size::new(3, 1);
const PANEL_WIDTH: u16 = 32;
const PANEL_GAP: u16 = 2;
/// Under the board: a blank row, the status, two rows of remarks and one of keys.
const FOOTER_HEIGHT: u16 = 5;
/// The keys wrap to a second row where the height allows.
const MAX_FOOTER_HEIGHT: u16 = 6;

pub struct Layout {
    pub sprites: &'static Sprites,
    /// The board's area, including its labels.
    pub board: Rect,
    pub panel: Option<Rect>,
    pub footer: Rect,
}

impl Layout {
    /// The largest board that leaves room for the panel, or else the smallest board alone.
    pub fn new(screen: Rect, has_colour: bool) -> Option<Layout> {
        let larger = [&sprites::LARGE, &sprites::MEDIUM].into_iter().filter(|_| has_colour);
        let mut sizes = larger.chain([smallest(has_colour)]);
        let with_panel = sizes.find_map(|sprites| Layout::with(screen, sprites, true));
        with_panel.or_else(|| Layout::with(screen, smallest(has_colour), false))
    }

    fn with(screen: Rect, sprites: &'static Sprites, has_panel: bool) -> Option<Layout> {
        let Size { width, height } = board_size(sprites);
        let whole_width = width + if has_panel { PANEL_GAP + PANEL_WIDTH } else { 0 };
        let margin = screen.width.checked_sub(whole_width)? / 2;
        let below = screen.height.checked_sub(height).filter(|&rows| rows >= FOOTER_HEIGHT)?;
        let footer_height = below.min(MAX_FOOTER_HEIGHT);
        let x = screen.x + if has_panel { margin } else { 0 };
        let board = Rect::new(x, screen.y + (below - footer_height) / 2, width, height);
        let panel = Rect::new(board.right() + PANEL_GAP, board.y + 1, PANEL_WIDTH, height - 1);
        let footer = Rect::new(x + 1, board.bottom(), screen.right() - x - 1, footer_height);
        Some(Layout { sprites, board, panel: has_panel.then_some(panel), footer })
    }
}

pub fn smallest_screen(has_colour: bool) -> Size {
    let board = board_size(smallest(has_colour));
    Size::new(board.width, board.height + FOOTER_HEIGHT)
}

fn smallest(has_colour: bool) -> &'static Sprites {
    if has_colour { &sprites::SMALL } else { &sprites::LETTERS }
}

fn board_size(sprites: &Sprites) -> Size {
    Size::new(LABELS.width + 8 * sprites.size.width, LABELS.height + 8 * sprites.size.height)
}

/// One row of an area, which is empty if the area has no such row.
pub fn row(area: Rect, index: u16) -> Rect {
    Rect { height: 1, ..below(area, index) }.intersection(area)
}

/// An area without its first rows.
pub fn below(area: Rect, rows: u16) -> Rect {
    let rows = rows.min(area.height);
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}

/// The first of `count` entries to show in `rows`, so that the one in focus is near the middle.
pub fn scroll(count: usize, focus: usize, rows: u16) -> usize {
    focus.saturating_sub(usize::from(rows / 2)).min(count.saturating_sub(rows.into()))
}
