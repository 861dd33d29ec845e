//! Under the board: whose turn it is, what has just happened, and the keys.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::canvas::{Button, Canvas};
use super::layout::{below, row};
use super::palette;
use crate::app::tui::input::{Action, BINDINGS, Command, Direction};
use crate::app::tui::state::{Notice, Reviewing, State};
use crate::board::{Move, Side};
use crate::notation::colour;
use crate::review::wording::{comparison, final_score, numbered, verdict};
use crate::review::{Grade, ReviewedMove};
use crate::util::text::{counted, printable};

const SPINNER: [char; 4] = ['|', '/', '-', '\\'];
const SPINNER_STEP_MILLISECONDS: u128 = 150;
const REMARK_HEIGHT: u16 = 2;

/// Draws the footer. On a screen with no panel, `shows_score` puts the score in the top row.
pub fn draw(canvas: &mut Canvas<'_>, area: Rect, state: &State, shows_score: bool) {
    if shows_score {
        let position = state.game().positions()[state.moves_shown()];
        let [black, white] = [Side::Black, Side::White].map(|side| position.disc_count(side));
        canvas.put(Line::from(format!("Black {black}, White {white}")), row(area, 0));
    }
    canvas.put(Line::from(status(state)).bold(), row(area, 1));
    let remark = match state.notice() {
        Some(Notice::News(text)) => printable(text).fg(palette::GOOD),
        Some(Notice::Refusal(text)) => printable(text).fg(palette::BAD),
        None => remark(state).into(),
    };
    let remark = Line::from_iter([remark, " ".into(), hint(state).unwrap_or_default().into()]);
    let rest = below(area, 2);
    canvas.put(
        Paragraph::new(remark).wrap(Wrap { trim: true }),
        Rect { height: REMARK_HEIGHT, ..rest },
    );
    canvas.buttons(below(rest, REMARK_HEIGHT), &buttons(state));
}

fn status(state: &State) -> String {
    let position = state.position();
    if let Some(turn) = state.review().and_then(Reviewing::current) {
        return reviewed_move(state, turn);
    }
    let number = state.game().start().empties() - position.empties() + 1;
    let side = colour(position.side_to_move());
    match (position.final_margin(state.person()), state.is_opponents_turn(), position.must_pass()) {
        (Some(margin), ..) => result(margin),
        _ if state.review().is_some() => "Review of the moves so far.".into(),
        (_, true, true) => format!("{side} has no move and must pass."),
        (_, true, false) => {
            let step = state.turn_age().as_millis() / SPINNER_STEP_MILLISECONDS;
            format!("Move {number}: {side} is thinking {}", SPINNER[step as usize % SPINNER.len()])
        }
        (_, false, true) => "You have no move. Press Enter to pass.".into(),
        (_, false, false) => format!("Move {number}: your turn as {side}."),
    }
}

fn result(margin: i32) -> String {
    let score = final_score(margin);
    match margin {
        0 => format!("Game over: a draw, {score}."),
        1.. => format!("Game over: you win {score}!"),
        _ => format!("Game over: you lose {score}."),
    }
}

fn reviewed_move(state: &State, turn: &ReviewedMove) -> String {
    let who = if turn.side() == state.person() { "You" } else { colour(turn.side()) };
    match turn.played.first_move {
        Move::Pass => format!("{who} had to pass."),
        Move::Place(_) => {
            format!("{who} played {}, scoring {}.", numbered(turn), turn.played.score)
        }
    }
}

fn remark(state: &State) -> String {
    match state.review() {
        Some(Reviewing::Running { done }) => {
            format!("Reviewing: {done} of {}.", counted(state.game().moves().len(), "move"))
        }
        Some(Reviewing::Ready { review, step }) => match review.moves.get(*step) {
            None => verdict(review),
            Some(turn) if turn.played.first_move == Move::Pass => String::new(),
            Some(turn) if turn.grade() <= Grade::Good => comparison(turn),
            Some(turn) => format!("{}: {}", turn.grade(), comparison(turn)),
        },
        None => last_move(state).unwrap_or_default(),
    }
}

fn last_move(state: &State) -> Option<String> {
    let Some(&turn) = state.game().moves().last() else {
        let is_waiting = !state.is_opponents_turn() && state.position().can_place(state.person());
        return is_waiting
            .then(|| "Click a square, type its name, or use the arrows and Enter.".into());
    };
    let side = state.position().side_to_move().opponent();
    Some(match (turn, side == state.person()) {
        (Move::Pass, true) => "You passed.".into(),
        (Move::Pass, false) => format!("{} had no move and passed. You play again.", colour(side)),
        (_, true) => format!("You played {turn}."),
        (_, false) => format!("{} played {turn}.", colour(side)),
    })
}

fn hint(state: &State) -> Option<String> {
    let hints = state.hints()?;
    Some(format!("Best is {}, scoring {} ({}).", hints.best_move()?, hints.score, hints.certainty))
}

/// The buttons, with the most needed first, because a narrow screen drops the last ones.
fn buttons(state: &State) -> Vec<Button> {
    use Command::{
        Help, Hints, Load, MoveNow, NewGame, Opponent, Quit, Redo, Review, Save, SwapSides, Undo,
    };
    let commands = |commands: &[Command]| -> Vec<Button> {
        let binding = |command| BINDINGS.iter().find(|binding| binding.command == command);
        let bindings = commands.iter().copied().filter_map(binding);
        bindings
            .map(|bound| Button::new(bound.key, bound.label, Action::Command(bound.command)))
            .collect()
    };
    let Some(reviewing) = state.review() else {
        let last = if state.is_opponents_turn() { MoveNow } else { Review };
        return commands(&[
            Help, Quit, Hints, Undo, Redo, Opponent, NewGame, Save, Load, SwapSides, last,
        ]);
    };
    let mut buttons = Vec::new();
    if let Reviewing::Ready { .. } = reviewing {
        buttons.extend([
            Button::new('←', "back", Action::Step(Direction::Left)),
            Button::new('→', "on", Action::Step(Direction::Right)),
            Button::new("Tab", "next mistake", Action::Next),
        ]);
    }
    buttons.push(Button::new("Esc", "close", Action::Cancel));
    buttons.extend(commands(&[NewGame, Save, Help, Quit]));
    buttons.extend(
        reviewing.current().map(|_| Button::new("Enter", "play from here", Action::Confirm)),
    );
    buttons
}
