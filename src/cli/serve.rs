//! `outflank`, `outflank gtp` and `outflank nboard`: a protocol on stdin and stdout.

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use super::book;
use super::console::stdout_closes;
use super::options::{EngineArguments, LimitArguments, all_cores};
use super::player::PlayerArguments;
use crate::engine::Engine;
use crate::protocol::{self, Interrupter, Player, Protocol};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    engine: EngineArguments,

    #[command(flatten)]
    player: PlayerArguments,

    /// An opening book in place of the built-in one; NBoard's `learn` adds games to it
    #[arg(long, value_name = "FILE", help_heading = "Player")]
    book: Option<PathBuf>,

    /// Search every move
    #[arg(long, conflicts_with = "book", help_heading = "Player")]
    no_book: bool,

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
    serve(Some(Protocol::NBoard), &arguments)
}

fn serve(protocol: Option<Protocol>, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut chooser = arguments.player.chooser(&arguments.engine.evaluator)?;
    chooser.book =
        if arguments.no_book { None } else { Some(book::open(arguments.book.as_deref())?) };
    let engine = Engine::new(arguments.engine.options(all_cores())?)?;
    let mut player = Player::new(chooser, engine, arguments.limits.limits().unwrap_or_default());
    (player.book_file, player.ponders) = (arguments.book.clone(), arguments.ponder);
    let interrupter = Interrupter::default();
    let watcher = interrupter.clone();
    // A GUI that quits just closes its pipes, and a deep search would outlive it by hours.
    std::thread::Builder::new().name("output".into()).spawn(move || {
        if stdout_closes(None) {
            watcher.abandon();
        }
    })?;
    let input = BufReader::new(io::stdin());
    protocol::serve(protocol, player, input, &mut io::stdout().lock(), interrupter)?;
    Ok(ExitCode::SUCCESS)
}
