//! The options that several subcommands share.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::error::ErrorKind;
use clap::{Args, ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

pub(super) use crate::app::cores::{all_cores, default_jobs, default_small_jobs};
use crate::engine::Options;
use crate::eval::classic::Classic;
use crate::eval::{Evaluator, Weights};
use crate::game::MAX_PLIES;
use crate::request::{MAX_HASH_MEGABYTES, MAX_SECONDS, MAX_THREADS};
use crate::search::{Goal, Limits};
use crate::util::storage::refuse_read_only;
use crate::util::text::escaped;

/// How the engine is built.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArguments {
    /// Threads in one search
    #[arg(short, long, value_name = "N", value_parser = thread_count)]
    pub threads: Option<NonZeroUsize>,

    /// Size of the transposition table, for each job
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = value_parser!(u32).range(1..=i64::from(MAX_HASH_MEGABYTES)))]
    pub hash: u32,

    #[command(flatten)]
    pub evaluator: EvaluatorArguments,
}

/// The choice of evaluator.
#[derive(Args, Clone, Debug)]
pub(super) struct EvaluatorArguments {
    /// The evaluator [default: network, or the kind that --weights holds]
    #[arg(long, value_name = "KIND")]
    pub eval: Option<EvaluatorKind>,

    /// Weights to use in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EvaluatorKind {
    /// A pattern network learned from self-play
    Network,
    /// Weighted mobility, corners, edges and stability
    Classic,
}

impl EngineArguments {
    /// The options for an engine, with `default_threads` unless `--threads` was given.
    pub fn options(&self, default_threads: NonZeroUsize) -> anyhow::Result<Options> {
        Ok(Options {
            hash_megabytes: self.hash as usize,
            threads: self.threads.unwrap_or(default_threads),
            evaluator: self.evaluator.evaluator()?,
        })
    }
}

impl EvaluatorArguments {
    pub fn evaluator(&self) -> anyhow::Result<Evaluator> {
        let wants_classic = self.eval.map(|kind| kind == EvaluatorKind::Classic);
        let Some(path) = &self.weights else {
            return Ok(if wants_classic == Some(true) {
                Evaluator::classic()
            } else {
                Evaluator::network()
            });
        };
        let evaluator = Evaluator::load(path).with_context(|| path.display().to_string())?;
        ensure!(
            wants_classic.is_none_or(|classic| classic == evaluator.is_classic()),
            "{}: holds {evaluator:?} weights, but --eval asks for the other kind",
            path.display()
        );
        Ok(evaluator)
    }

    /// The weights for a player that knows only the classic evaluator.
    pub fn classic(&self) -> anyhow::Result<Classic> {
        if self.eval == Some(EvaluatorKind::Network) {
            return Err(usage_error("this player searches on the classic evaluator only"));
        }
        classic_weights(self.weights.as_deref())
    }
}

/// The classic weights in a file, or else the built-in ones.
pub(super) fn classic_weights(path: Option<&Path>) -> anyhow::Result<Classic> {
    let Some(path) = path else { return Ok(Classic::built_in()) };
    match Evaluator::load(path).with_context(|| path.display().to_string())?.weights() {
        Weights::Classic(classic) => Ok(*classic),
        Weights::Network(_) => bail!("{}: holds a network, not classic weights", path.display()),
    }
}

/// Limits for one move or position. The first one reached ends the search.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArguments {
    /// Midgame depth in plies; the last 12 empties are always solved, and more at greater depths
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_PLIES)))]
    pub depth: Option<u8>,

    /// Seconds for each move or position
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    pub time: Option<Duration>,

    /// Positions to search or evaluate
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
}

impl LimitArguments {
    /// The limits, or `None` if the user gave none and the subcommand's default applies.
    pub fn limits(&self) -> Option<Limits> {
        let limits =
            Limits { depth: self.depth, time: self.time, nodes: self.nodes, ..Limits::default() };
        (limits != Limits::default()).then_some(limits)
    }
}

/// The options behind some limits, for a file that is to be resumed.
pub(super) fn settings_of(limits: &Limits) -> BTreeMap<String, String> {
    let Limits { depth, time, nodes, multipv, goal, .. } = *limits;
    let goal = match goal {
        Goal::BestMove => "the best move".to_owned(),
        Goal::Exact => "the exact score".to_owned(),
        Goal::WinLossDraw => "--wld".to_owned(),
        Goal::Window(window) => format!("--window {},{}", window.discs().0, window.discs().1),
        Goal::Selective(level) => format!("--selectivity {}", level.percent()),
    };
    let count = |count| if count == NonZeroUsize::MAX { "all".into() } else { format!("{count}") };
    let options = [
        ("the goal", Some(goal)),
        ("--depth", depth.map(|depth| depth.to_string())),
        ("--time", time.map(|time| time.as_secs_f64().to_string())),
        ("--nodes", nodes.map(|nodes| nodes.to_string())),
        ("--multipv", multipv.map(count)),
    ];
    options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

/// The form of a subcommand's results.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OutputFormat {
    /// For people
    #[default]
    Text,
    /// Tab-separated values with a header
    Tsv,
    /// One JSON object a line
    Jsonl,
}

/// Parses `--threads` or `--jobs`.
pub(super) fn thread_count(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MAX_THREADS);
    count.ok_or_else(|| format!("expected a whole number from 1 to {MAX_THREADS}"))
}

/// Parses a positive, decimal number of seconds.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MAX_SECONDS);
    let expected = || format!("expected seconds above 0 and up to {MAX_SECONDS}");
    seconds.map(Duration::from_secs_f64).ok_or_else(expected)
}

/// Parses a number from 0 to 1.
pub(super) fn fraction(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("expected a number from 0 to 1")
}

/// A progress bar on stderr, hidden unless that is a terminal. It clears itself when it is dropped.
pub(super) fn counting_bar(total: u64, unit: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    ProgressBar::new(total).with_style(style.expect("the template is valid")).with_message(unit)
}

/// An error that ends the program with the status for wrong usage.
pub(super) fn usage_error(message: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{}\n", escaped(&message.to_string())))
        .into()
}

/// Finds the common mistakes in the name of a file to write, before the work rather than after it.
pub(super) fn check_destination(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
    ensure!(!path.is_dir(), "it is a folder");
    Ok(refuse_read_only(path)?)
}

/// The same for a command that replaces a file only with `--overwrite`. The error names the file.
pub(super) fn check_output(path: &Path, overwrite: bool) -> anyhow::Result<()> {
    let name = path.display();
    ensure!(overwrite || !path.is_file(), "{name}: exists; remove it, or give --overwrite");
    check_destination(path).with_context(|| name.to_string())
}
