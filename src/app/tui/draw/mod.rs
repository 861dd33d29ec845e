//! From the state to a picture. Drawing changes nothing, and tells where a click would land.

mod board;
mod dialog;
mod footer;
mod graph;
mod layout;
mod palette;
mod panel;
mod sprites;
#[cfg(test)]
mod tests;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::action::{Action, Targets};
use super::state::State;
use layout::Layout;

const BUTTON_GAP: u16 = 2;

pub(super) fn draw(frame: &mut Frame<'_>, state: &State, has_colour: bool) -> Targets {
    let screen = frame.area();
    let mut canvas = Canvas { buffer: frame.buffer_mut(), targets: Targets::default() };
    canvas.fill(screen, palette::BACKGROUND);
    match Layout::new(screen, has_colour) {
        Some(Layout { sprites, board, panel, footer }) => {
            board::draw(&mut canvas, board, sprites, state);
            if let Some(panel) = panel {
                panel::draw(&mut canvas, panel, state);
            }
            footer::draw(&mut canvas, footer, state, panel.is_none());
        }
        None => {
            let Size { width, height } = layout::smallest_screen(has_colour);
            let text =
                format!("The board needs {width} columns and {height} rows. Press q to quit.");
            canvas.put(Paragraph::new(text).wrap(Wrap { trim: true }), screen);
        }
    }
    if let Some(dialog) = state.dialog() {
        dialog::draw(&mut canvas, dialog);
    }
    canvas.targets
}

/// The picture so far, and its clickable parts.
struct Canvas<'a> {
    buffer: &'a mut Buffer,
    targets: Targets,
}

/// A key and what it does, which can be clicked as well.
struct Button {
    text: Line<'static>,
    action: Action,
}

impl Button {
    fn new(key: impl ToString, label: &str, action: Action) -> Button {
        let spans = [key.to_string().fg(palette::ACCENT), format!(" {label}").fg(palette::FAINT)];
        Button { text: Line::from_iter(spans), action }
    }
}

impl Canvas<'_> {
    fn put(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area, self.buffer);
    }

    fn fill(&mut self, area: Rect, ground: Color) {
        self.buffer.set_style(area, Style::new().fg(palette::TEXT).bg(ground));
    }

    /// As many of the buttons as fit, row by row.
    fn buttons(&mut self, area: Rect, buttons: &[Button]) {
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
