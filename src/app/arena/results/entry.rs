//! One line of a result file: a GGF game whose extra tags tie it to its match.
//!
//! In version 2 those tags stand inside the comment, where NBoard passes over them. In version 1
//! they stood on their own. The GGF reader gives the same for both.
//!
//! Every line carries the settings, so a file is plain GGF with no header, and files can be joined.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::app::arena::build::Build;
use crate::app::arena::played::{Ending, Fault, Played, Slot};
use crate::app::arena::settings::{Settings, Shard};
use crate::board::Side;
use crate::notation::{self, Format, Metadata, Outcome, ParseError, Record, parse_ggf};
use crate::util::clock::as_seconds;
use crate::util::edited::quotation;
use crate::util::log_file::LogError;

const VERSION: &str = "2";
const READABLE_VERSIONS: [&str; 2] = ["1", VERSION];
const VERSION_TAG: &str = "MV";
const GAME_TAG: &str = "MG";
const SETTINGS_TAG: &str = "MS";
const BUILDS_TAG: &str = "MB";
const EVENT: &str = "outflank match";
/// How the lines of each version begin. By this a line of ours that was cut short can be told from
/// any other text.
pub(super) const LINE_STARTS: [&str; 2] =
    ["(;GM[Othello]EV[outflank match]", "(;GM[Othello]CO[outflank:EV=outflank match|"];

/// A game with the match that it belongs to.
#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub settings: Settings,
    pub shard: Shard,
    /// The number of pairings, if the match is part of a tournament.
    pub pairings: Option<u32>,
    pub builds: [Build; 2],
    pub played: Played,
}

/// The facts about a game for which GGF has no tag.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GameTag {
    game: u32,
    shard: Shard,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pairings: Option<u32>,
    ending: Ending,
    // The sums of the moves' own times would be too coarse: those are whole milliseconds.
    #[serde(with = "as_seconds")]
    first_seconds: Duration,
    #[serde(with = "as_seconds")]
    second_seconds: Duration,
}

/// The line for a game, without its line break.
pub(super) fn write(
    settings: &Settings,
    shard: Shard,
    pairings: Option<u32>,
    builds: &[Build; 2],
    played: &Played,
) -> Result<String, Cause> {
    let Played { slot, thinking: [first_seconds, second_seconds], .. } = *played;
    let ending = played.ending.clone();
    let tag =
        GameTag { game: slot.number(), shard, pairings, ending, first_seconds, second_seconds };
    let tags = vec![
        (VERSION_TAG.into(), VERSION.into()),
        (GAME_TAG.into(), serde_json::to_string(&tag)?),
        (SETTINGS_TAG.into(), serde_json::to_string(settings)?),
        (BUILDS_TAG.into(), serde_json::to_string(builds)?),
    ];
    let metadata = Metadata { tags, ..common_metadata(settings, played) };
    let record = Record { metadata, ..played.game.clone().into() };
    let line = Format::Ggf.write(&record.with_notes(&played.notes));
    if line.len() < MAX_LINE_BYTES { Ok(line) } else { Err(Cause::TooLong) }
}

/// What any GGF reader understands.
fn common_metadata(settings: &Settings, played: &Played) -> Metadata {
    let engine = |side| settings.engine(played.slot.contestant(side));
    Metadata {
        event: Some(EVENT.into()),
        black: Some(engine(Side::Black).name.clone()),
        white: Some(engine(Side::White).name.clone()),
        black_clock: engine(Side::Black).clock,
        white_clock: engine(Side::White).clock,
        result: played.ending.loser().map(|loser| Outcome::Win(played.slot.side(loser.other()))),
        ending: match played.ending {
            Ending::Finished => None,
            Ending::Forfeited { fault: Fault::Time, .. } => Some(notation::Ending::Timeout),
            // GGF knows no other way to give up a game.
            _ => Some(notation::Ending::Resignation),
        },
        ..Metadata::default()
    }
}

pub(super) fn read(line: &str) -> Result<Entry, Cause> {
    let record = parse_ggf(line)?;
    let (notes, Record { game, metadata, .. }) = (record.notes(), record);
    match metadata.tag(VERSION_TAG) {
        Some(version) if READABLE_VERSIONS.contains(&version) => {}
        Some(version) => return Err(Cause::Version(version.into())),
        None => return Err(Cause::Foreign),
    }
    let settings: Settings = json_tag(&metadata, SETTINGS_TAG)?;
    let GameTag { game: number, shard, pairings, ending, first_seconds, second_seconds } =
        json_tag(&metadata, GAME_TAG)?;
    if !settings.is_valid() || !shard.is_valid() {
        return Err(Cause::ImpossibleSettings);
    }
    if !(1..=settings.games).contains(&number) || !shard.holds_pair(Slot(number - 1).pair()) {
        return Err(Cause::NotScheduled(number));
    }
    if game.position().is_over() != (ending == Ending::Finished) {
        return Err(Cause::WrongEnding);
    }
    let builds =
        metadata.tag(BUILDS_TAG).map(serde_json::from_str).transpose()?.unwrap_or_default();
    let thinking = [first_seconds, second_seconds];
    let played = Played { slot: Slot(number - 1), game, notes, thinking, ending };
    Ok(Entry { settings, shard, pairings, builds, played })
}

