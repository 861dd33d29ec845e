//! Holding a search's result against the exact scores that a problem file lists.

use std::fmt::Display;
use std::ops::AddAssign;

use super::wording::win_loss_draw;
use crate::board::Move;
use crate::engine::Engine;
use crate::eval::{DISC, Score};
use crate::notation::Record;
use crate::search::{Analysis, Goal, Limits, Stop};

/// Moves with their exact scores, as a file gives them.
type Listed = [(Move, Score)];

/// What a record says of its position.
pub(crate) struct Expected {
    /// The score of the best listed move, or else a score that the record gives without a move.
    score: Option<Score>,
    listed: Vec<(Move, Score)>,
}

/// How close results came to the listed scores. The sums are in hundredths of a disc.
#[derive(Default)]
pub(crate) struct Accuracy {
    pub positions: u64,
    pub score_error: u64,
    /// Positions that list moves, and those in which the chosen one is among the best.
    pub lists: u64,
    pub best_moves: u64,
    /// Positions whose list has the chosen move, so that its loss is known.
    pub listed_moves: u64,
    pub loss: u64,
}

impl AddAssign for Accuracy {
    fn add_assign(&mut self, other: Accuracy) {
        self.positions += other.positions;
        self.score_error += other.score_error;
        self.lists += other.lists;
        self.best_moves += other.best_moves;
        self.listed_moves += other.listed_moves;
        self.loss += other.loss;
    }
}

impl Expected {
    /// What a record says of the moves that `limits` allow. If those are not all moves, it must
    /// list each of them to say anything.
    pub fn of(record: &Record, limits: &Limits) -> Expected {
        let mut listed: Vec<_> =
            record.scores.iter().map(|&(turn, discs)| (turn, Score::from_discs(discs))).collect();
        let mut alone = record.score.map(|discs| (discs * f64::from(DISC)).round() as i32);
        if limits.excluded != 0 {
            let allowed = limits.moves_in(&record.game.position()).into_iter();
            let scored = allowed.map(|turn| Some((turn, score_of(turn, &listed)?)));
            (listed, alone) = (scored.collect::<Option<_>>().unwrap_or_default(), None);
        }
        let score = best_of(&listed).map(|(_, score)| score).or(alone.map(Score::from_hundredths));
        Expected { score, listed }
    }
}

/// The accuracy of one result.
pub(crate) fn accuracy(analysis: &Analysis, Expected { score, listed }: &Expected) -> Accuracy {
    let Some(best) = *score else { return Accuracy::default() };
    let distance = |score: Score| u64::from(best.hundredths().abs_diff(score.hundredths()));
    let chosen = analysis.best_move().and_then(|turn| score_of(turn, listed));
    Accuracy {
        positions: 1,
        score_error: distance(analysis.score),
        lists: (!listed.is_empty()).into(),
        best_moves: (chosen == Some(best)).into(),
        listed_moves: chosen.is_some().into(),
        loss: chosen.map_or(0, distance),
    }
}

/// Says how a proven result contradicts the record's list. An estimate contradicts nothing.
pub(crate) fn verify(
    engine: &mut Engine,
    stop: &Stop,
    limits: &Limits,
    analysis: &Analysis,
    Expected { score, listed }: &Expected,
) -> Result<(), String> {
    let best = score.ok_or("the record lists no scores to check")?;
    if !analysis.is_proven_for(limits) || matches!(limits.goal, Goal::Selective(_)) {
        return Ok(());
    }
    compare(analysis, listed, best, limits.goal)?;

    let Some((best_move, _)) = best_of(listed) else { return Ok(()) };
    // A list may leave moves out. If ours is one of them, the file's best move must be as good.
    let is_confirmed =
        analysis.lines.iter().any(|line| score_of(line.first_move, listed).is_some());
    let Some(next) = analysis.position.play(best_move).filter(|_| !is_confirmed) else {
        return Ok(());
    };
    let asked = limits.goal;
    let goal = if asked == Goal::WinLossDraw { asked } else { Goal::Exact };
    let limits = Limits { goal, multipv: None, excluded: 0, ..*limits };
    let reply = engine.search_with(&next, &limits, stop, |_| {});
    if !reply.is_proven_for(&limits) {
        return Err(format!("the file's best move, {best_move}, was not solved within the limits"));
    }
    agree(best_move, -reply.score, best, asked)
}

fn compare(analysis: &Analysis, listed: &Listed, best: Score, goal: Goal) -> Result<(), String> {
    agree("the position", analysis.score, best, goal)?;
    let Some(last) = analysis.lines.last() else { return Ok(()) };
    for &(turn, expected) in listed {
        match analysis.lines.iter().find(|line| line.first_move == turn) {
            Some(line) => agree(turn, line.score, expected, goal)?,
            None if proven_part(expected, goal) > proven_part(last.score, goal) => {
                let rival = last.first_move;
                return Err(format!(
                    "{turn} is no better than {rival}, but the file says {expected}"
                ));
            }
            None => {}
        }
    }
    Ok(())
}

fn agree(subject: impl Display, found: Score, expected: Score, goal: Goal) -> Result<(), String> {
    if proven_part(found, goal) == proven_part(expected, goal) {
        return Ok(());
    }
    let found = match goal {
        Goal::WinLossDraw => format!("is a {}", win_loss_draw(found)),
        Goal::Window(_) if proven_part(found, goal) != found.hundredths() => {
            format!("has the bound {found}")
        }
        _ => format!("scores {found}"),
    };
    Err(format!("{subject} {found}, but the file says {expected}"))
}

fn proven_part(score: Score, goal: Goal) -> i32 {
    match goal {
        Goal::WinLossDraw => score.hundredths().signum(),
        Goal::Window(window) => {
            let (low, high) = window.discs();
            score.hundredths().clamp(low * DISC, high * DISC)
        }
        _ => score.hundredths(),
    }
}

/// The first of the best moves.
fn best_of(listed: &Listed) -> Option<(Move, Score)> {
    listed.iter().copied().min_by_key(|&(_, score)| -score)
}

fn score_of(turn: Move, listed: &Listed) -> Option<Score> {
    listed.iter().find(|(listed_turn, _)| *listed_turn == turn).map(|&(_, score)| score)
}
