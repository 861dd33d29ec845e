//! The options that say how games are played and kept.

use std::path::PathBuf;
use std::time::Duration;

use super::engine_option;
use crate::app::arena::{
    Archive, EngineSettings, MAX_GAMES, Openings, ResultFile, Settings, Shard,
};
use crate::app::cli::input::{self, HintArguments};
use crate::app::cli::options::seconds;
use crate::app::cli::shard;
use crate::app::protocol::Protocol;
use crate::notation::TimeControl;

/// The length of a match without `--games`.
const DEFAULT_GAMES: u32 = 100;
/// How long an engine may take to get ready for a game, without `--stall-timeout`.
const DEFAULT_STALL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(in crate::app::cli) struct ContestArguments {
    /// Protocol of all engines [default: nboard if that is an argument in the command, else gtp]
    #[arg(long, value_name = "gtp|nboard", value_parser = engine_option::protocol)]
    pub protocol: Option<Protocol>,

    /// Each engine's time for a game, and what it gains with each move
    #[arg(long, value_name = "SECS[+INC]", value_parser = engine_option::clock)]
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
    #[arg(long, value_name = "SECS", value_parser = engine_option::seconds_or_zero)]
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
