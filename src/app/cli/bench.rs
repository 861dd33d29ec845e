//! `outflank bench`: a fixed search whose node count is the build's signature.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use super::options::EvaluatorArguments;
use crate::board::kernel::Cpu;
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::search::Limits;

/// The positions come from games that the engine plays against itself from these first moves.
const OPENINGS: [&str; 3] = ["f5 d6 c3 d3 c4", "f5 f6 e6 f4 g5", "f5 f4 e3 f6 d3"];
const PLAYING_DEPTH: u8 = 3;
const MIDGAME_EMPTIES: [u32; 3] = [50, 40, 30];
const MIDGAME_DEPTH: u8 = 14;
const ENDGAME_EMPTIES: [u32; 2] = [20, 18];
/// `--quick` takes this much off the depth and off the endgames' empties.
const QUICK_SAVING: u8 = 4;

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
    let games: Vec<Game> =
        OPENINGS.iter().map(|opening| play(&mut engine, opening)).collect::<anyhow::Result<_>>()?;

    let saving = if arguments.quick { QUICK_SAVING } else { 0 };
    let endgame_empties = ENDGAME_EMPTIES.map(|empties| empties - u32::from(saving));
    let mut signature = 0;
    for (name, empties, limits) in [
        ("midgame", &MIDGAME_EMPTIES[..], Limits::depth(MIDGAME_DEPTH - saving)),
        ("endgame", &endgame_empties[..], Limits::solve()),
    ] {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        let positions = games.iter().flat_map(Game::positions);
        for position in positions.filter(|position| empties.contains(&position.empties())) {
            engine.clear();
            let analysis = engine.search(position, &limits);
            let best = analysis.best_move().map_or("none".to_owned(), |best| best.to_string());
            let (empties, score) = (position.empties(), analysis.score);
            writeln!(
                io::stdout(),
                "{empties} empties  {best:4} {score:>6} {:>9} nodes",
                analysis.nodes
            )?;
            nodes += analysis.nodes;
            time += analysis.elapsed;
        }
        let (speed, kernel) = (nodes as f64 / time.as_secs_f64() / 1e6, Cpu::detect().name());
        writeln!(io::stderr(), "{name}: {speed:.1} million nodes a second ({kernel})")?;
        signature += nodes;
    }
    writeln!(io::stdout(), "{signature} nodes")?;
    Ok(ExitCode::SUCCESS)
}

fn play(engine: &mut Engine, opening: &str) -> anyhow::Result<Game> {
    let mut game: Game = opening.parse()?;
    while let Some(best) =
        engine.search(&game.position(), &Limits::depth(PLAYING_DEPTH)).best_move()
    {
        game.play(best)?;
    }
    Ok(game)
}
