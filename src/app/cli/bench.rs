//! `outflank bench`: a fixed search whose node count is the build's signature.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use super::console::complain;
use super::options::EvaluatorArguments;
use crate::board::kernel::Cpu;
use crate::engine::bench::Suite;
use crate::engine::{Engine, Options};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  outflank bench\n  OUTFLANK_KERNEL=portable outflank bench")]
pub(super) struct Arguments {
    /// Search less deeply, for slow machines and emulators
    #[arg(long)]
    quick: bool,

    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let evaluator = arguments.evaluator.evaluator()?;
    let mut engine = Engine::new(Options { evaluator, ..Options::default() })?;
    let mut signature = 0;
    for suite in Suite::both(&mut engine, arguments.quick) {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for analysis in suite.search(&mut engine) {
            let best = analysis.best_move().map_or("none".to_owned(), |best| best.to_string());
            let (empties, score) = (analysis.position.empties(), analysis.score);
            writeln!(
                io::stdout(),
                "{empties} empties  {best:4} {score:>6} {:>9} nodes",
                analysis.nodes
            )?;
            nodes += analysis.nodes;
            time += analysis.elapsed;
        }
        let (speed, kernel) = (nodes as f64 / time.as_secs_f64() / 1e6, Cpu::detect().name());
        complain(&format!("{}: {speed:.1} million nodes a second ({kernel})", suite.name));
        signature += nodes;
    }
    writeln!(io::stdout(), "{signature} nodes")?;
    Ok(ExitCode::SUCCESS)
}
