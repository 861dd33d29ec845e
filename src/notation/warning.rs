//! What the reader had to assume, or could not find, in input that it read all the same.

use std::{fmt, mem};

use super::error::Place;

/// Something that a user should hear of, although no record failed. Each kind comes once for each
/// [`Reader`](super::Reader). It displays like a [`ReadError`](super::ReadError).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    line: Option<u64>,
    concern: Concern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Concern {
    #[error("not UTF-8, so read as Windows-1252; if names look wrong, give --encoding")]
    Guessed,
    #[error(
        "bytes that are not {0} were read as U+FFFD; if that is the wrong label, give --encoding"
    )]
    Replaced(&'static str),
    #[error(
        "a 0 or 1 after a board is read as Black or White to move; if it is a score, give --side"
    )]
    DigitForSide,
    #[error("0 is read as Black to move, and 1 as White")]
    DigitInSideColumn,
    #[error("left out, since it arrived after its game had been answered")]
    Late,
    #[error(
        "no names of {0}; they would come from {1}, in the folder of a .wtb file that is given by name"
    )]
    NoNames(&'static str, &'static str),
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(number) => write!(formatter, "{}: {}", Place::Line(number), self.concern),
            None => self.concern.fmt(formatter),
        }
    }
}

/// The warnings of one input.
#[derive(Default)]
pub(super) struct Warnings {
    untaken: Vec<Warning>,
    taken: Vec<Concern>,
}

impl Warnings {
    pub fn add(&mut self, line: Option<u64>, concern: Concern) {
        if !self.taken.contains(&concern) && self.untaken.iter().all(|it| it.concern != concern) {
            self.untaken.push(Warning { line, concern });
        }
    }

    /// Drops a warning about this line or a later one, which has turned out to be needless.
    pub fn withdraw(&mut self, from_line: u64, concern: Concern) {
        self.untaken.retain(|it| it.concern != concern || it.line < Some(from_line));
    }

    pub fn take(&mut self) -> Vec<Warning> {
        self.taken.extend(self.untaken.iter().map(|warning| warning.concern));
        mem::take(&mut self.untaken)
    }
}
