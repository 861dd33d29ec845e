//! `outflank calibrate`: fits the search's own numbers to an evaluator.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::console::say;
use super::options::{EvaluatorArguments, check_output, counting_bar};
use super::train::read_samples;
use crate::app::learn::calibrate::{self, Calibration};
use crate::util::storage::write_atomically;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank calibrate bias round5.games --positions 30000 --out src/search/biases.rs --overwrite
  outflank calibrate probcut round5.games --out src/search/margins.rs --overwrite
  outflank calibrate ordering round5.games --out assets/ordering.weights --overwrite")]
pub(super) struct Arguments {
    /// What to fit
    subject: Subject,

    /// Files written by `outflank selfplay`, to take positions from
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The file to write; in the source tree, it takes effect in the next build
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace the file if it exists
    #[arg(long)]
    overwrite: bool,

    /// Positions to measure
    #[arg(long, value_name = "N", default_value_t = 2000)]
    positions: usize,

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
    let samples = read_samples(&arguments.files, 0.0)?.training;
    let subject = match arguments.subject {
        Subject::Bias => calibrate::Subject::Biases,
        Subject::Probcut => calibrate::Subject::Margins,
        Subject::Ordering => calibrate::Subject::Ordering,
    };
    let calibration = Calibration::new(subject, samples, arguments.positions);
    let calibration = calibration.context("no suitable positions to measure")?;
    let bar = counting_bar(calibration.positions() as u64, "positions");
    let contents = calibration.fit(&evaluator, || bar.inc(1))?;
    bar.finish_and_clear();
    let out = arguments.out.display();
    write_atomically(&arguments.out, &contents).with_context(|| out.to_string())?;
    say(&format!("wrote {out}"))?;
    Ok(ExitCode::SUCCESS)
}
