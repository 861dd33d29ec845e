//! The score through a reviewed game, with the person's lead upward.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::symbols::Marker;
use ratatui::text::Line as Text;
use ratatui::widgets::canvas::{Canvas as Plot, Line};

use super::canvas::Canvas;
use super::palette;
use crate::board::Side;
use crate::review::{Review, ReviewedMove};

/// The least score, in discs, that fills the graph, so that a close game looks close.
const MIN_RANGE: f64 = 8.0;
const DOTS_ACROSS_A_CELL: usize = 2;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, review: &Review, step: usize, person: Side) {
    let lead = |turn: &ReviewedMove| {
        turn.played.score.discs() * if turn.side() == person { 1.0 } else { -1.0 }
    };
    let range = review.moves.iter().map(|turn| lead(turn).abs()).fold(MIN_RANGE, f64::max).ceil();
    let (count, dots) = (review.moves.len(), usize::from(area.width.max(1)) * DOTS_ACROSS_A_CELL);
    let plot = Plot::default()
        .marker(Marker::Braille)
        .background_color(palette::BACKGROUND)
        .x_bounds([0.0, (dots - 1) as f64])
        .y_bounds([-range, range])
        .paint(|context| {
            for dot in 0..dots {
                let Some(lead) = review.moves.get(dot * count / dots).map(lead) else { break };
                let colour = if lead < 0.0 { palette::BAD } else { palette::GOOD };
                context.draw(&Line::new(dot as f64, 0.0, dot as f64, lead, colour));
            }
            let mark = (step * dots).div_ceil(count.max(1)).min(dots - 1) as f64;
            context.draw(&Line::new(mark, -range, mark, range, palette::ACCENT));
        });
    canvas.put(plot, area);
    canvas.put(Text::from(format!("+{range}").fg(palette::FAINT)), area);
}
