//! The engine for a program in another language: one request in, one result out.
//!
//! The C library and the JavaScript package both fill in a [`Request`], by hand or from JSON, and
//! call [`Engine::answer`](crate::Engine::answer). So the names, ranges and defaults of the options
//! are written once, and are those of the command. An [`Answer`] serialises to the command's JSON line.
//!
//! ```
//! use outflank::request::{self, Request, Task};
//! use outflank::{Engine, Options, Stop};
//!
//! let (record, _warnings) = request::read("f5 d6")?;
//! let request = Request::from_json(r#"{"depth": 6, "multipv": "all"}"#)?;
//! let mut engine = Engine::new(Options::default())?;
//! let answer = engine.answer(Task::Analyze, &record, &request, &Stop::default(), None)?;
//! assert_eq!(serde_json::to_value(&answer)?["certainty"], "depth 6");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::board::{Move, Position};
use crate::engine::Options;
use crate::game::MAX_PLIES;
use crate::notation::{ReadError, Record, Warning};
use crate::player::Level;
use crate::search::{Clock, Goal, Limits, ScoreWindow};
use crate::util::edited::quotation;
pub use answer::{Answer, Progress, Searched};

/// A year, which is more than any search needs and far from overflowing a clock.
pub(crate) const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;
/// The most threads or jobs that one command or engine starts.
pub(crate) const MAX_THREADS: usize = 256;
pub(crate) const MAX_HASH_MEGABYTES: u32 = 65536;
pub(crate) const MAX_SOLVE_FROM: u32 = 64;
/// A level is rounded to one part in this many, which drops the error of a sum or a 32-bit float.
const LEVEL_PRECISION: f64 = 1e5;
pub(crate) const NOTHING_TO_REVIEW: &str =
    "there are no moves to review; `analyze` takes a position";

/// What is asked of the engine. It parses from, and displays as, its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// The best move of the game's last position, as `outflank analyze` gives it.
    Analyze,
    /// The proven score of that position, as `outflank solve` gives it.
    Solve,
    /// The move to play there, from the book if it has one.
    Choose,
    /// Every move of the game beside the best one, as `outflank review` gives it.
    Review,
}

impl Task {
    const ALL: [Task; 4] = [Task::Analyze, Task::Solve, Task::Choose, Task::Review];

    fn name(self) -> &'static str {
        ["analyze", "solve", "choose", "review"][self as usize]
    }

    /// The options that mean something to this task, besides those of [`OPTIONS_OF_EVERY_TASK`].
    fn own_options(self) -> &'static [&'static str] {
        match self {
            Task::Analyze => &["depth", "multipv", "moves", "selectivity", "level"],
            Task::Solve => &["multipv", "moves", "selectivity", "wld", "window"],
            Task::Choose => &["depth", "level", "clock", "increment"],
            Task::Review => &["depth", "solve_from"],
        }
    }
}

/// As on the command line, a seed and a refusal of the book are accepted where they change nothing.
const OPTIONS_OF_EVERY_TASK: [&str; 4] = ["time", "nodes", "seed", "book"];

impl Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Task {
    type Err = RequestError;

    fn from_str(name: &str) -> Result<Task, RequestError> {
        let task = Task::ALL.into_iter().find(|task| task.name() == name);
        task.ok_or_else(|| expected("task", "analyze, solve, choose or review", name))
    }
}

/// Why a request was refused. Its text names the option.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RequestError(String);

fn fault(option: &str, cause: impl Display) -> RequestError {
    RequestError(quotation(&format!("{option}: {cause}")))
}

fn expected(option: &str, what: &str, found: impl Display) -> RequestError {
    fault(option, format!("expected {what}, found {found}"))
}

