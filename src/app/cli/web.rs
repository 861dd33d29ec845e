//! `outflank web`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;

use super::console::{complain, say};
use super::input::{self, HintArguments};
use super::options::{EngineArguments, all_cores};
use super::player::UnusedSeed;
use crate::app::web::{Library, Server};
use crate::engine::Engine;
use crate::notation::{self, Hints, Reader};
use crate::study::{Opened, Reply};

/// Under 79f1694 a browser kept the games itself, by port. Only a page on that port can move them
/// to the library.
const DEFAULT_PORT: u16 = 8064;

#[derive(clap::Args)]
#[command(
    after_help = "It prints the page's address, and serves it to this machine alone until Ctrl-C.

Examples:
  outflank web
  outflank web games.pgn
  outflank web --library club-games
  outflank web f5d6c3 --port 9000 --no-open"
)]
pub(super) struct Arguments {
    /// Games or positions to open: a file in any notation, or a board or transcript itself
    file: Option<PathBuf>,

    #[arg(long, value_name = "N", help = format!("The port; 0 is any free one [default: {DEFAULT_PORT}, if it is free]"))]
    port: Option<u16>,

    /// The folder in which the games are kept, as SGF files [default: outflank/games in your data folder]
    #[arg(long, value_name = "DIR")]
    library: Option<PathBuf>,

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
    let library = Library::new(&arguments.library.map_or_else(default_library, Ok)?)?;
    let engine = Engine::new(arguments.engine.options(all_cores())?)?;
    let port = arguments.port.unwrap_or(DEFAULT_PORT);
    let server = match Server::bind(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && arguments.port.is_none() => {
            Server::bind(0)
        }
        bound => bound,
    };
    let mut server = server.with_context(|| format!("cannot listen on port {port}"))?;
    say(&server.page_address())?;
    let folder = library.folder().display();
    complain(&format!("serving the analysis board, with its games in {folder}; Ctrl-C ends it"));
    if !arguments.no_open
        && let Err(error) = server.open_browser()
    {
        complain(&format!("cannot open a browser, so open that address yourself: {error}"));
    }
    server.run(engine, library, first).context("cannot serve the page")?;
    Ok(ExitCode::SUCCESS)
}

fn default_library() -> Result<PathBuf> {
    let folders = etcetera::base_strategy::choose_native_strategy()
        .context("cannot find your data folder, so give --library")?;
    Ok(folders.data_dir().join("outflank").join("games"))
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
