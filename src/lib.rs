//! An Othello engine and exact solver.

mod board;
mod book;
mod chooser;
mod edited;
mod engine;
mod eval;
mod game;
mod memory;
pub mod notation;
mod parallel;
mod players;
mod random;
mod search;
mod storage;
mod text;

mod arena;
mod learn;
mod protocol;
mod review;

mod play;

// Public only so that `main.rs` can call it; no part of the library's interface.
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

pub use board::{Move, Position, Side, Square};
pub use engine::{Engine, EngineError, Options};
pub use eval::{Evaluator, Score, WeightsError};
pub use game::{Game, IllegalMove};
pub use search::{Analysis, Certainty, Clock, Goal, Limits, Line, Stop};
