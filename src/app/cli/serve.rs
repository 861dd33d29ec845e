//! `outflank`, `outflank gtp` and `outflank nboard`: a protocol on stdin and stdout.

use std::io::{self, BufReader, IsTerminal};
use std::process::ExitCode;
use std::thread;

use anyhow::Context;

use super::console::{complain, stdout_closes};
use super::input::HintArguments;
use super::options::{EngineArguments, LimitArguments, all_cores};
use super::player::{BookArguments, PlayerArguments};
use crate::app::protocol::{self, Agent, Interrupter, Protocol};
use crate::board::Move;
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::player::{Player, Session};
use crate::search::Limits;

/// For a newcomer who has typed the bare command, and would see nothing happen.
const GUIDANCE: &str = "outflank is waiting for GTP commands: type help, or quit and try `outflank play` or `outflank --help`";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    engine: EngineArguments,

    #[command(flatten)]
    player: PlayerArguments,

    #[command(flatten)]
    book: BookArguments,

    #[command(flatten)]
    reading: HintArguments,

    /// Think on the opponent's time
    #[arg(long, help_heading = "Player")]
    ponder: bool,
}

pub(super) fn detect(arguments: Arguments) -> anyhow::Result<ExitCode> {
    serve(None, &arguments)
}

pub(super) fn gtp(arguments: Arguments) -> anyhow::Result<ExitCode> {
    serve(Some(Protocol::Gtp), &arguments)
}

pub(super) fn nboard(arguments: Arguments) -> anyhow::Result<ExitCode> {
    serve(Some(Protocol::Nboard), &arguments)
}

fn serve(protocol: Option<Protocol>, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut player = arguments.player.open(&arguments.engine.evaluator)?;
    player.book = arguments.book.open()?;
    if arguments.book.book.is_some() && !player.uses_book() {
        complain(
            "warning: this player never plays from a book, so --book does not change its moves",
        );
    }
    let engine = Engine::new(arguments.engine.options(all_cores())?)?;
    let mut session = Session::new(player, engine, arguments.limits.limits().unwrap_or_default());
    (session.book_file, session.ponders) = (arguments.book.book.clone(), arguments.ponder);
    session.reading = arguments.reading.into();
    let interrupter = watch_stdout().context("cannot start a thread")?;
    if protocol != Some(Protocol::Nboard) && io::stdin().is_terminal() && io::stderr().is_terminal()
    {
        complain(GUIDANCE);
    }
    let input = BufReader::new(io::stdin());
    protocol::serve(protocol, session, input, &mut io::stdout().lock(), interrupter)?;
    Ok(ExitCode::SUCCESS)
}

/// Speaks GTP on stdin and stdout under this name, with the moves of `choose`. It is asked only
/// where a disc can be placed. Its failure or illegal move is an error of the kind `InvalidData`.
pub fn serve_agent(
    name: String,
    choose: impl FnMut(&Game) -> Result<Move, String> + 'static,
) -> io::Result<()> {
    let engine = Engine::new(Options::default()).map_err(io::Error::other)?;
    let session = Session::new(Player::engine(0), engine, Limits::default());
    let (agent, input) = (Agent { name, choose: Box::new(choose) }, BufReader::new(io::stdin()));
    protocol::serve_agent(agent, session, input, &mut io::stdout().lock(), watch_stdout()?)
}

/// A GUI that quits just closes its pipes, and a deep search would outlive it by hours.
fn watch_stdout() -> io::Result<Interrupter> {
    let interrupter = Interrupter::default();
    let watcher = interrupter.clone();
    let watch = move || {
        if stdout_closes(None) {
            watcher.abandon();
        }
    };
    thread::Builder::new().name("output".into()).spawn(watch)?;
    Ok(interrupter)
}
