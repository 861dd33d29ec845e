//! `outflank analyze`, and all that `solve` has in common with it.

mod asked;
mod render;
mod task;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::Arc;

use super::console::{complain, output_closed};
use super::options::{LimitArguments, OutputFormat};
use super::pipeline::{self, Ending, PipelineArguments, Settings};
use super::player::{BookArguments, PlayerArguments, book_setting};
use crate::player::{ANALYSIS_DEPTH, Player};
use crate::proof::Checkpoint;
use crate::search::{Goal, Limits, Selectivity};
pub(super) use asked::Asked;
use asked::MoveList;
pub(super) use task::LONG_SOLVE_EMPTIES;
use task::Search;

#[derive(clap::Args)]
#[command(after_help = format!("With no limit, the engine searches each position to depth {ANALYSIS_DEPTH}, and takes from the opening book what that knows better.

A transcript is the moves from the start. A board is the 64 squares from a1 to h8, row by row, with X for Black, O for White and - for empty, and then the side to move.

Examples:
  outflank analyze f5d6c3
  outflank analyze \"---------------------------OX------XXX-------------------------- O\"
  outflank analyze games.pgn --time 2 --multipv 3
  outflank analyze positions.txt --depth 12 --format jsonl"))]
pub(super) struct Arguments {
    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    player: PlayerArguments,

    #[command(flatten)]
    book: BookArguments,
}

// The options that `solve` has too.
#[derive(clap::Args)]
pub(super) struct SearchArguments {
    /// How many of the best moves get a score and a line: a number, or `all`
    #[arg(long, value_name = "N|all", value_parser = move_count)]
    multipv: Option<NonZeroUsize>,

    /// Search only these moves, such as a1,b2
    #[arg(long, value_name = "MOVES")]
    moves: Option<MoveList>,

    /// Search to the end of the game at this confidence, from 50 to 99, and prove nothing
    #[arg(long, value_name = "PERCENT")]
    selectivity: Option<Selectivity>,

    /// Compare with the exact scores that the file lists for each position (OBF), or with the
    /// score after a board under --side
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    pub pipeline: PipelineArguments,

    #[command(flatten)]
    pub limits: LimitArguments,
}

impl SearchArguments {
    /// Whether anybody is likely to read remarks on stderr.
    fn is_for_a_person(&self) -> bool {
        self.pipeline.format == OutputFormat::Text || io::stderr().is_terminal()
    }

    /// The request that these options make, within `limits`.
    pub fn asked(&self, limits: Limits) -> Asked {
        let goal = self.selectivity.map_or(limits.goal, Goal::Selective);
        let limits = Limits { goal, multipv: self.multipv, ..limits };
        Asked { limits, moves: self.moves.clone(), takes_windows: false }
    }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let search = &arguments.search;
    let (evaluator, limits) = (&search.pipeline.engine.evaluator, search.limits.limits());
    let mut player = arguments.player.open(evaluator)?;
    player.book = arguments.book.open_to_analyse(
        limits.is_some() || search.selectivity.is_some() || !player.is_engine(),
        evaluator,
    )?;
    if let Some(level) =
        player.level().filter(|_| search.selectivity.is_none() && search.is_for_a_person())
    {
        complain(&format!(
            "note: level {level} is an opponent of limited strength, not a depth, and its choice \
             may not be the best move; for that, give --depth N in place of the level"
        ));
    }
    let mut settings = arguments.player.settings();
    settings.extend(book_setting(player.book.as_deref()));
    search_records(search, (player, settings), search.asked(limits.unwrap_or_default()), None)
}

/// Searches every record as `asked`, whose goal tells `analyze` from `solve`. The player comes with
/// the options that made it.
pub(super) fn search_records(
    arguments: &SearchArguments,
    (player, settings): (Player, Settings),
    asked: Asked,
    checkpoint: Option<Arc<Checkpoint>>,
) -> anyhow::Result<ExitCode> {
    let goal = asked.limits.goal;
    let task = Search { player, settings, asked, checkpoint, check: arguments.check };
    let outcome = pipeline::run(&arguments.pipeline, task)?;
    let was_empty =
        outcome.records + outcome.earlier_records == 0 && outcome.ending == Ending::EndOfInput;
    if arguments.check && outcome.ending == Ending::OutputClosed {
        return Err(output_closed("the check"));
    }
    anyhow::ensure!(!(arguments.check && was_empty), "the input holds no record to check");

    let is_useful = arguments.check || arguments.is_for_a_person() && outcome.records > 1;
    if is_useful && outcome.ending != Ending::OutputClosed {
        task::describe(&outcome, goal).lines().for_each(complain);
    }
    Ok(outcome.exit_code())
}

fn move_count(text: &str) -> Result<NonZeroUsize, &'static str> {
    match text {
        "all" => Ok(NonZeroUsize::MAX),
        _ => text.parse().map_err(|_| "expected a whole number from 1, or `all`"),
    }
}
