//! `outflank calibrate`: fits the search's own numbers to an evaluator.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::console::say;
use super::options::{
    EvaluatorArguments, check_output, counting_bar, default_small_jobs, thread_count,
};
use super::train::{load, on_threads, open_corpus};
use crate::app::learn::calibrate::{self, SEED};
use crate::eval::network::Parameters;
use crate::util::random::stream;
use crate::util::storage::write_atomically;

#[derive(clap::Args)]
#[command(
    after_help = "It writes the network of --weights, or else the built-in one, with the subject fitted anew.

Examples:
  outflank calibrate bias round5.games --positions 20000 --weights trained.weights --out new.weights
  outflank calibrate probcut round5.games --weights new.weights --out new.weights --overwrite"
)]
pub(super) struct Arguments {
    /// What to fit
    subject: Subject,

    /// Files written by `outflank selfplay`, to take positions from
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace the file if it exists
    #[arg(long)]
    overwrite: bool,

    /// Positions to measure
    #[arg(long, value_name = "N", default_value_t = 2000)]
    positions: usize,

    /// Positions at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Subject {
    /// By how much estimates favour one side
    Bias,
    /// How far deep scores stray from shallow ones
    Probcut,
    /// Which endgame move has the cheapest proof
    Ordering,
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    check_output(&arguments.out, arguments.overwrite)?;
    let evaluator = arguments.evaluator.evaluator()?;
    // The classic evaluator has no file that could hold a calibration, so it uses the built-in
    // network's.
    let network = arguments.evaluator.weights.as_deref().filter(|_| !evaluator.is_classic());
    let mut parameters = network.map_or_else(|| Ok(Parameters::built_in()), load)?;
    let subject = match arguments.subject {
        Subject::Bias => calibrate::Subject::Biases,
        Subject::Probcut => calibrate::Subject::Margins,
        Subject::Ordering => calibrate::Subject::Ordering,
    };
    let jobs = arguments.jobs.unwrap_or_else(default_small_jobs);
    let samples = on_threads(jobs, || {
        let (mut corpus, mut random) =
            (open_corpus(&arguments.files, 0.0)?, stream(SEED, u64::MAX));
        Ok(corpus.draw(arguments.positions, &mut random, |it| subject.is_suitable(it))?)
    })?;
    ensure!(!samples.is_empty(), "no suitable positions to measure");
    let bar = counting_bar(samples.len() as u64, "positions");
    subject
        .fit(&mut parameters.calibration, (evaluator.weights(), &samples), jobs, || bar.inc(1))?;
    bar.finish_and_clear();
    let out = arguments.out.display();
    write_atomically(&arguments.out, &parameters.to_bytes()).with_context(|| out.to_string())?;
    say(&format!("wrote {out}"))?;
    Ok(ExitCode::SUCCESS)
}
