//! Reading and writing positions and games.
//!
//! A [`Reader`] takes any supported notation and tells which it is by content. A [`Format`] writes
//! a [`Record`] back. `docs/formats.md` gives the rules of each notation.
//!
//! ```
//! use outflank::notation::{Format, Reader};
//!
//! let record = Reader::new("1. F5 D6 2. C3".as_bytes()).next().unwrap()?;
//! assert_eq!(record.game.position().empties(), 57);
//! assert_eq!(Format::Transcript.write(&record), "f5d6c3");
//! # Ok::<(), outflank::notation::ReadError>(())
//! ```

// What is read, and what can go wrong.
mod error;
mod record;
mod time_control;

// What the notations share.
mod characters;
mod names;
mod replay;
mod tags;

// One file for each notation.
mod board;
mod diagram;
mod fen;
mod ggf;
mod obf;
mod pgn;
mod sgf;
mod transcript;
mod wthor;

// From bytes to records, and back.
mod format;
mod game;
mod lines;
mod plain;
mod reader;
mod text;
mod tree;

#[cfg(test)]
mod tests;

pub use error::{ParseError, Place, ReadError};
pub use format::Format;
pub use reader::{Reader, open};
pub use record::{Metadata, Outcome, PerfectPlay, Record};

pub(crate) use board::board_string;
pub(crate) use diagram::{diagram, grid};
pub(crate) use ggf::{parse_ggf, parse_ggf_move};
pub(crate) use names::{capitals, colour};
pub(crate) use record::{Ending, MoveNote};
pub(crate) use time_control::TimeControl;
pub(crate) use transcript::transcript;
