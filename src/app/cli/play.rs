//! `outflank play`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::Args;

use super::console::complain;
use super::input::{self, HintArguments};
use super::interrupt;
use super::options::{EngineArguments, LimitArguments, all_cores, usage_error};
use super::player::{BookArguments, PlayerArguments};
use crate::app::arena::Openings;
use crate::app::tui::{self, Beginning, Exit, Opponent, Setup, State};
use crate::board::Side;
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::notation::transcript;
use crate::player::{ClassicPlayer, Level, Player};
use crate::search::Limits;

/// The opponent unless another is asked for: a newcomer has a chance against it.
const DEFAULT_LEVEL: u8 = 3;
/// The time for a move of the engine without a level, if no limit is given.
const DEFAULT_TIME: Duration = Duration::from_secs(2);

#[derive(Args)]
#[command(after_help = format!(
    "With no level, player or limit, the opponent is level {DEFAULT_LEVEL}. In the game, ? lists the keys.

Examples:
  outflank play
  outflank play --level 7 --colour white --opening
  outflank play game.ggf --hints"
))]
#[command(mut_arg("player", |player| player.help("Who plays against you, in place of a level")))]
pub(super) struct Arguments {
    /// A game or position to take up: a file in any notation, or a board or transcript itself
    file: Option<PathBuf>,

    /// Your colour, black or white [default: black, or as in FILE]
    #[arg(long, visible_alias = "color", value_name = "SIDE")]
    colour: Option<Side>,

    /// Begin from a random balanced opening
    #[arg(long, conflicts_with = "file")]
    opening: bool,

    /// Begin with a score on each legal move
    #[arg(long)]
    hints: bool,

    /// Turn discs at once, and let the opponent answer without a pause
    #[arg(long)]
    no_animation: bool,

    #[command(flatten)]
    reading: HintArguments,

    #[command(flatten)]
    player: PlayerArguments,

    #[command(flatten)]
    book: BookArguments,

    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut state = initial_state(&arguments)?;
    if !tui::is_attached() {
        return Err(usage_error("`play` needs a terminal; for a program or a pipe, use `gtp`"));
    }
    let engine = Engine::new(arguments.engine.options(all_cores())?)?;
    let exit = tui::run(&mut state, engine);

    if !matches!(exit, Exit::Quit | Exit::CtrlC) && state.has_unsaved_moves() {
        complain(&match state.rescue() {
            Ok(name) => format!("the game is saved in {name}"),
            Err(error) => format!("cannot save the game: {error}"),
        });
    }
    for game in state.into_games() {
        // The terminal may be gone.
        let _ = writeln!(io::stdout(), "{}", transcript(&game));
    }
    match exit {
        Exit::Quit => Ok(ExitCode::SUCCESS),
        Exit::CtrlC => Ok(interrupt::exit_code()),
        Exit::Signal(number) => Ok(interrupt::status_after(number).into()),
        Exit::Failure(error) => Err(anyhow!("cannot use the terminal: {error}")),
        Exit::Panic => Ok(ExitCode::FAILURE),
    }
}

fn initial_state(arguments: &Arguments) -> anyhow::Result<State> {
    let limits = arguments.limits.limits();
    let mut player = arguments.player.open(&arguments.engine.evaluator)?;
    player.book = arguments.book.open()?;
    let seed = player.seed();
    let mut opponents = menu(&player, &arguments.engine.evaluator.evaluator()?, limits);

    let level = player.level().map(Level::name);
    let name =
        level.or(arguments.player.name().map(str::to_owned)).or(limits.map(|_| "engine".into()));
    let asked_for = name.map(|name| {
        let listed = opponents.iter().position(|listed| listed.name == name);
        let unlisted =
            player.level().map_or("plays your genome", |it| level_description(it.number()));
        let description = listed.map_or(unlisted, |index| &opponents[index].description);
        let asked_for = opponent(name, description, player, limits);
        // It takes the place of the listed one of that name.
        match listed {
            Some(index) => opponents[index] = Arc::clone(&asked_for),
            None => opponents.push(Arc::clone(&asked_for)),
        }
        asked_for
    });

    let mut state = State::new(Setup {
        opponent: Arc::clone(&opponents[usize::from(DEFAULT_LEVEL) - 1]),
        opponents,
        openings: Openings::built_in(None)?.into_games(),
        seed,
        reading: arguments.reading.into(),
        shows_hints: arguments.hints,
        is_animated: !arguments.no_animation,
    });
    match &arguments.file {
        Some(path) => match input::typed_records(path, arguments.reading.into()) {
            Some(typed) => {
                state.take_up(typed.with_context(|| path.display().to_string())?.swap_remove(0))
            }
            None => state.load(path)?,
        },
        None => state.begin(Beginning { person: Side::Black, has_opening: arguments.opening }),
    }
    // The command line overrules the players of a saved game.
    if let Some(opponent) = asked_for {
        state.face(opponent);
    }
    if let Some(side) = arguments.colour {
        state.take_side(side);
    }
    Ok(state)
}

/// The levels from 1 up, the engine without one, and the classic players. The first two kinds are
/// made from `player`, so that they keep its seed and its book. The classic players get the
/// weights of `evaluator` if those are classic.
fn menu(player: &Player, evaluator: &Evaluator, limits: Option<Limits>) -> Vec<Arc<Opponent>> {
    let engine_at = |level| {
        let mut player = player.clone();
        player.set_level(level);
        player
    };
    let levels = (1..).map_while(|number| {
        let level = Level::new(number)?;
        Some(opponent(level.name(), level_description(number), engine_at(Some(level)), limits))
    });
    let engine = opponent("engine".into(), "full strength", engine_at(None), limits);
    let classic = ClassicPlayer::ALL.map(|classic| {
        let (name, description) = classic.name_and_description();
        let player = Player::classic_with(classic, evaluator, player.seed())
            .unwrap_or_else(|| Player::classic(classic, player.seed()));
        opponent(name.into(), description, player, limits)
    });
    levels.chain([engine]).chain(classic).collect()
}

fn opponent(
    name: String,
    description: &str,
    player: Player,
    limits: Option<Limits>,
) -> Arc<Opponent> {
    let limits = limits.unwrap_or(player.default_limits(Limits::time(DEFAULT_TIME)));
    Arc::new(Opponent { name, description: description.into(), player, limits })
}

fn level_description(number: u8) -> &'static str {
    match number {
        ..=2 => "for a beginner: grabs discs",
        3..=5 => "looks little ahead, and often errs",
        6..=8 => "errs less, and plays the ending perfectly",
        9.. => "makes no deliberate mistake",
    }
}
