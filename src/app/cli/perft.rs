//! `outflank perft`: counts the game tree, to check and time move generation.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::board::kernel::{Cpu, with_kernel};
use crate::board::{Position, perft};

/// The greatest depth. It would take years, and its count still fits 64 bits.
const MAX_DEPTH: i64 = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  outflank perft 11")]
pub(super) struct Arguments {
    /// Plies from the start; a pass is a ply, and a finished game is a leaf
    #[arg(value_parser = clap::value_parser!(u32).range(0..=MAX_DEPTH))]
    depth: u32,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let board = Position::START.board();
    let leaves = with_kernel!(Cpu::detect(), |kernel| perft(kernel, board, arguments.depth));
    writeln!(io::stdout(), "{leaves}")?;
    Ok(ExitCode::SUCCESS)
}
