//! What is going on at the board: what the page says about it, and which commands it offers.

use serde::Serialize;

use super::state::{Mode, Study};
use crate::board::{Move, Side};
use crate::game::tree::{NodeId, ROOT};
use crate::notation::colour;
use crate::review::ReviewedMove;
use crate::review::wording::{Description, final_score};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Activity {
    Analysing,
    Reviewing { done: usize, total: usize },
    Playing { hint: Option<Move>, clock: Option<Clock> },
    Retrying { mistake: Option<Move>, attempt: Option<Attempt>, answer: Option<ReviewedMove> },
}

/// The page counts the time, and reports it with the command `spend`.
#[derive(Serialize)]
pub(super) struct Clock {
    milliseconds: u32,
    is_running: bool,
}

#[derive(Serialize)]
pub(super) struct Attempt {
    r#move: Move,
    /// Unknown until the engine has judged it.
    is_good: Option<bool>,
}

impl Activity {
    pub fn of(study: &Study) -> Activity {
        match study.mode {
            Mode::Analysing => Activity::Analysing,
            Mode::Reviewing => Activity::Reviewing {
                done: study.main_line().count() - study.unreviewed().len(),
                total: study.main_line().count(),
            },
            Mode::Playing { person, milliseconds_left, .. } => {
                let latest = study.latest_position();
                let is_running = latest.side_to_move() == person.0 && !latest.is_over();
                Activity::Playing {
                    hint: study.hint().and_then(|hint| Some(hint.r#move?.0)),
                    clock: milliseconds_left.map(|milliseconds| Clock { milliseconds, is_running }),
                }
            }
            Mode::Retrying { mistake, tries } => Activity::Retrying {
                mistake: study.step(mistake).map(|(_, turn)| turn),
                attempt: (tries.attempt)
                    .map(|turn| Attempt { r#move: turn.0, is_good: study.attempt_is_good() }),
                answer: study.judged(mistake).filter(|_| tries.is_shown),
            },
        }
    }
}

/// Which commands make sense now. The buttons for the others stay in place, and are disabled.
#[derive(Serialize)]
pub(super) struct Offers {
    can_step: bool,
    can_review: bool,
    can_go_to_mistake: bool,
    can_try_mistakes: bool,
    can_retry: bool,
    can_show_answer: bool,
    can_hint: bool,
    can_take_back: bool,
    can_promote: bool,
    can_delete: bool,
    can_undo: bool,
    can_redo: bool,
}

impl Offers {
    pub fn of(study: &Study) -> Offers {
        let (is_free, is_retrying) = (study.is_free(), study.is_retrying());
        let is_played_out = study.person().is_some() && study.latest_position().is_over();
        let is_on_main = study.current == ROOT || study.main_line().any(|it| it == study.current);
        Offers {
            can_step: !is_retrying,
            can_review: (study.mode == Mode::Analysing || is_played_out)
                && !study.unreviewed().is_empty(),
            can_go_to_mistake: (is_free || is_retrying) && study.next_mistake().is_some(),
            can_try_mistakes: study.mode == Mode::Analysing && study.mistakes().next().is_some(),
            can_retry: is_free && study.move_to_retry().is_some(),
            can_show_answer: matches!(study.mode, Mode::Retrying { tries, .. } if !tries.is_shown),
            can_hint: study.can_hint(),
            can_take_back: study.own_last_move().is_some(),
            can_promote: is_free && !is_on_main,
            can_delete: is_free && study.last_choice(study.current) != ROOT,
            can_undo: !is_retrying && !study.history.undo.is_empty(),
            can_redo: !is_retrying && !study.history.redo.is_empty(),
        }
    }
}

/// The moves that the user may have missed, the latest first, each with its side. They are the last
/// disc with any pass after it, and in a game all that has happened since the person's last disc.
pub(super) fn recent_moves(study: &Study) -> Vec<(Side, Move)> {
    let last = study.last_choice(study.current);
    let own = study.person().and_then(|person| study.discs_of(person, study.current).next());
    let before = own.filter(|&own| own != last).unwrap_or(study.tree.parent(last));
    let nodes = study.tree.backward(study.current).take_while(|&node| node != before);
    let with_side = |node: NodeId| study.step(node).map(|(from, turn)| (from.side_to_move(), turn));
    nodes.filter_map(with_side).collect()
}

/// The side that has just had to pass.
pub(super) fn passer(study: &Study) -> Option<Side> {
    recent_moves(study).into_iter().find(|&(_, turn)| turn == Move::Pass).map(|(side, _)| side)
}

/// Whose turn it is, or who has won.
pub(super) fn status(study: &Study) -> String {
    let position = study.position();
    let (mover, other) =
        (colour(position.side_to_move()), colour(position.side_to_move().opponent()));
    let has_passed = study.step(study.current).is_some_and(|(_, turn)| turn == Move::Pass);
    match position.final_margin(Side::Black) {
        Some(0) => "Game over: a draw".to_owned(),
        Some(margin) => {
            let winner = colour(if margin > 0 { Side::Black } else { Side::White });
            let empties = if position.empties() > 0 { " with the empty squares" } else { "" };
            format!("{winner} wins {}{empties}", final_score(margin.abs()))
        }
        None if position.must_pass() => format!("{mover} has no move, and must pass"),
        None if has_passed => format!("{other} passed; {mover} moves again"),
        None if study.is_engines_turn() => format!("{mover} to move (the engine)"),
        None => format!("{mover} to move"),
    }
}

/// The verdict on the last move, or else what a retry or a game has to say.
pub(super) fn message(study: &Study) -> Option<Description> {
    let headline = match (study.mode, study.hint()) {
        (Mode::Retrying { .. }, _) => return study.describe_retry(),
        (Mode::Analysing | Mode::Reviewing, _) => {
            let judged = study.judged(study.last_choice(study.current))?;
            return Some(Description::of(&judged, "played"));
        }
        (_, Some(hint)) => match hint.r#move {
            Some(turn) => format!("The engine would play {}.", turn.0),
            None => "Looking for a hint\u{2026}".to_owned(),
        },
        _ if passer(study) == study.person() => "You had no move, and passed.".to_owned(),
        _ => passer(study).map(|_| "The engine had no move, and passed.".to_owned())?,
    };
    Some(Description::headline(headline))
}
