//! `outflank calibrate`: fits the search's own numbers to an evaluator.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;

use super::options::{EvaluatorArguments, check_output, counting_bar};
use super::train::read_samples;
use crate::app::learn::samples::Sample;
use crate::app::learn::{biases, margins, ordering};
use crate::board::kernel::{Cpu, with_kernel};
use crate::search::{Gauge, SearchKernel};
use crate::util::random::stream;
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
    let contents = with_kernel!(Cpu::detect(), |kernel| {
        fit(
            &mut Gauge::new(kernel, evaluator.weights())?,
            &arguments,
            samples,
            evaluator.checksum(),
        )
    })?;
    let out = arguments.out.display();
    write_atomically(&arguments.out, &contents).with_context(|| out.to_string())?;
    writeln!(io::stdout(), "wrote {out}")?;
    Ok(ExitCode::SUCCESS)
}

fn fit<K: SearchKernel>(
    gauge: &mut Gauge<K>,
    arguments: &Arguments,
    mut samples: Vec<Sample>,
    checksum: u32,
) -> Result<Vec<u8>> {
    let mut random = stream(0, 0);
    samples.retain(|sample| match arguments.subject {
        Subject::Bias => biases::is_suitable(*sample),
        Subject::Probcut => margins::is_suitable(*sample),
        Subject::Ordering => sample.empties() == ordering::ROOT_EMPTIES,
    });
    ensure!(!samples.is_empty() && arguments.positions > 0, "no suitable positions to measure");
    let (chosen, _) = samples.partial_shuffle(&mut random, arguments.positions);
    let bar = counting_bar(chosen.len() as u64, "positions");
    let chosen = bar.wrap_iter(chosen.iter().copied());

    Ok(match arguments.subject {
        Subject::Bias => biases::fit(gauge, chosen, checksum).into_bytes(),
        Subject::Probcut => margins::fit(gauge, chosen, &mut random).into_bytes(),
        Subject::Ordering => {
            let mut examples: Vec<_> =
                chosen.flat_map(|root| ordering::examples(gauge, root, &mut random)).collect();
            ordering::fit(gauge.kernel, &mut examples, &mut random)
        }
    })
}
