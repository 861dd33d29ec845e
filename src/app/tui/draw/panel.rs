//! Beside the board: the players, the score, the moves, and a review's totals and graph.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::canvas::{Canvas as Plot, Line as Stroke};

use super::canvas::Canvas;
use super::layout::{below, row, scroll};
use super::palette;
use crate::app::tui::input::Action;
use crate::app::tui::state::{Reviewing, State};
use crate::board::{Move, Side};
use crate::book::last_opening;
use crate::notation::colour;
use crate::review::{Review, ReviewedMove};

/// The two players, and a row for the name of the opening.
const PLAYERS_HEIGHT: u16 = 3;
/// The graph gets the rows under the players divided by `GRAPH_DIVISOR`. It is left out if that is
/// below `MIN_GRAPH_HEIGHT`.
const GRAPH_DIVISOR: u16 = 3;
const MIN_GRAPH_HEIGHT: u16 = 4;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, state: &State) {
    for (index, side) in (0..).zip([Side::Black, Side::White]) {
        draw_player(canvas, row(area, index), state, side);
    }
    if let Some(name) = last_opening(&state.game().positions()[..=state.moves_shown()]) {
        canvas.put(Line::from(name).fg(palette::FAINT), row(area, PLAYERS_HEIGHT - 1));
    }
    let mut rest = below(area, PLAYERS_HEIGHT);
    let mut reviewed = None;
    if let Some(Reviewing::Ready { review, step }) = state.review() {
        let height = rest.height / GRAPH_DIVISOR;
        if height >= MIN_GRAPH_HEIGHT {
            graph(canvas, Rect { height, ..rest }, review, *step, state.person());
            rest = below(rest, height);
        }
        let rival = state.person().opponent();
        let [own, other] = [state.person(), rival].map(|side| review.loss(side).discs().round());
        let totals = format!("Discs lost: you {own}, {} {other}", colour(rival));
        canvas.put(Line::from(totals).fg(palette::FAINT), row(rest, 0));
        rest = below(rest, 2);
        reviewed = Some(review);
    }
    draw_moves(canvas, rest, state, reviewed);
}

fn draw_player(canvas: &mut Canvas<'_>, area: Rect, state: &State, side: Side) {
    let position = state.game().positions()[state.moves_shown()];
    let is_to_move = position.side_to_move() == side && !position.is_over();
    let name = if side == state.person() { "You" } else { &state.opponent().name };
    let count = format!(" {} {:>2} ", colour(side), position.disc_count(side));
    let line = Line::from(vec![
        count.fg(palette::disc(side.opponent())).bg(palette::disc(side)).bold(),
        format!(" {name}").into(),
        if is_to_move { " ◂" } else { "" }.fg(palette::ACCENT),
    ]);
    canvas.put(line, area);
}

/// Black's moves on the left and White's on the right. Passes keep them alternating.
fn draw_moves(canvas: &mut Canvas<'_>, area: Rect, state: &State, review: Option<&Review>) {
    let game = state.game();
    let blanks = usize::from(game.start().side_to_move() == Side::White);
    let count = game.moves().len();
    let marked = if review.is_some() { state.moves_shown() } else { count.saturating_sub(1) };
    let first_row = scroll((blanks + count).div_ceil(2), (blanks + marked) / 2, area.height);
    for (index, &turn) in game.moves().iter().enumerate() {
        let slot = blanks + index;
        let Some(line) = (slot / 2).checked_sub(first_row) else { continue };
        let (line, width) = (row(area, line as u16), area.width / 2);
        let cell = Rect { x: line.x + width * (slot % 2) as u16, width: width - 1, ..line };
        let number = match turn {
            Move::Pass => String::new(),
            Move::Place(_) => {
                format!("{}.", game.start().empties() - game.positions()[index + 1].empties())
            }
        };
        let name = Span::from(format!(" {turn} "));
        let mut entry = Line::from(vec![
            format!("{number:>3}").fg(palette::FAINT),
            if index == marked { name.fg(palette::ACCENT).reversed() } else { name },
        ]);
        if let Some(reviewed) = review.and_then(|review| review.moves.get(index)) {
            canvas.targets.add(cell, Action::Pick(index));
            if reviewed.is_mistake() {
                entry.push_span(format!(" -{}", reviewed.loss()).fg(palette::BAD));
            }
        }
        canvas.put(entry, cell);
    }
}

/// The graph reaches at least this many discs up and down, so that a close game looks close.
const MIN_RANGE: f64 = 8.0;
const DOTS_ACROSS_A_CELL: usize = 2;

fn graph(canvas: &mut Canvas<'_>, area: Rect, review: &Review, step: usize, person: Side) {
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
                context.draw(&Stroke::new(dot as f64, 0.0, dot as f64, lead, colour));
            }
            let mark = (step * dots).div_ceil(count.max(1)).min(dots - 1) as f64;
            context.draw(&Stroke::new(mark, -range, mark, range, palette::ACCENT));
        });
    canvas.put(plot, area);
    canvas.put(Line::from(format!("+{range}").fg(palette::FAINT)), area);
}
