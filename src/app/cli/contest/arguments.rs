//! The options that say how games are played and kept, and the `KEY=VALUE` settings of one engine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::app::arena::{
    Archive, EngineSettings, MAX_GAMES, Openings, Passes, ResultFile, Settings, Shard,
    split_command,
};
use crate::app::cli::input::{self, HintArguments};
use crate::app::cli::options::{seconds, usage_error};
use crate::app::cli::shard;
use crate::app::protocol::Protocol;
use crate::game::MAX_PLIES;
use crate::notation::TimeControl;
use crate::util::text::printable;

/// The length of a match without `--games`.
const DEFAULT_GAMES: u32 = 100;
/// How long an engine may take to get ready for a game, without `--stall-timeout`.
const DEFAULT_STALL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(in crate::app::cli) struct ContestArguments {
    /// Protocol of all engines [default: nboard if that is an argument in the command, else gtp]
    #[arg(long, value_name = "gtp|nboard", value_parser = protocol)]
    pub protocol: Option<Protocol>,

    /// Each engine's time for a game, and what it gains with each move
    #[arg(long, value_name = "SECS[+INC]", value_parser = clock)]
    pub clock: Option<TimeControl>,

    /// An even number of games [default: 100]
    #[arg(long, value_name = "N", value_parser = game_count)]
    pub games: Option<u32>,

    /// Openings in any notation, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,

    /// Use only the first N moves of each opening
    #[arg(long, value_name = "N")]
    pub opening_plies: Option<usize>,

    /// Append each game to this new file, as GGF
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Go on from the games in --out, or begin if there are none
    #[arg(long, requires = "out")]
    pub resume: bool,

    /// Replace --out if it exists
    #[arg(long, requires = "out", conflicts_with = "resume")]
    pub overwrite: bool,

    /// Append every line to and from each engine, and its stderr, to this file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,

    /// Play only the Kth of N parts of the schedule
    #[arg(long, value_name = "K/N", value_parser = shard, requires = "seed")]
    pub shard: Option<Shard>,

    /// How far a move may overrun the clock [default: not at all]
    #[arg(long, value_name = "SECS", value_parser = seconds_or_zero)]
    pub time_margin: Option<Duration>,

    /// How long an engine may take to answer while no clock runs for it [default: any time for a
    /// move, and 60 to get ready for a game]
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    pub stall_timeout: Option<Duration>,

    /// How long an engine may take to start
    #[arg(long, value_name = "SECS", value_parser = seconds, default_value = "20")]
    pub start_timeout: Duration,
}

impl ContestArguments {
    pub fn openings(&self, hints: HintArguments) -> anyhow::Result<Openings> {
        let Some(path) = &self.openings else { return Ok(Openings::built_in(self.opening_plies)?) };
        let (openings, warnings) = Openings::read(path, hints.into(), self.opening_plies)?;
        warnings.iter().for_each(|warning| input::warn(&path.display().to_string(), warning));
        Ok(openings)
    }

    /// With `--resume`, the file of `--out`, whose games go into `archive`.
    pub fn resumed_file(&self, archive: &mut Archive) -> anyhow::Result<Option<ResultFile>> {
        let path = self.out.as_deref().filter(|_| self.resume);
        Ok(path.map(|path| ResultFile::resume(path, archive)).transpose()?.flatten())
    }

    pub fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// The settings of a match with no SPRT, for the openings that have this fingerprint.
    pub fn settings(
        &self,
        [first, second]: [EngineSettings; 2],
        seed: u64,
        openings: &str,
    ) -> Settings {
        Settings {
            first,
            second,
            games: self.games.unwrap_or(DEFAULT_GAMES),
            seed,
            openings: openings.to_owned(),
            sprt: None,
            stall_timeout: self.stall_timeout.unwrap_or(DEFAULT_STALL_TIMEOUT),
            time_margin: self.time_margin.unwrap_or_default(),
        }
    }
}

fn game_count(text: &str) -> Result<u32, String> {
    let is_valid = |games: &u32| games.is_multiple_of(2) && (2..=MAX_GAMES).contains(games);
    text.parse().ok().filter(is_valid).ok_or_else(|| {
        format!("expected an even number from 2 to {MAX_GAMES}: each opening is played twice")
    })
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    shard::parse(text).and_then(|(part, parts)| Shard::new(part, parts)).ok_or(shard::EXPECTED)
}

