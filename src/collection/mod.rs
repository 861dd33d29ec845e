//! Learning from many games: what was played in a position, how a player does, and puzzles.
//!
//! A [`Collection`] takes records from any notation. A [`Filter`] then chooses the games for
//! [`Collection::explore`], [`Collection::report`] or [`Collection::puzzles`].
//!
//! ```
//! use outflank::collection::{Collection, Filter};
//! use outflank::notation::Reader;
//!
//! let mut games = Collection::default();
//! for record in Reader::new("f5d6c3 40-24\nd3c5f6 20-44\nf5f6 32-32\n".as_bytes()) {
//!     games.add(&record?)?;
//! }
//! // The second game is a mirror image of the first.
//! let exploration = games.explore(&"f5".parse()?, &Filter::default())?;
//! let usual = &exploration.moves[0];
//! assert_eq!((usual.turn.to_string(), usual.opening), ("d6".into(), Some("Perpendicular")));
//! assert_eq!((usual.tally.games, usual.tally.wins, usual.tally.losses), (2, 1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod explorer;
mod games;
mod players;
pub(crate) mod puzzles;
mod report;
#[cfg(test)]
mod tests;

pub use explorer::{Continuation, Exploration, Sighting};
pub use games::{Collection, CollectionError, Filter, Summary, Tally};
pub use players::UnknownPlayer;
pub use puzzles::{Puzzle, PuzzleSettings};
pub use report::{Group, Habit, Mistake, Phase, Report, ThrownWin};
