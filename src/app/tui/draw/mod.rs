//! From the state to a picture. Drawing changes nothing, and tells where a click would land.

mod board;
mod canvas;
mod dialog;
mod footer;
mod layout;
mod palette;
mod panel;
mod sprites;
#[cfg(test)]
mod tests;

use ratatui::Frame;
use ratatui::layout::Size;
use ratatui::widgets::{Paragraph, Wrap};

use super::input::Targets;
use super::state::State;
use canvas::Canvas;
use layout::Layout;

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