/// The options of one task, as a caller gave them. They are checked when they are used.
///
/// An option that its task has no use for is an error, so that none is silently ignored.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Midgame depth in plies, from 1 to 60.
    pub depth: Option<i64>,
    /// Seconds for the search, or in a review for each move.
    pub time: Option<f64>,
    /// Positions to search or evaluate.
    pub nodes: Option<u64>,
    /// How many of the best moves get a score. In JSON, `"all"` stands for the largest number.
    pub multipv: Option<i64>,
    /// The only moves to search.
    pub moves: Option<Vec<Move>>,
    /// A search to the end at this confidence, from 50 to 99 percent, which proves nothing.
    pub selectivity: Option<i64>,
    /// Whether a solve proves only who wins.
    pub wld: bool,
    /// The low and the high score of a [`ScoreWindow`].
    pub window: Option<(i32, i32)>,
    /// The number of a [`Level`], which may have two decimals.
    pub level: Option<f64>,
    /// The seconds that the mover has left.
    pub clock: Option<f64>,
    /// The seconds that are added to the clock after each move.
    pub increment: Option<f64>,
    /// See [`Settings::solve_from`](crate::review::Settings::solve_from).
    pub solve_from: Option<i64>,
    /// Whether the built-in book may answer. By default it may.
    pub book: Option<bool>,
    /// Fixes the random choices of a level and of the book. Without one they vary from call to
    /// call. Bare WebAssembly has no source of randomness, so there the caller should draw a seed.
    pub seed: Option<u64>,
}

impl Request {
    /// Reads a JSON object whose keys are the names of the fields. A null is an option left out.
    pub fn from_json(text: &str) -> Result<Request, RequestError> {
        let object: Map<String, Value> =
            serde_json::from_str(text).map_err(|cause| fault("options", cause))?;
        let mut request = Request::default();
        for (key, value) in object.iter().filter(|(_, value)| !value.is_null()) {
            request.set(Entry { key, value })?;
        }
        Ok(request)
    }

    fn set(&mut self, entry: Entry<'_>) -> Result<(), RequestError> {
        let (whole, seconds, flag) = ("a whole number", "a number of seconds", "true or false");
        match entry.key {
            "depth" => self.depth = entry.read(whole)?,
            "time" => self.time = entry.read(seconds)?,
            "nodes" => self.nodes = entry.read("a whole number from 1")?,
            "multipv" if entry.value == "all" => self.multipv = Some(i64::MAX),
            "multipv" => self.multipv = entry.read("a whole number, or \"all\"")?,
            "moves" => {
                let names: Vec<String> = entry.read("a list of moves")?;
                let moves = names.iter().map(|name| parsed("moves", name));
                self.moves = Some(moves.collect::<Result<_, _>>()?);
            }
            "selectivity" => self.selectivity = entry.read(whole)?,
            "wld" => self.wld = entry.read(flag)?,
            "window" => self.window = entry.read("a list of two whole numbers")?,
            "level" => self.level = entry.read("a number")?,
            "clock" => self.clock = entry.read(seconds)?,
            "increment" => self.increment = entry.read(seconds)?,
            "solve_from" => self.solve_from = entry.read(whole)?,
            "book" => self.book = entry.read(flag)?,
            "seed" => self.seed = entry.read("a whole number from 0")?,
            key => return Err(fault(key, "there is no such option")),
        }
        Ok(())
    }

    fn refuse_unused(&self, task: Task) -> Result<(), RequestError> {
        let given = [
            ("depth", self.depth.is_some()),
            ("multipv", self.multipv.is_some()),
            ("moves", self.moves.is_some()),
            ("selectivity", self.selectivity.is_some()),
            ("wld", self.wld),
            ("window", self.window.is_some()),
            ("level", self.level.is_some()),
            ("clock", self.clock.is_some()),
            ("increment", self.increment.is_some()),
            ("solve_from", self.solve_from.is_some()),
        ];
        let own = task.own_options();
        match given.into_iter().find(|&(option, is_given)| is_given && !own.contains(&option)) {
            Some((option, _)) => {
                let options = [own, &OPTIONS_OF_EVERY_TASK].concat().join(", ");
                Err(fault(option, format!("not an option of {task}, which takes {options}")))
            }
            None => Ok(()),
        }
    }

    /// The limits and the goal that these options give a task in a position.
    pub fn limits(&self, task: Task, position: &Position) -> Result<Limits, RequestError> {
        self.refuse_unused(task)?;
        if self.nodes == Some(0) {
            return Err(expected("nodes", "a whole number from 1", 0));
        }
        let multipv = whole("multipv", self.multipv, 1..=i64::MAX)?;
        let limits = Limits {
            depth: whole("depth", self.depth, 1..=MAX_PLIES.into())?.map(|plies| plies as u8),
            time: seconds("time", self.time, false)?,
            nodes: self.nodes,
            clock: self.clock()?,
            goal: self.goal(task)?,
            multipv: multipv.and_then(|it| NonZeroUsize::new(it.try_into().unwrap_or(usize::MAX))),
            ..Limits::default()
        };
        match &self.moves {
            Some(moves) => limits.only_moves(position, moves).map_err(|it| fault("moves", it)),
            None => Ok(limits),
        }
    }

