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

// What the notations share.
mod characters;
mod columns;
mod names;
mod replay;
mod tags;

// One file or folder for each notation.
mod board;
mod caption;
mod diagram;
mod diagram_line;
mod fen;
mod ggf;
mod json;
mod obf;
mod opening;
mod pgn;
pub(crate) mod selfplay;
mod sgf;
mod signed;
mod table;
mod transcript;
mod wthor;

// From bytes to lines.
mod encoding;
mod lines;

// The detector: `reader` goes by the first bytes, `text` by the start of a record, and `plain` by a
// whole line.
mod foreign;
mod parentheses;
mod plain;
mod plain_reader;
mod reader;
mod text;

// Records to text and pictures, their mirror images, and games to and from strings.
mod format;
mod image;
mod svg;
pub(crate) mod typed;

#[cfg(test)]
mod tests;

pub use encoding::Encoding;
pub use error::{ParseError, Place, ReadError, Warning};
pub use format::{Format, LeftOut};
pub use reader::{Reader, open};
pub use record::{Metadata, Outcome, PerfectPlay, Record};
pub use svg::Picture;

pub(crate) use board::board_string;
pub(crate) use diagram::{diagram, grid};
pub(crate) use ggf::{parse_ggf, parse_ggf_move};
pub(crate) use image::Image;
pub(crate) use names::{capitals, colour};
pub(crate) use reader::Hints;
pub(crate) use record::{Ending, MoveNote, SavedVerdict, TimeControl};
pub(crate) use transcript::{spaced, transcript};
pub(crate) use typed::balanced_openings;
#[cfg(test)]
pub(crate) use typed::only_record;
pub(crate) use wthor::Names as WthorNames;
