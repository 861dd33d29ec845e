//! Where a game was won and lost: each move beside the best one.
//!
//! [`Engine::review`] makes a [`Review`]. `examples/review.rs` is a whole program.
//!
//! ```
//! use outflank::notation::Record;
//! use outflank::review::Settings;
//! use outflank::{Engine, Game, Limits, Options, Side};
//!
//! let game: Game = "e6f4e3f6g5d6e7f5c5".parse()?;
//! let mut settings = Settings::default();
//! settings.limits = Limits::depth(4);
//! let review = Engine::new(Options::default())?.review(&Record::from(game), &settings);
//!
//! let blunder = review.worst_moves(Side::White)[0];
//! println!("{} cost {} discs", blunder.played.first_move, blunder.loss());
//! assert!(review.loss(Side::White) > review.loss(Side::Black));
//! assert_eq!(serde_json::to_value(&review)?["result"], 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each played move is worth what the position after it is worth, so the
//! losses of both sides add up to the difference between the first score and the last.

pub(crate) mod annotate;
pub(crate) mod check;
mod json;
pub(crate) mod judge;
#[cfg(test)]
mod tests;
mod verdict;
pub(crate) mod wording;

use std::cmp::{Ordering, Reverse};

use crate::board::{Move, Position, Side};
use crate::book::Book;
use crate::engine::Engine;
use crate::notation::{Outcome, Record};
use crate::search::{Line, Stop};
use judge::Judge;
pub use judge::Settings;
pub use verdict::{Grade, Loss, ReviewedMove, Standing, TurningPoint};
pub(crate) use wording::Heading;

/// How many of a side's mistakes count as its worst.
const WORST_MOVES: usize = 3;

/// Every move of a game beside the best there was.
///
/// It serialises to what `outflank review --format jsonl` prints, less the record's number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The moves and passes in the order played; only the last ones, if the review was stopped.
    pub moves: Vec<ReviewedMove>,
    /// False if the review was stopped.
    pub is_complete: bool,
    /// Positions searched or evaluated.
    pub nodes: u64,
    /// The last opening that the game passed through.
    pub opening: Option<&'static str>,
    /// The game's last position.
    pub(crate) end: Position,
    /// Black's name, then White's.
    names: [Option<String>; 2],
    /// The record's event, date and result, so that a saved review can stand for its game.
    event: Option<String>,
    date: Option<String>,
    recorded_result: Option<String>,
}

impl Review {
    /// The review of a record's last moves.
    pub(crate) fn new(
        Record { game, metadata, .. }: &Record,
        moves: Vec<ReviewedMove>,
        nodes: u64,
    ) -> Review {
        Review {
            is_complete: moves.len() == game.moves().len(),
            moves,
            nodes,
            end: game.position(),
            names: [metadata.black.clone(), metadata.white.clone()],
            opening: game.opening(),
            event: metadata.event.clone(),
            date: metadata.date.clone(),
            recorded_result: metadata.result.map(Outcome::as_typed),
        }
    }

    /// What all the moves of a side cost.
    pub fn loss(&self, side: Side) -> Loss {
        self.moves_of(side).map(ReviewedMove::loss).sum()
    }

    /// The part of [`Review::loss`] that is proven.
    pub fn exact_loss(&self, side: Side) -> Loss {
        self.moves_of(side).filter(|turn| turn.is_exact()).map(ReviewedMove::loss).sum()
    }

    /// The three costliest mistakes of a side, worst first.
    pub fn worst_moves(&self, side: Side) -> Vec<&ReviewedMove> {
        let mut mistakes: Vec<_> = self.moves_of(side).filter(|turn| turn.is_mistake()).collect();
        mistakes.sort_by_key(|turn| Reverse(turn.loss()));
        mistakes.truncate(WORST_MOVES);
        mistakes
    }

