//! `outflank tune`: learns the classic evaluator's weights from self-play.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::value_parser;

use super::console::complain;
use super::options::{
    check_output, classic_weights, counting_bar, default_small_jobs, thread_count,
};
use crate::app::learn::tune::{Settings, run_round};
use crate::eval::DISC;
use crate::eval::classic::{Classic, Feature};
use crate::util::random::fresh_seed;
use crate::util::storage::write_atomically;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank tune --out tuned.toml
  outflank gtp --player applet --weights tuned.toml")]
pub(super) struct Arguments {
    /// The weights file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Replace --out if it exists
    #[arg(long, requires = "out")]
    overwrite: bool,

    /// The classic weights to start from [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,

    /// Rounds of games; the weights change after each
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u32).range(1..=10_000))]
    rounds: u32,

    /// Games in each round, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 800, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,

    /// The depth of `alphabeta`, which plays the games; each ply takes about three times as long
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=12))]
    depth: u8,

    /// Seed of every random choice [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Games at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { ref out, rounds, games, depth, .. } = arguments;
    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    let mut classic = classic_weights(arguments.weights.as_deref())?;
    if let Some(path) = out {
        check_output(path, arguments.overwrite)?;
    }

    let (pairs, jobs) = (games.div_ceil(2), arguments.jobs.unwrap_or_else(default_small_jobs));
    let settings = Settings { rounds, pairs, depth, seed, jobs };
    complain(&format!("seed {seed}"));
    complain(&format!("round  {}", Feature::ALL.map(Feature::name).join("  ")));
    let bar = counting_bar(u64::from(rounds) * u64::from(pairs) * 2, "games");
    for number in 1..=rounds {
        classic = run_round(classic, number, settings, || bar.inc(2))?;
        bar.suspend(|| complain(&progress_row(number, classic)));
    }
    bar.finish_and_clear();

    let options = format!("--rounds {rounds} --games {games} --depth {depth} --seed {seed}");
    let text = format!("# Tuned with {options}\n{}", classic.to_text());
    match out {
        Some(path) => {
            write_atomically(path, text.as_bytes()).with_context(|| path.display().to_string())?;
        }
        None => io::stdout().write_all(text.as_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A row of the progress table, with each weight aligned under its feature's name.
fn progress_row(round: u32, classic: Classic) -> String {
    let cells = Feature::ALL.iter().zip(classic.weights).map(|(feature, weight)| {
        format!(" {:1$.2}", f64::from(weight) / f64::from(DISC), feature.name().len() + 1)
    });
    format!("{round:5}{}", cells.collect::<String>())
}
