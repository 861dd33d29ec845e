//! What every part of the picture is drawn on.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::palette;
use crate::app::tui::input::{Action, Targets};

const BUTTON_GAP: u16 = 2;

/// The picture so far, and its clickable parts.
pub(super) struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub targets: Targets,
}

/// A key and what it does, which can be clicked as well.
pub(super) struct Button {
    pub text: Line<'static>,
    pub action: Action,
}

impl Button {
    pub fn new(key: impl ToString, label: &str, action: Action) -> Button {
        let spans = [key.to_string().fg(palette::ACCENT), format!(" {label}").fg(palette::FAINT)];
        Button { text: Line::from_iter(spans), action }
    }
}

impl Canvas<'_> {
    pub fn put(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area, self.buffer);
    }

    pub fn fill(&mut self, area: Rect, ground: Color) {
        self.buffer.set_style(area, Style::new().fg(palette::TEXT).bg(ground));
    }

    /// Draws as many of the buttons as fit, row by row.
    pub fn buttons(&mut self, area: Rect, buttons: &[Button]) {
        let mut buttons = buttons.iter().peekable();
        for row in area.rows() {
            let mut x = row.x;
            while let Some(button) =
                buttons.next_if(|button| usize::from(x) + button.text.width() <= row.right().into())
            {
                let place = Rect { x, width: button.text.width() as u16, ..row };
                self.put(&button.text, place);
                self.targets.add(place, button.action);
                x = place.right().saturating_add(BUTTON_GAP);
            }
        }
    }
}
