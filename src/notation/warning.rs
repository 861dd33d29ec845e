//! What the reader had to assume, or could not find, in input that it read all the same.

use std::{fmt, mem};

use super::error::Place;
use crate::util::text::counted;

/// A caller that never takes its warnings must not run out of memory.
const MAX_UNTAKEN: usize = 1000;

/// Something that a user should hear of, although no record failed. Each kind comes once for each
/// [`Reader`](super::Reader), except that every game with a damaged variation is named. It displays
/// like a [`ReadError`](super::ReadError).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    place: Option<Place>,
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
    #[error("{} cut short at what is no legal move", counted(.0, "variation"))]
    CutVariations(usize),
    #[error("the result after the moves is not that of the board; it is kept as it is written")]
    ResultDiffers,
    #[error("left out, since it arrived after its game had been answered")]
    Late,
    #[error(
        "no names of {0}; they would come from {1}, in the folder of a .wtb file that is given by name"
    )]
    NoNames(&'static str, &'static str),
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(formatter, "{place}: {}", self.concern),
            None => self.concern.fmt(formatter),
        }
    }
}

/// The warnings of one input.
#[derive(Default)]
pub(super) struct Warnings {
    untaken: Vec<Warning>,
    /// The kinds that are not to come again.
    given: Vec<Concern>,
}

impl Warnings {
    pub fn add(&mut self, place: Option<Place>, concern: Concern) {
        let is_new = match concern {
            Concern::CutVariations(_) => self.untaken.len() < MAX_UNTAKEN,
            _ => !self.given.contains(&concern),
        };
        if is_new {
            self.untaken.push(Warning { place, concern });
            self.given.extend(Some(concern).filter(|it| !matches!(it, Concern::CutVariations(_))));
        }
    }

    /// Drops a warning about this line or a later one, which has turned out to be needless.
    pub fn withdraw(&mut self, from_line: u64, concern: Concern) {
        let is_needless = |it: &Warning| {
            it.concern == concern
                && matches!(it.place, Some(Place::Line(line)) if line >= from_line)
        };
        if let Some(index) = self.untaken.iter().position(is_needless) {
            self.untaken.remove(index);
            self.given.retain(|&given| given != concern);
        }
    }

    pub fn take(&mut self) -> Vec<Warning> {
        mem::take(&mut self.untaken)
    }
}