fn json_tag<T: DeserializeOwned>(metadata: &Metadata, key: &str) -> Result<T, Cause> {
    Ok(serde_json::from_str(metadata.tag(key).ok_or(Cause::Foreign)?)?)
}

/// The limit on a line, with its line break. A real line is about 1.5 kB.
pub(super) const MAX_LINE_BYTES: usize = 8 << 20;

/// Displays as `FILE: line N: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}{cause}", path.display(), line.map_or(String::new(), |line| format!("line {line}: ")))]
pub(crate) struct ResultsError {
    path: PathBuf,
    line: Option<u64>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Log(LogError),
    #[error(transparent)]
    Ggf(#[from] ParseError),
    #[error("not a game written by `outflank match`")]
    Foreign,
    #[error("not a game written by `outflank match`: longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    TooLong,
    #[error("result format version {} is unknown to this release", quotation(.0))]
    Version(String),
    #[error("damaged match tag: {}", quotation(&.0.to_string()))]
    Tag(#[from] serde_json::Error),
    #[error("damaged match tag: the games, the shard or the hypotheses are out of range")]
    ImpossibleSettings,
    #[error("game {0} is not in the schedule")]
    NotScheduled(u32),
    #[error("the recorded ending does not fit the moves")]
    WrongEnding,
    #[error("game {0} has been counted already")]
    Repeated(u32),
    #[error("a game of another match: {}; `outflank tournament --report` pools matches", quotation(.0))]
    OtherMatch(String),
    #[error("cannot resume with different settings: {}", quotation(.0))]
    OtherSettings(String),
    #[error("{0}")]
    Rebuilt(String),
}

impl Cause {
    pub fn in_file(self, path: &Path) -> ResultsError {
        ResultsError { path: path.into(), line: None, cause: self }
    }

    pub fn at_line(self, path: &Path, number: u64) -> ResultsError {
        ResultsError { line: Some(number), ..self.in_file(path) }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::app::arena::settings::{Contestant, EngineSettings, Passes};
    use crate::app::protocol::Protocol;
    use crate::notation::{MoveNote, TimeControl};
    use crate::rating::statistics::Sprt;
    use crate::testing::{random_game, seeded};

    /// A forfeited game in which every text is as awkward for GGF as can be.
    fn awkward_entry() -> Entry {
        let text = "x|]B[a1];)\n(;\\ \"%5D é";
        let main = Duration::from_secs_f64(0.3);
        let engine = EngineSettings {
            name: text.into(),
            command: text.into(),
            protocol: Protocol::Nboard,
            dir: Some(text.into()),
            depth: Some(3),
            clock: Some(TimeControl::new(main, main / 7)),
            init: vec![text.into(); 2],
            passes: Passes::Ask,
            level: None,
        };
        let settings = Settings {
            first: engine.clone(),
            second: engine,
            games: 8,
            seed: u64::MAX,
            openings: "1:00000000".into(),
            sprt: Sprt::new(-1.0 / 3.0, 4.1),
            stall_timeout: main,
            time_margin: Duration::ZERO,
        };
        let game = random_game(&mut seeded(1), 30);
        let played = Played {
            slot: Slot(3),
            notes: vec![MoveNote { evaluation: Some(-1.25), time: Some(main) }; game.moves().len()],
            game,
            thinking: [main / 11, Duration::from_nanos(1)],
            ending: Ending::Forfeited {
                loser: Contestant::First,
                fault: Fault::Time,
                reason: text.into(),
            },
        };
        let builds = serde_json::from_value(serde_json::json!([{ text: "0f" }, {}])).unwrap();
        Entry { settings, shard: Shard::new(2, 3).unwrap(), pairings: Some(3), builds, played }
    }

    fn line_of(entry: &Entry) -> String {
        write(&entry.settings, entry.shard, entry.pairings, &entry.builds, &entry.played).unwrap()
    }

    #[test]
    fn an_entry_survives_as_one_line_of_ggf() {
        let line = line_of(&awkward_entry());
        assert!(line.starts_with(LINE_STARTS[1]) && !line.contains('\n'));
        // In game 4 the first engine has White, and it lost on time.
        assert!(line.contains("RE[+64.000:t]"));
        assert_eq!(read(&line).unwrap(), awkward_entry());
    }

    #[test]
    fn altered_lines_are_refused() {
        let altered = |from, to| read(&line_of(&awkward_entry()).replace(from, to)).unwrap_err();
        assert!(matches!(altered("MV=2", "MV=3"), Cause::Version(_)));
        assert!(matches!(altered("MV=2|", ""), Cause::Foreign));
        for number in ["\"game\":0", "\"game\":2", "\"game\":10"] {
            assert!(matches!(altered("\"game\":4", number), Cause::NotScheduled(_)));
        }
        for (from, to) in
            [("games\":8", "games\":4294967294"), ("4.1", "1e300"), ("count\":3", "count\":1")]
        {
            assert!(matches!(altered(from, to), Cause::ImpossibleSettings), "{to}");
        }
        let message = altered("\"seed", "\"\u{9b}seed").in_file("file".as_ref()).to_string();
        assert!(message.contains(r"unknown field `\u{9b}seed`"), "{message}");
        let mut unfinished = awkward_entry();
        unfinished.played.ending = Ending::Finished;
        assert!(matches!(read(&line_of(&unfinished)), Err(Cause::WrongEnding)));
    }
}