    /// The last mistake that moved the game toward the standing in which it ended.
    ///
    /// There is none if one side was always ahead, or if the lead changed hands through small
    /// losses, none of which is a mistake.
    pub fn turning_point(&self) -> Option<TurningPoint<'_>> {
        let end = self.moves.last()?.change().to;
        let distance = |standing: Standing| (standing as i32 - end as i32).abs();
        let is_lost_lead = |standing| standing != end && standing != Standing::Even;
        let mut winner_has_led = true;
        for turn in self.moves.iter().rev() {
            let mut change = turn.change();
            // However small a lead is, it counts if it holds to the end.
            winner_has_led &= Standing::by_sign(turn.for_black(turn.played.score)) == end;
            if winner_has_led {
                change.to = end;
            }
            if is_lost_lead(change.to) {
                break;
            }
            if turn.is_mistake() && distance(change.to) < distance(change.from) {
                return Some(change);
            }
        }
        None
    }

    fn moves_of(&self, side: Side) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().filter(move |turn| turn.side() == side)
    }

    /// The index of the next mistake of `side` after the move at `index`, or with `is_backward` the
    /// one before it. The search goes round the game's ends, and may come back to `index`.
    pub(crate) fn next_mistake(
        &self,
        index: usize,
        side: Side,
        is_backward: bool,
    ) -> Option<usize> {
        let is_wanted = |turn: &ReviewedMove| turn.side() == side && turn.is_mistake();
        let mistakes = (0..self.moves.len()).filter(|&other| is_wanted(&self.moves[other]));
        next_wrapping(mistakes, |&other| other.cmp(&index), is_backward)
    }

    /// The name that the record gives for a side.
    pub(crate) fn name(&self, side: Side) -> Option<&str> {
        self.names[side as usize].as_deref().filter(|name| !name.is_empty())
    }

    /// Black's margin, if the game was played out.
    pub(crate) fn result(&self) -> Option<i32> {
        self.end.final_margin(Side::Black)
    }
}

/// The next of some moves after the current one, or the previous one if `is_backward`. The moves
/// come in the order of the game, and the search wraps around its ends.
pub(crate) fn next_wrapping<T: Copy>(
    places: impl Iterator<Item = T>,
    beside_current: impl Fn(&T) -> Ordering,
    is_backward: bool,
) -> Option<T> {
    let mut places: Vec<T> = places.collect();
    if is_backward {
        places.reverse();
    }
    let beyond = if is_backward { Ordering::Less } else { Ordering::Greater };
    places.iter().find(|place| beside_current(place) == beyond).or(places.first()).copied()
}

impl Engine {
    /// Judges every move of a record's game. A [`Game`](crate::Game) converts with `Record::from`.
    pub fn review(&mut self, record: &Record, settings: &Settings) -> Review {
        self.review_with(record, settings, &Stop::default(), |_, _| {})
    }

    /// Like [`Engine::review`], but ends when `stop` is raised. A review goes from the last move to
    /// the first, and before each one `progress` gets the number of moves done and the position.
    pub fn review_with(
        &mut self,
        record: &Record,
        settings: &Settings,
        stop: &Stop,
        progress: impl FnMut(usize, &Position),
    ) -> Review {
        self.review_with_book(record, settings, None, stop, progress)
    }

    /// Like [`Engine::review_with`], with the scores of an opening book wherever it knows as much
    /// as the review's searches would, or more. A book of another evaluator is not used.
    pub fn review_with_book(
        &mut self,
        record @ Record { game, .. }: &Record,
        settings: &Settings,
        book: Option<&Book>,
        stop: &Stop,
        mut progress: impl FnMut(usize, &Position),
    ) -> Review {
        let mut judge = Judge::new(self, *settings, book, stop, game.position(), None);
        let turns = game.positions().iter().zip(game.moves()).rev();
        for (done, (position, &turn)) in turns.enumerate() {
            progress(done, position);
            if stop.is_raised() || judge.add_earlier(*position, turn).is_none() {
                break;
            }
        }
        let reviewed = |(position, played, best): (Position, Line, Line)| {
            let placed = game.start().empties() - position.empties() + 1;
            let ply = (played.first_move != Move::Pass).then_some(placed);
            ReviewedMove { position, ply, played, best }
        };
        let mut moves: Vec<ReviewedMove> = judge.verdicts().map(reviewed).collect();
        moves.reverse();
        Review::new(record, moves, judge.nodes())
    }
}
