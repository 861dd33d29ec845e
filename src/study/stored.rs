//! A game as a library stores it: as SGF, with a fingerprint by which it is found again.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::{Study, Text};
use crate::notation::Format;

/// A hash of 64 bits, written as 16 hexadecimal digits. It is a part of the names of stored files,
/// so every release must compute the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

const DIGITS: usize = 16;

impl Fingerprint {
    pub fn of(bytes: impl AsRef<[u8]>) -> Fingerprint {
        Fingerprint(xxhash_rust::xxh3::xxh3_64(bytes.as_ref()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:0DIGITS$x}", self.0)
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Fingerprint, &'static str> {
        let parsed = u64::from_str_radix(text, 16).ok().map(Fingerprint);
        parsed.filter(|it| it.to_string() == text).ok_or("expected 16 hexadecimal digits")
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Text(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Text::deserialize(deserializer).map(|Text(fingerprint)| fingerprint)
    }
}

/// The part of a study that other programs can read. Two studies with one fingerprint differ only
/// in such things as the move on the board, the review and what can be undone.
#[derive(Serialize)]
pub(crate) struct Stored {
    pub sgf: String,
    pub fingerprint: Fingerprint,
}

impl Stored {
    /// Unlike an export, this takes a game whose names are damaged, since the work on it must be
    /// kept. It never replaces the file that has the right names.
    pub fn of(study: &Study) -> Stored {
        let export = study.export(Format::Sgf).or_else(|_| {
            let mut study = study.clone();
            study.source.may_be_damaged = false;
            study.export(Format::Sgf)
        });
        let sgf = export.expect("only damaged text is refused").text + "\n";
        Stored { fingerprint: Fingerprint::of(&sgf), sgf }
    }
}