    fn level(&self) -> Result<Option<Level>, RequestError> {
        let rounded = |number: f64| (number * LEVEL_PRECISION).round() / LEVEL_PRECISION;
        self.level.map(|number| parsed("level", rounded(number))).transpose()
    }

    fn clock(&self) -> Result<Option<Clock>, RequestError> {
        match (seconds("clock", self.clock, true)?, seconds("increment", self.increment, true)?) {
            (Some(left), increment) => Ok(Some(Clock::new(left, increment.unwrap_or_default()))),
            (None, None) => Ok(None),
            (None, Some(_)) => Err(fault("increment", "give clock too, or time for a fixed time")),
        }
    }

    fn goal(&self, task: Task) -> Result<Goal, RequestError> {
        match (self.wld, self.window, self.selectivity) {
            (false, None, None) if task == Task::Solve => Ok(Goal::Exact),
            (false, None, None) => Ok(Goal::BestMove),
            (true, None, None) => Ok(Goal::WinLossDraw),
            (false, Some((low, high)), None) => {
                parsed::<ScoreWindow>("window", format!("{low},{high}")).map(Goal::Window)
            }
            (false, None, Some(_)) if self.level.is_some() => {
                Err(RequestError("give only one of level and selectivity".into()))
            }
            (false, None, Some(percent)) => parsed("selectivity", percent).map(Goal::Selective),
            _ => Err(RequestError("give only one of wld, window and selectivity".into())),
        }
    }
}

/// One key of a request in JSON, with its value.
#[derive(Clone, Copy)]
struct Entry<'a> {
    key: &'a str,
    value: &'a Value,
}

impl Entry<'_> {
    fn read<T: DeserializeOwned>(self, what: &str) -> Result<T, RequestError> {
        T::deserialize(self.value).map_err(|_| expected(self.key, what, self.value))
    }
}

/// A value by way of its text, so that its type's own parser checks it and words the error.
fn parsed<T: FromStr<Err: Display>>(option: &str, value: impl Display) -> Result<T, RequestError> {
    value.to_string().parse().map_err(|cause| fault(option, cause))
}

fn whole(
    option: &str,
    number: Option<i64>,
    range: RangeInclusive<i64>,
) -> Result<Option<i64>, RequestError> {
    let Some(outside) = number.filter(|number| !range.contains(number)) else { return Ok(number) };
    let (least, most) = range.into_inner();
    let to = if most == i64::MAX { String::new() } else { format!(" to {most}") };
    Err(expected(option, &format!("a whole number from {least}{to}"), outside))
}

fn seconds(
    option: &str,
    seconds: Option<f64>,
    may_be_zero: bool,
) -> Result<Option<Duration>, RequestError> {
    match seconds {
        None => Ok(None),
        Some(0.0) if may_be_zero => Ok(Some(Duration::ZERO)),
        Some(it) if it > 0.0 && it <= MAX_SECONDS => Ok(Some(Duration::from_secs_f64(it))),
        Some(it) => {
            let least = if may_be_zero { "from" } else { "above" };
            Err(expected(option, &format!("seconds {least} 0 and up to {MAX_SECONDS}"), it))
        }
    }
}

/// The one game or board of a text in any notation, and the reader's warnings. A blank text is the
/// usual start, as the transcript of a game without moves would be.
pub fn read(text: &str) -> Result<(Record, Vec<Warning>), ReadError> {
    if text.trim().is_empty() { Ok(Default::default()) } else { Record::parse(text, None) }
}

/// The options of an engine, from numbers that are checked as `--threads` and `--hash` are.
pub fn options(threads: Option<i64>, hash_mb: Option<i64>) -> Result<Options, RequestError> {
    let threads = whole("threads", threads, 1..=MAX_THREADS as i64)?;
    let hash_mb = whole("hash_mb", hash_mb, 1..=MAX_HASH_MEGABYTES.into())?;
    let default = Options::default();
    Ok(Options {
        threads: threads.and_then(|it| NonZeroUsize::new(it as usize)).unwrap_or(default.threads),
        hash_megabytes: hash_mb.map_or(default.hash_megabytes, |it| it as usize),
        ..default
    })
}
