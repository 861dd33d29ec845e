//! Doing what a request asks for, and the results that come of it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use serde::Serialize;

use super::{MAX_SOLVE_FROM, NOTHING_TO_REVIEW, Request, RequestError, Task, whole};
use crate::board::{Move, Position};
use crate::book::Book;
use crate::engine::Engine;
use crate::game::Game;
use crate::notation::Record;
use crate::player::{DEFAULT_TIME, Level, Player};
use crate::review::{self, Review};
use crate::search::{Analysis, Goal, Limits, Stop};

/// An analysis, with what narrowed it. It serialises to what `outflank analyze --format jsonl`
/// prints, less the record's number.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Searched {
    /// The moves and their scores.
    #[serde(flatten)]
    pub analysis: Analysis,
    /// The moves that were searched, unless they were all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves_to_search: Option<Vec<Move>>,
    /// The level that chose the first move, which may therefore not be the best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// The last opening that the game passed through.
    pub opening: Option<&'static str>,
}

impl Searched {
    /// The analysis that a player of this level, or of none, made of a game within these limits.
    pub(crate) fn new(
        game: &Game,
        analysis: Analysis,
        limits: &Limits,
        level: Option<Level>,
    ) -> Searched {
        Searched {
            moves_to_search: (limits.excluded != 0).then(|| limits.moves_in(&analysis.position)),
            // A search to the end is the plain engine's work, whoever was asked for it.
            level: level.filter(|_| limits.goal == Goal::BestMove),
            opening: game.opening(),
            analysis,
        }
    }
}

/// The result of a task. It serialises as its content does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// That of every task but a review.
    Searched(Searched),
    /// That of [`Task::Review`].
    Review(Review),
}

/// How far a task has come. It serialises as its content does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Progress {
    /// A search has finished a step, and this is its result so far.
    Searched(Searched),
    /// A review is about to judge another move.
    Review {
        /// The moves and passes that are judged.
        done: usize,
        /// Those that the game has.
        total: usize,
    },
}

impl Engine {
    /// Does a task for a record's game. If `stop` is raised, the answer is the result so far.
    ///
    /// As in the command, an answer owes nothing to earlier ones. The exception is a move that is
    /// chosen on time alone, for which the engine keeps its table, as it does in a game.
    pub fn answer(
        &mut self,
        task: Task,
        record: &Record,
        request: &Request,
        stop: &Stop,
        progress: Option<&mut dyn FnMut(Progress)>,
    ) -> Result<Answer, RequestError> {
        let limits = request.limits(task, &record.game.position())?;
        match task {
            Task::Review => review(self, record, request, limits, stop, progress),
            _ => search(self, task, record, request, limits, stop, progress),
        }
    }
}

/// The built-in book takes a moment to unpack, so it is opened only where it would be used.
fn book_for(request: &Request, is_used: bool) -> Option<Arc<Book>> {
    (is_used && request.book != Some(false)).then(Book::built_in)
}

fn search(
    engine: &mut Engine,
    task: Task,
    record: &Record,
    request: &Request,
    limits: Limits,
    stop: &Stop,
    mut progress: Option<&mut dyn FnMut(Progress)>,
) -> Result<Answer, RequestError> {
    let position = record.game.position();
    let level = request.level()?;
    let seed = request.seed.unwrap_or_else(|| RandomState::new().hash_one(position));
    let mut player = level.map_or(Player::engine(seed), |level| Player::at_level(level, seed));
    let is_unlimited = Limits { multipv: None, excluded: 0, ..limits } == Limits::default();
    let uses_book =
        if task == Task::Choose { player.uses_book() } else { is_unlimited && level.is_none() };
    player.book = book_for(request, uses_book);
    let searched = |analysis| Searched::new(&record.game, analysis, &limits, level);
    let report = |step: &Analysis| {
        progress.iter_mut().for_each(|tell| tell(Progress::Searched(searched(step.clone()))));
    };

    let analysis = if task == Task::Choose {
        if position.is_over() {
            return Err(RequestError("the game is over, so there is no move to choose".into()));
        }
        let limits =
            if is_unlimited { player.default_limits(Limits::time(DEFAULT_TIME)) } else { limits };
        // One seed may serve a whole game. If each move began the same series of random numbers,
        // a level would make the same error every time.
        let mut player = player.for_record(position.empties().into());
        player.choose_with(engine, &position, &limits, stop, report)
    } else {
        engine.clear();
        player.for_record(1).analyze(engine, &position, &limits, stop, report)
    };
    Ok(Answer::Searched(searched(analysis)))
}

fn review(
    engine: &mut Engine,
    record: &Record,
    request: &Request,
    limits: Limits,
    stop: &Stop,
    mut progress: Option<&mut dyn FnMut(Progress)>,
) -> Result<Answer, RequestError> {
    let total = record.game.moves().len();
    if total == 0 {
        return Err(RequestError(NOTHING_TO_REVIEW.into()));
    }
    let mut settings = review::Settings::default();
    if limits != Limits::default() {
        settings.limits = limits;
    }
    if let Some(empties) = whole("solve_from", request.solve_from, 0..=MAX_SOLVE_FROM.into())? {
        settings.solve_from = empties as u32;
    }
    let book = book_for(request, limits == Limits::default());
    engine.clear();
    let report = |done, _: &Position| {
        progress.iter_mut().for_each(|tell| tell(Progress::Review { done, total }));
    };
    Ok(Answer::Review(engine.review_with_book(record, &settings, book.as_deref(), stop, report)))
}
