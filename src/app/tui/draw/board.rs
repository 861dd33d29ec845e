//! The board: discs, marks, scores and the turning of the last move's discs.

use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::canvas::Canvas;
use super::layout::{LABELS, row};
use super::palette;
use super::sprites::{Sprite, Sprites, paint};
use crate::app::tui::input::{Action, Focus};
use crate::app::tui::state::{Reviewing, State};
use crate::board::{Move, Position, Side, Square};
use crate::eval::Score;

/// The share of the animation in which one disc turns. The rest is the delay along the line.
const TURN_SHARE: f32 = 0.6;
/// The farthest that a flipped disc can be from the placed one.
const MAX_REACH: f32 = 6.0;

/// A score written on an empty square.
struct Label {
    score: Score,
    /// A background colour that replaces the felt. The digits on it are dark.
    ground: Option<Color>,
}

/// The disc that was placed last, and the position before it.
struct LastMove {
    square: Square,
    before: Position,
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, sprites: &Sprites, state: &State) {
    draw_coordinates(canvas, area, sprites, state.typed_column());
    let position = state.game().positions()[state.moves_shown()];
    let last_move = last_move(state);
    let is_persons_turn =
        state.review().is_none() && !state.is_opponents_turn() && !position.is_over();
    for square in Square::all() {
        let area = square_area(area, sprites, square.column(), square.row());
        let label = label(state, square);
        let has_cursor = is_persons_turn && state.cursor() == square;
        let is_last = last_move.as_ref().is_some_and(|last| last.square == square);
        let flipper = last_move.as_ref().filter(|last| {
            last.before.disc(square).is_some_and(|side| Some(side) != position.disc(square))
        });
        let label_ground = label.as_ref().and_then(|label| label.ground);
        let ground = match label_ground {
            _ if has_cursor => palette::CURSOR,
            _ if is_last => palette::LAST_MOVE,
            Some(ground) => ground,
            None if flipper.is_some() => palette::FLIPPED,
            None => palette::FELT[(square.column() + square.row()) % 2],
        };
        canvas.fill(area, ground);

        if let Some(side) = position.disc(square) {
            let (sprite, side) = match flipper.zip(turning(state)) {
                Some((last, progress)) => turning_disc(sprites, side, last, square, progress),
                None => (sprites.disc(side), side),
            };
            paint(canvas.buffer, area, sprite, palette::disc(side), ground);
        } else if let Some(label) = label {
            let ink =
                palette::disc(if label_ground == Some(ground) { Side::Black } else { Side::White });
            let text = Line::from(whole_discs(label.score)).centered().fg(ink).bold();
            canvas.put(text, row(area, (area.height - 1) / 2));
        } else if is_persons_turn && position.play(Move::Place(square)).is_some() {
            paint(canvas.buffer, area, sprites.legal_move, palette::LEGAL_MOVE, ground);
        } else if sprites.is_plain {
            canvas.put(Line::from(".").centered(), area);
        }

        if sprites.is_plain {
            draw_brackets(canvas, area, has_cursor, is_last, flipper.is_some());
        }
        if state.focus() == Focus::Board {
            canvas.targets.add(area, Action::Place(square));
        }
    }
}

fn square_area(board: Rect, sprites: &Sprites, column: usize, row: usize) -> Rect {
    let size = sprites.size;
    let x = board.x + LABELS.width + column as u16 * size.width;
    Rect::new(x, board.y + LABELS.height + row as u16 * size.height, size.width, size.height)
}

fn draw_coordinates(canvas: &mut Canvas<'_>, board: Rect, sprites: &Sprites, typed: Option<usize>) {
    for (index, (letter, digit)) in ('a'..='h').zip('1'..='8').enumerate() {
        let diagonal = square_area(board, sprites, index, index);
        let letter = Line::from(letter.to_string()).centered().fg(palette::FAINT);
        let letter =
            if typed == Some(index) { letter.fg(palette::ACCENT).reversed() } else { letter };
        canvas.put(letter, Rect { y: board.y, height: 1, ..diagonal });
        let margin = Rect { x: board.x, width: LABELS.width, ..diagonal };
        let digit = Line::from(digit.to_string()).centered().fg(palette::FAINT);
        canvas.put(digit, row(margin, (margin.height - 1) / 2));
    }
}

fn draw_brackets(canvas: &mut Canvas<'_>, area: Rect, cursor: bool, last: bool, flipped: bool) {
    let marks = [(cursor, ['[', ']']), (last, ['(', ')']), (flipped, ['\'', '\''])];
    if let Some((_, [left, right])) = marks.into_iter().find(|&(applies, _)| applies) {
        canvas.buffer[(area.left(), area.y)].set_char(left);
        canvas.buffer[(area.right() - 1, area.y)].set_char(right);
    }
}

/// The last disc placed. Passes are skipped, so the marks of the move before them stay.
fn last_move(state: &State) -> Option<LastMove> {
    let game = state.game();
    (0..state.moves_shown()).rev().find_map(|index| match game.moves()[index] {
        Move::Place(square) => Some(LastMove { square, before: game.positions()[index] }),
        Move::Pass => None,
    })
}

/// The progress of the animation, if it is for the move whose marks are on the board.
fn turning(state: &State) -> Option<f32> {
    let game = state.game();
    let moves = game.moves();
    let is_latest = state.moves_shown() == moves.len() && moves.last() != Some(&Move::Pass);
    state.flip_progress().filter(|_| is_latest)
}

/// The shape and colour of a disc that turns to `side`. Those nearest the new disc go first.
fn turning_disc(
    sprites: &Sprites,
    side: Side,
    last: &LastMove,
    square: Square,
    progress: f32,
) -> (Sprite, Side) {
    let [narrow, edge] = sprites.turning;
    let before = side.opponent();
    let frames = [(narrow, before), (edge, before), (edge, side), (narrow, side)];
    let reach = square
        .column()
        .abs_diff(last.square.column())
        .max(square.row().abs_diff(last.square.row()));
    let turned = (progress - (1.0 - TURN_SHARE) * reach as f32 / MAX_REACH) / TURN_SHARE;
    if turned < 0.0 {
        return (sprites.disc(before), before);
    }
    frames
        .get((turned * frames.len() as f32) as usize)
        .copied()
        .unwrap_or((sprites.disc(side), side))
}

/// The score on a square: a hint, or in a review the score of the best or the played move.
fn label(state: &State, square: Square) -> Option<Label> {
    let turn = Move::Place(square);
    if let Some(reviewed) = state.review().and_then(Reviewing::current) {
        let lines = [(&reviewed.best, palette::BEST_MOVE), (&reviewed.played, palette::WORSE_MOVE)];
        let (line, ground) = lines.into_iter().find(|(line, _)| line.first_move == turn)?;
        return Some(Label { score: line.score, ground: Some(ground) });
    }
    let lines = &state.hints()?.lines;
    let score = lines.iter().find(|line| line.first_move == turn)?.score;
    Some(Label { score, ground: (score == lines[0].score).then_some(palette::BEST_MOVE) })
}

/// The score in whole discs. It has at most three characters, which fit the smallest square.
fn whole_discs(score: Score) -> String {
    format!("{:+}", score.discs().round() as i32)
}
