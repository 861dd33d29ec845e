//! An Othello engine and exact solver. Its weights are built in, so it needs no data files.
//!
//! ```
//! use outflank::{Engine, Game, Limits, Options};
//!
//! let mut game: Game = "f5 d6 c3".parse()?;
//! let mut engine = Engine::new(Options::default())?;
//!
//! let analysis = engine.search(&game.position(), &Limits::depth(8));
//! let best = analysis.best_move().expect("the game is not over");
//! println!("{best} scores {} ({})", analysis.score, analysis.certainty);
//!
//! game.play(best)?;
//! assert_eq!(game.moves().len(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | the rules | [`Position`], [`Game`], [`Move`], [`Square`], [`Side`] |
//! | variations and comments | [`tree`] |
//! | text and files | `parse` and `to_string` on each of those; [`notation`] for whole files |
//! | the engine | [`Engine`], built from [`Options`] and an [`Evaluator`] |
//! | what to search for, and how long | [`Limits`], [`Goal`], [`ScoreWindow`], [`Selectivity`], [`Clock`], [`Stop`] |
//! | results | [`Analysis`], [`Line`], [`Score`], [`Certainty`] |
//! | an opponent | [`Player`]: the engine, a [`Level`] or a [`ClassicPlayer`], with a [`Book`] |
//! | solves that take hours | [`proof`] |
//! | judging a game | [`review`] |
//! | many games: an explorer, a player's report, puzzles | [`collection`] |
//! | a binding for another language | [`request`] |
//! | training an agent, and rating it | [`batch`]; `rating`, with the feature of that name |
//! | serving the analysis board | [`study`] |
//!
//! Results serialise with `serde` to the JSON that the `outflank` command prints. The programs in
//! `examples/` score every move of a game, play a level with the book, and review a game.
//!
//! # Conventions
//!
//! - A score is the final margin in discs for the side to move. Empty squares go to the winner.
//! - A pass is a move. It is legal only when it is forced, and it stands in games and lines.
//! - A score is proven only if its [`Certainty`] says so.
//! - [`Options`] and [`Limits`] may gain fields, so make one first and then set those you need.
//!
//! An [`Engine`] always searches; a [`Player`] or a review can be given a [`Book`]. The library prints nothing,
//! and logs through the `log` crate.
//!
//! # Without the command
//!
//! The default feature `cli` is the `outflank` command, with its protocols, matches and training. A
//! program that embeds the engine has no use for it, or for the crates that it brings:
//!
//! ```toml
//! [dependencies]
//! outflank = { path = "../outflank", default-features = false }
//! ```
//!
//! The library then also builds for `wasm32-unknown-unknown`. There it reads the time through
//! `wasm-bindgen`, has one thread, and is interrupted by [`Stop::when`].
//!
//! # Speed
//!
//! AVX2 and AVX-512 are detected at run time, with no compiler flags. Without optimisation a search
//! is many times slower, and can overflow the 1 MB stack of a main thread on Windows. So give your
//! own `Cargo.toml` this:
//!
//! ```toml
//! [profile.dev.package.outflank]
//! opt-level = 3
//! ```

// Parts of the inner modules serve only the command. The default build still reports dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// A module uses only those above it.
mod util;

mod board;

mod game;

pub mod notation;

mod eval;

mod search;

mod engine;

pub mod proof;

mod book;

mod player;
pub mod review;

pub mod collection;

pub mod batch;
#[cfg(feature = "rating")]
pub mod rating;

pub mod request;
pub mod study;

#[cfg(feature = "cli")]
mod app;

#[cfg(test)]
mod testing;

// Public only so that `main.rs` and the Python package can call it; no part of the library's
// interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::cli;
#[cfg(fuzzing)]
pub use app::fuzzing;
pub use board::{Move, Position, Side, Square};
pub use book::{Book, BookError};
pub use engine::{Engine, EngineError, Options};
pub use eval::{Evaluator, Score, WeightsError};
pub use game::{Game, IllegalMove, tree};
pub use player::{ClassicPlayer, GenomeError, Level, Player};
pub use search::{
    Analysis, Certainty, Clock, Goal, Limits, Line, MovesError, ScoreWindow, Selectivity, Stop,
};
