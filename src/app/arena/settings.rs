//! Everything that decides which games a match plays, and how.

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::app::protocol::Protocol;
use crate::notation::TimeControl;
use crate::player::Level;
use crate::rating::statistics::Sprt;
use crate::util::clock::as_seconds;

/// The most games in one match: months of play, yet a tally that fits in memory.
pub(crate) const MAX_GAMES: u32 = 10_000_000;

/// Games belong to the same match if their settings are equal. Result files store these fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub first: EngineSettings,
    pub second: EngineSettings,
    /// An even number: the most games that are played.
    pub games: u32,
    pub seed: u64,
    /// The fingerprint of the openings, which stays the same wherever their file is kept.
    pub openings: String,
    pub sprt: Option<Sprt>,
    /// How long an engine may take to get ready for a game. If the user has given it, it also
    /// limits each move of an engine without a clock.
    #[serde(with = "as_seconds")]
    pub stall_timeout: Duration,
    /// How far a move may overrun the clock.
    #[serde(with = "as_seconds")]
    pub time_margin: Duration,
}

impl Settings {
    pub fn engine(&self, contestant: Contestant) -> &EngineSettings {
        match contestant {
            Contestant::First => &self.first,
            Contestant::Second => &self.second,
        }
    }

    /// The number of openings, with which their fingerprint begins.
    pub fn opening_count(&self) -> u32 {
        self.openings.split(':').next().and_then(|count| count.parse().ok()).unwrap_or(0)
    }

    /// A name for a game that is unique in a tournament.
    pub fn name_of_game(&self, number: u32) -> String {
        format!("game {number} of {} v {}", self.first.name, self.second.name)
    }

    /// Whether the command line could have given these numbers. A file may hold any.
    pub fn is_valid(&self) -> bool {
        let hypotheses = self.sprt.map(Sprt::hypotheses);
        self.games <= MAX_GAMES
            && self.games.is_multiple_of(2)
            && hypotheses.is_none_or(|[elo0, elo1]| Sprt::new(elo0, elo1).is_some())
    }

    /// What `other` changes, as in "seed is 2, not 1". Empty if they are equal.
    pub fn changes_in(&self, other: &Settings) -> String {
        let json = |settings| serde_json::to_value(settings).unwrap_or_default();
        changes("", &json(self), &json(other)).join("; ")
    }
}

fn changes(path: &str, old: &serde_json::Value, new: &serde_json::Value) -> Vec<String> {
    match (old.as_object(), new.as_object()) {
        _ if old == new => Vec::new(),
        (Some(old_fields), Some(new_fields)) => {
            // A field that has its default may be missing on either side.
            let keys: BTreeSet<&String> = old_fields.keys().chain(new_fields.keys()).collect();
            let of_field = |key: &String| changes(&format!("{path}{key} "), &old[key], &new[key]);
            keys.into_iter().flat_map(of_field).collect()
        }
        _ => vec![format!("{path}is {new}, not {old}")],
    }
}

/// One of the two engines, in the order of the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Contestant {
    First,
    Second,
}

impl Contestant {
    pub const BOTH: [Contestant; 2] = [Contestant::First, Contestant::Second];

    pub fn other(self) -> Contestant {
        match self {
            Contestant::First => Contestant::Second,
            Contestant::Second => Contestant::First,
        }
    }

    /// The place in an array of two.
    pub fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Contestant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Contestant::First => "first",
            Contestant::Second => "second",
        })
    }
}

/// How one engine is started and what it plays under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EngineSettings {
    pub name: String,
    /// Split into words as a shell would, but not run by one.
    pub command: String,
    pub protocol: Protocol,
    pub dir: Option<PathBuf>,
    pub depth: Option<u8>,
    pub clock: Option<TimeControl>,
    /// Lines sent each time the engine has started.
    pub init: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub passes: Passes,
    /// For one of our own levels. The program that runs is then this one, wherever it is kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<Level>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl EngineSettings {
    /// An engine with no folder, depth, clock or other setting.
    pub fn new(name: String, command: String, protocol: Protocol) -> EngineSettings {
        let (dir, depth, clock, init, passes, level) = Default::default();
        EngineSettings { name, command, protocol, dir, depth, clock, init, passes, level }
    }

    /// The engine's working directory, as an absolute path.
    pub fn directory(&self) -> std::io::Result<PathBuf> {
        std::path::absolute(self.dir.as_deref().unwrap_or(".".as_ref()))
    }

    /// A level as a fixed opponent, which no book, depth or clock changes. The commands of two
    /// levels may differ only in `--level`, because one process plays as both.
    pub fn of_level(level: Level) -> EngineSettings {
        let command = format!("outflank gtp --level {level} --no-book --threads 1 --hash 1");
        let engine = EngineSettings::new(level.name(), command, Protocol::Gtp);
        EngineSettings { level: Some(level), ..engine }
    }
}

/// What a GTP engine is told when a side has no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Passes {
    /// Nothing, which most engines accept.
    #[default]
    Omit,
    /// `play COLOUR pass`, for either side.
    Send,
    /// The same for the opponent's passes, and `genmove` for its own.
    Ask,
}

/// One of several parts of a schedule: every `count`th pair, from pair `number` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shard {
    number: NonZeroU32,
    count: NonZeroU32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: NonZeroU32::MIN, count: NonZeroU32::MIN };

    /// Part `number` of `count`, from 1.
    pub fn new(number: u32, count: u32) -> Option<Shard> {
        let shard = Shard { number: NonZeroU32::new(number)?, count: NonZeroU32::new(count)? };
        shard.is_valid().then_some(shard)
    }

    pub fn is_valid(self) -> bool {
        self.number <= self.count
    }

    pub fn holds_pair(self, index: u32) -> bool {
        index % self.count == self.number.get() - 1
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

/// The words as a Unix shell would find them, or `None` if a quote is not closed. On Windows a
/// backslash is part of a path, and escapes nothing.
pub(crate) fn split_command(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(command) } else { shlex::split(command) }
}

fn split_keeping_backslashes(command: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so NULs can hide the backslashes from `shlex`.
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let words = split_keeping_backslashes(r#"'C:\My Games\e.exe' .\book "\\host\a b\""#);
        assert_eq!(words.unwrap(), [r"C:\My Games\e.exe", r".\book", r"\\host\a b\"]);
    }
}
