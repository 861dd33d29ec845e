//! `outflank scaling`: how much faster more threads would search, in virtual time.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::value_parser;

use super::input::{self, HintArguments};
use super::options::{EngineArguments, thread_count, usage_error};
use crate::board::Position;
use crate::engine::Engine;
use crate::game::MAX_PLIES;
use crate::search::{Analysis, Limits, Timing};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank scaling problems.obf
  outflank scaling --cores 2,4 --depth 18 f5d6c3")]
#[command(mut_arg("threads", |threads| threads.hide(true)))]
pub(super) struct Arguments {
    /// The numbers of cores to simulate, each with a thread of its own
    #[arg(long, value_name = "N,...", default_value = "8,32", value_delimiter = ',', value_parser = thread_count)]
    cores: Vec<NonZeroUsize>,

    /// Search to this depth, and do not solve
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_PLIES)))]
    depth: Option<u8>,

    /// Files in any notation, or a board or transcript itself; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    engine: EngineArguments,

    #[command(flatten)]
    hints: HintArguments,
}

/// The searches of all positions with one number of threads.
struct Run {
    analyses: Vec<Analysis>,
    timing: Timing,
}

impl Run {
    fn new(
        arguments: &Arguments,
        threads: NonZeroUsize,
        positions: &[Position],
    ) -> anyhow::Result<Run> {
        let mut engine = Engine::new(arguments.engine.options(threads)?)?;
        let limits = arguments.depth.map_or_else(Limits::solve, Limits::depth);
        let mut run = Run { analyses: Vec::new(), timing: Timing::default() };
        for position in positions {
            engine.clear();
            let (analysis, Timing { span, work }) = engine.simulate(position, &limits);
            run.analyses.push(analysis);
            run.timing.span += span;
            run.timing.work += work;
        }
        Ok(run)
    }

    fn nodes(&self) -> u64 {
        self.analyses.iter().map(|analysis| analysis.nodes).sum()
    }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    if arguments.engine.threads.is_some() {
        return Err(usage_error("give the numbers of threads with --cores"));
    }
    let entries = input::entries(&arguments.files, arguments.hints);
    let positions = entries.map(|entry| entry.record.map(|record| record.game.position()));
    let positions: Vec<Position> = positions.collect::<Result<_, _>>()?;
    let alone = Run::new(&arguments, NonZeroUsize::MIN, &positions)?;
    ensure!(alone.timing.span > 0, "there is no position to search");

    writeln!(io::stdout(), "cores  simulated speed-up  more nodes  busy")?;
    for &cores in &arguments.cores {
        let run = Run::new(&arguments, cores, &positions)?;
        for (one, many) in alone.analyses.iter().zip(&run.analyses) {
            let agree = !one.is_exact() || !many.is_exact() || one.score == many.score;
            ensure!(agree, "{}: {cores} threads prove another score than one", one.position);
        }
        let span = run.timing.span as f64;
        let speed_up = alone.timing.span as f64 / span;
        let more_nodes = 100.0 * (run.nodes() as f64 / alone.nodes() as f64 - 1.0);
        let busy = 100.0 * run.timing.work as f64 / span / cores.get() as f64;
        writeln!(io::stdout(), "{cores:5} {speed_up:19.2} {more_nodes:10.1}% {busy:4.0}%")?;
    }
    Ok(ExitCode::SUCCESS)
}