/// One `KEY=VALUE`.
#[derive(Clone)]
pub(in crate::app::cli) enum EngineOption {
    Protocol(Protocol),
    Dir(PathBuf),
    Depth(Option<u8>),
    Clock(Option<TimeControl>),
    Init(String),
    Name(String),
    Passes(Passes),
}

pub(in crate::app::cli) fn option(text: &str) -> Result<EngineOption, String> {
    Ok(match split(text, '=') {
        ("protocol", Some(value)) => EngineOption::Protocol(protocol(value)?),
        ("dir", Some(value)) => EngineOption::Dir(line(value)?.into()),
        ("depth", Some("none")) => EngineOption::Depth(None),
        ("depth", Some(value)) => EngineOption::Depth(Some(depth(value)?)),
        ("clock", Some("none")) => EngineOption::Clock(None),
        ("clock", Some(value)) => EngineOption::Clock(Some(clock(value)?)),
        ("init", Some(value)) => EngineOption::Init(line(value)?),
        ("name", Some(value)) => EngineOption::Name(line(value)?),
        ("passes", Some("omit")) => EngineOption::Passes(Passes::Omit),
        ("passes", Some("send")) => EngineOption::Passes(Passes::Send),
        ("passes", Some("ask")) => EngineOption::Passes(Passes::Ask),
        ("passes", _) => return Err("expected passes=omit, passes=send or passes=ask".into()),
        _ => return Err("expected protocol=, dir=, depth=, clock=, init=, name= or passes=".into()),
    })
}

pub(in crate::app::cli) fn protocol(text: &str) -> Result<Protocol, String> {
    match text {
        "gtp" => Ok(Protocol::Gtp),
        "nboard" => Ok(Protocol::Nboard),
        _ => Err("expected gtp or nboard".into()),
    }
}

pub(in crate::app::cli) fn depth(text: &str) -> Result<u8, String> {
    let depth = text.parse().ok().filter(|depth| (1..=MAX_PLIES).contains(depth));
    depth.ok_or_else(|| format!("expected a depth from 1 to {MAX_PLIES}"))
}

pub(in crate::app::cli) fn clock(text: &str) -> Result<TimeControl, String> {
    let (main, increment) = split(text, '+');
    Ok(TimeControl::new(seconds(main)?, seconds_or_zero(increment.unwrap_or("0"))?))
}

fn seconds_or_zero(text: &str) -> Result<Duration, String> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

fn line(text: &str) -> Result<String, String> {
    let is_valid = !text.trim().is_empty() && !text.contains(char::is_control);
    is_valid.then(|| text.to_owned()).ok_or_else(|| "expected one line of text".into())
}

/// The text before the first separator, and the text after it if there is one.
fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(head, rest)| (head, Some(rest)))
}

pub(in crate::app::cli) fn engine(
    command: &str,
    options: &[EngineOption],
    for_all: &ContestArguments,
    depth: Option<u8>,
) -> anyhow::Result<EngineSettings> {
    let words = split_command(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return Err(usage_error(format!("the command `{command}` is empty or has an open quote")));
    };
    let asks_for_nboard = arguments.iter().any(|word| word.trim_start_matches('-') == "nboard");
    let likely_protocol = if asks_for_nboard { Protocol::Nboard } else { Protocol::Gtp };
    let protocol = for_all.protocol.unwrap_or(likely_protocol);
    let mut engine = EngineSettings::new(short_name(program, arguments), command.into(), protocol);
    (engine.depth, engine.clock) = (depth, for_all.clock);
    for option in options.iter().cloned() {
        match option {
            EngineOption::Protocol(protocol) => engine.protocol = protocol,
            EngineOption::Dir(dir) => engine.dir = Some(dir),
            EngineOption::Depth(depth) => engine.depth = depth,
            EngineOption::Clock(clock) => engine.clock = clock,
            EngineOption::Init(line) => engine.init.push(line),
            EngineOption::Name(name) => engine.name = name,
            EngineOption::Passes(passes) => engine.passes = passes,
        }
    }
    if engine.protocol == Protocol::Nboard && engine.passes == Passes::Ask {
        return Err(usage_error(format!(
            "{}: passes=ask is for GTP; over NBoard every pass is sent",
            engine.name
        )));
    }
    Ok(engine)
}

/// The command on one line, without the program's folder.
fn short_name(program: &str, arguments: &[String]) -> String {
    let program = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    printable(&format!("{program} {}", arguments.join(" "))).trim().to_owned()
}
