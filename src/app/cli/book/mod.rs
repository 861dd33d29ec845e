//! `outflank book`: builds, extends and shows a book file.

mod work;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};

use super::console::say;
use super::input::{self, Entry, HintArguments};
use super::options::{check_destination, counting_bar};
use crate::book::{Book, Contempt, NEAR_EQUAL};
use crate::game::Game;
use crate::notation::spaced;
use crate::util::random::{fresh_seed, stream};
use work::{WorkArguments, describe};

#[derive(Args)]
#[command(after_help = "Examples:
  outflank book export my.book
  outflank book build my.book --positions 20000
  outflank book add my.book games.ggf
  outflank book show my.book --after f5d6")]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Start or extend a book along its most promising lines
    Build {
        #[command(flatten)]
        work: WorkArguments,

        /// Go on until the book holds at least this many positions
        #[arg(long, value_name = "N", help_heading = None)]
        positions: NonZeroUsize,
    },
    /// Add the positions of games to a book
    Add {
        #[command(flatten)]
        work: WorkArguments,

        /// Files of games, in any notation; none, or `-`, is stdin
        #[arg(help_heading = None)]
        games: Vec<PathBuf>,

        /// Follow each game for only this many moves
        #[arg(long, value_name = "N", help_heading = None)]
        plies: Option<u8>,

        #[command(flatten)]
        hints: HintArguments,
    },
    /// List a book's moves in a position
    Show {
        /// [default: the built-in book]
        book: Option<PathBuf>,

        /// The moves or the board to look up [default: the start]
        #[arg(long, value_name = "MOVES")]
        after: Option<Game>,
    },
    /// Let a book play against itself, and print each opening up to where the book ends
    Sample {
        /// [default: the built-in book]
        book: Option<PathBuf>,

        /// How many openings
        #[arg(long, value_name = "N", default_value_t = 10)]
        count: u64,

        /// Seed of the choices [default: random]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Write the built-in book to a new file, to extend it there
    Export {
        /// The file to write
        book: PathBuf,
    },
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    match arguments.action {
        Action::Build { work, positions } => build(&work, positions.get()),
        Action::Add { work, games, plies, hints } => {
            add(&work, input::entries(&games, hints), plies)
        }
        Action::Show { book, after } => show(&*open(book.as_deref())?, &after.unwrap_or_default()),
        Action::Sample { book, count, seed } => {
            sample(&*open(book.as_deref())?, count, seed.unwrap_or_else(fresh_seed))
        }
        Action::Export { book } => export(&book),
    }
}

/// The book in a file, or else the built-in one.
pub(super) fn open(path: Option<&Path>) -> Result<Arc<Book>> {
    let Some(path) = path else { return Ok(Book::built_in()) };
    Ok(Arc::new(Book::load(path).with_context(|| path.display().to_string())?))
}

fn build(arguments: &WorkArguments, size: usize) -> Result<ExitCode> {
    arguments.run(|builder| {
        let bar =
            counting_bar(size as u64, "positions").with_position(builder.book().size() as u64);
        bar.reset_eta();
        builder.grow(size, |reached| bar.set_position(reached as u64))
    })
}

fn add(
    arguments: &WorkArguments,
    entries: impl Iterator<Item = Entry>,
    plies: Option<u8>,
) -> Result<ExitCode> {
    // All are read first, so that a bad record is found before hours of searching.
    let games = entries.map(|entry| entry.record.map(|record| record.game));
    let games: Vec<Game> = games.collect::<Result<_, _>>()?;
    arguments.run(|builder| {
        let bar = counting_bar(games.len() as u64, "games");
        builder.add(&games, plies.map_or(usize::MAX, usize::from), |done| {
            bar.set_position(done as u64)
        })
    })
}

fn show(book: &Book, game: &Game) -> Result<ExitCode> {
    let mut output = io::stdout().lock();
    writeln!(output, "{}", describe(book))?;
    let lines = book.lines(&game.position());
    if lines.is_empty() {
        writeln!(output, "This position is not among them.")?;
    }
    for line in lines {
        writeln!(
            output,
            "{:<4} {:+6.2}  {}",
            line.first_move,
            line.score.discs(),
            spaced(&line.moves)
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn sample(book: &Book, count: u64, seed: u64) -> Result<ExitCode> {
    let (mut output, mut random) = (io::stdout().lock(), stream(seed, 0));
    for _ in 0..count {
        let mut game = Game::default();
        while let Some(line) =
            book.pick(&game.position(), Contempt::default(), NEAR_EQUAL, &mut random)
        {
            game.play(line.first_move)?;
        }
        ensure!(!game.moves().is_empty(), "the book does not hold the start position");
        writeln!(output, "{game}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn export(path: &Path) -> Result<ExitCode> {
    let name = || path.display().to_string();
    check_destination(path).with_context(name)?;
    ensure!(!path.exists(), "{}: exists; remove it, or choose another name", name());
    let mut book = Arc::unwrap_or_clone(Book::built_in());
    book.save(path).with_context(name)?;
    say(&format!("{}: {}", name(), describe(&book)))?;
    Ok(ExitCode::SUCCESS)
}
