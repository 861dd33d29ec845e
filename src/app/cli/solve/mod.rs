//! `outflank solve`: `analyze` with the duty to prove each result.

mod estimate;
mod split;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::analyze::{self, Asked};
use super::console::complain;
use super::options::usage_error;
use super::pipeline::Settings;
use super::player::UnusedSeed;
use crate::player::Player;
use crate::proof::Checkpoint;
use crate::search::{Goal, Limits, ScoreWindow};
use crate::util::text::counted;

/// More jobs than this would each be too small to be worth a process.
const MAX_JOBS: usize = 100_000;

#[derive(clap::Args)]
#[command(
    mut_arg("depth", |depth| depth.help("Has no effect: a solve always reaches the end of the game")),
    after_help = "A position that --time, --nodes or Ctrl-C leaves unproven is marked so, and fails.

Examples:
  outflank solve endgames.txt --multipv all
  outflank solve problems.obf --check
  outflank solve endgames.txt --wld --time 60
  outflank solve endgames.txt --format jsonl --out scores.jsonl --resume
  outflank solve hard.txt --estimate
  outflank solve hard.txt --checkpoint hard.proof
  outflank solve hard.txt --checkpoint hard.proof --split 64 > jobs.jsonl"
)]
pub(super) struct Arguments {
    /// Prove only who wins, which is faster than by how much
    #[arg(long, conflicts_with_all = ["window", "selectivity"])]
    wld: bool,

    /// Prove only whether the score is at most LOW, at least HIGH, or what it is between them
    #[arg(
        long,
        value_name = "LOW,HIGH",
        allow_hyphen_values = true,
        conflicts_with = "selectivity"
    )]
    window: Option<ScoreWindow>,

    /// Print the nodes and seconds that each solve is expected to take, without solving
    #[arg(long, conflicts_with_all = ["check", "checkpoint", "split", "selectivity", "time", "nodes"], help_heading = "Long solves")]
    estimate: bool,

    /// Start from the proven bounds in this file, and append new ones to it
    #[arg(long, value_name = "FILE", help_heading = "Long solves")]
    checkpoint: Option<PathBuf>,

    /// Print up to N jobs that would finish the proof, as JSON lines for `outflank solve`, or
    /// nothing once --checkpoint holds it
    #[arg(long, value_name = "N", conflicts_with_all = ["check", "selectivity", "out", "shard"], help_heading = "Long solves")]
    split: Option<NonZeroUsize>,

    #[command(flatten)]
    search: analyze::SearchArguments,

    /// Has no effect, since a solve always searches; a script may give every subcommand the same
    /// options
    #[arg(long = "no-book", hide = true)]
    _no_book: bool,

    #[command(flatten)]
    _seed: UnusedSeed,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { wld, window, split, ref search, .. } = arguments;
    if split.is_some_and(|count| count.get() > MAX_JOBS) {
        return Err(usage_error(format!("--split: at most {MAX_JOBS} jobs")));
    }
    let goal = if wld { Goal::WinLossDraw } else { window.map_or(Goal::Exact, Goal::Window) };
    let limits = Limits { goal, depth: None, ..search.limits.limits().unwrap_or_default() };
    let asked = search.asked(limits);
    let asked = Asked { takes_windows: asked.limits.goal == goal, ..asked };
    if arguments.estimate {
        return estimate::run(&search.pipeline, asked);
    }
    if let Some(path) = &arguments.checkpoint {
        search.pipeline.refuse_as_input(path)?;
        search.pipeline.refuse_as_results(path)?;
    }
    let checkpoint = arguments.checkpoint.as_deref().map(open).transpose()?;
    let status = match split {
        Some(count) => split::run(&search.pipeline, asked, checkpoint.clone(), count),
        None => {
            let player = (Player::engine(0), Settings::new());
            analyze::search_records(search, player, asked, checkpoint.clone())
        }
    };
    checkpoint.map_or(Ok(()), |checkpoint| checkpoint.sync())?;
    status
}

fn open(path: &Path) -> anyhow::Result<Arc<Checkpoint>> {
    let checkpoint = Checkpoint::open(path)?;
    if let damaged @ [first, others @ ..] = checkpoint.damaged_lines() {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", and {} in all", counted(damaged.len(), "line"))
        };
        complain(&format!(
            "warning: {}: line {first}: damaged, and so skipped{more}",
            path.display()
        ));
    }
    Ok(Arc::new(checkpoint))
}
