//! `outflank web`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};

use super::console::{complain, say};
use super::input::{self, HintArguments};
use super::options::{EngineArguments, all_cores};
use super::player::UnusedSeed;
use crate::app::web::Server;
use crate::engine::Engine;
use crate::notation::{self, Hints, Reader};
use crate::study::{Opened, Reply};

/// A browser keeps its games by port, so the same one is used whenever it is free.
const DEFAULT_PORT: u16 = 8064;

#[derive(clap::Args)]
#[command(
    after_help = "It prints the page's address, and serves it to this machine alone until Ctrl-C.

Examples:
  outflank web
  outflank web games.pgn
  outflank web f5d6c3 --port 9000 --no-open"
)]
pub(super) struct Arguments {
    /// Games or positions to open: a file in any notation, or a board or transcript itself
    file: Option<PathBuf>,

    #[arg(long, value_name = "N", help = format!("The port; 0 is any free one [default: {DEFAULT_PORT}, if it is free]"))]
    port: Option<u16>,

    /// Do not open the browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    reading: HintArguments,

    #[command(flatten)]
    engine: EngineArguments,

    #[command(flatten)]
    _seed: UnusedSeed,
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    let first = arguments.file.as_deref().map(|path| {
        let name = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let games =
            read(path, arguments.reading.into()).with_context(|| path.display().to_string())?;
        anyhow::Ok((name, Reply::Opened(games)))
    });
    let first = first.transpose()?;
    let engine = Engine::new(arguments.engine.options(all_cores())?)?;
    let port = arguments.port.unwrap_or(DEFAULT_PORT);
    let server = match Server::bind(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && arguments.port.is_none() => {
            complain(&format!("port {port} is taken; the browser keeps other games for another"));
            Server::bind(0)
        }
        bound => bound,
    };
    let server = server.with_context(|| format!("cannot listen on port {port}"))?;
    say(&server.page_address())?;
    complain("serving the analysis board; Ctrl-C ends it");
    if !arguments.no_open
        && let Err(error) = open::that_detached(server.page_address())
    {
        complain(&format!("cannot open a browser, so open that address yourself: {error}"));
    }
    server.run(engine, first).context("cannot serve the page")?;
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path, hints: Hints) -> Result<Opened> {
    let opened = match input::typed_records(path, hints) {
        Some(typed) => {
            typed?;
            Opened::read(Reader::of_text(&path.to_string_lossy()).with_hints(hints))
        }
        None if path == Path::new("-") => {
            Opened::read(Reader::new(io::stdin().lock()).with_hints(hints))
        }
        None => Opened::read(notation::open(path)?.with_hints(hints)),
    };
    opened.map_err(|why| anyhow!(why))
}
