//! `outflank book`: builds, extends, merges and shows book files.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, Subcommand, value_parser};

use super::console::{complain, say};
use super::input::{self, HintArguments};
use super::interrupt::{self, Repeated, stop_on_ctrl_c};
use super::options::{
    EngineArguments, check_destination, counting_bar, default_jobs, thread_count,
};
use super::shard;
use crate::board::Position;
use crate::book::{
    Book, BuildError, Builder, Census, Contempt, EXTENDING_PLY_COST, Effort, Growth, Searchers,
    Shard, margin_in,
};
use crate::engine::Engine;
use crate::eval::{DISC, MAX_SCORE, Score};
use crate::game::{Game, MAX_PLIES};
use crate::notation::{ReadError, Reader, Warning, spaced};
use crate::util::random::{fresh_seed, stream};
use crate::util::storage::write_atomically;
use crate::util::text::counted;

/// The searches of a new book.
const DEFAULT_EFFORT: Effort = Effort::Depth(16);
/// After Ctrl-C, the time to finish saving.
const GRACE: Duration = Duration::from_secs(30);

#[derive(Args)]
#[command(after_help = "Examples:
  outflank book export my.book
  outflank book build my.book --positions 150000
  outflank book build my.book --positions 155000 --after f5d6c3d3c4 --ply-cost 0.02
  outflank book add my.book games.ggf
  outflank book deepen my.book --nodes 2000000 --positions 1000
  outflank book build part1.book --positions 40000 --shard 1/2
  outflank book merge my.book part1.book part2.book
  outflank book rescore new.book --from my.book --weights new.weights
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

        /// Go on until the book holds at least this many positions, in all shards together
        #[arg(long, value_name = "N", help_heading = None)]
        positions: NonZeroUsize,

        /// Add these moves or this board, and grow only the lines that follow [default: the start]
        #[arg(long, value_name = "MOVES", value_parser = parse_game, help_heading = None)]
        #[arg(conflicts_with = "shard")]
        after: Option<(Game, Vec<Warning>)>,

        #[arg(long, value_name = "DISCS", value_parser = parse_ply_cost, help_heading = None)]
        #[arg(help = format!(
            "What a line pays for each move: more widens the book, less lengthens its best lines \
             [default: {}]",
            Score::from_hundredths(EXTENDING_PLY_COST.into()).discs()
        ))]
        ply_cost: Option<u16>,

        /// Grow only the Kth of N parts, in a copy of the book; `book merge` joins the copies
        #[arg(long, value_name = "K/N", value_parser = parse_shard, help_heading = None)]
        shard: Option<Shard>,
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
    /// Search a book's positions more deeply: first those near the best lines, and those in doubt
    #[command(mut_arg("depth", |depth| depth.help("The depth to search them to")))]
    #[command(mut_arg("nodes", |nodes| nodes.help("The nodes for each of their scored moves, rounded up to a power of two")))]
    #[command(group(ArgGroup::new("effort").args(["depth", "nodes"]).required(true)))]
    #[command(mut_arg("book", |book| book.help("The book file")))]
    Deepen {
        #[command(flatten)]
        work: WorkArguments,

        /// Go on until this many positions have had such a search, in all shards together [default: all]
        #[arg(long, value_name = "N", help_heading = None)]
        positions: Option<NonZeroUsize>,

        /// Deepen only the Kth of N parts, in a copy of the book; `book merge` joins the copies
        #[arg(long, value_name = "K/N", value_parser = parse_shard, help_heading = None)]
        shard: Option<Shard>,
    },
    /// Add other books to a book, keeping the better search of each position
    Merge {
        #[command(flatten)]
        work: WorkArguments,

        /// Books from the same evaluator
        #[arg(required = true, help_heading = None)]
        others: Vec<PathBuf>,
    },
    /// Search the positions of another book anew, to carry it over to another evaluator
    #[command(mut_arg("depth", |depth| depth.help("Depth of every search [default: the limit that each position had]")))]
    Rescore {
        #[command(flatten)]
        work: WorkArguments,

        /// The book to take the positions from, which is left as it is
        #[arg(long, value_name = "OLD", help_heading = None)]
        from: PathBuf,
    },
    /// List a book's moves in a position
    Show {
        /// [default: the built-in book]
        book: Option<PathBuf>,

        /// The moves or the board to look up [default: the start]
        #[arg(long, value_name = "MOVES", value_parser = parse_game)]
        after: Option<(Game, Vec<Warning>)>,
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

// The options of every action that changes a book.
#[derive(Args)]
struct WorkArguments {
    /// The book file, which is made if it does not exist
    book: PathBuf,

    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_PLIES)))]
    #[arg(help = format!("Depth of new positions from now on [default: the book's, or {}]", DEFAULT_EFFORT.depth()))]
    depth: Option<u8>,

    /// In place of a depth, the nodes for each scored move, rounded up to a power of two. This
    /// gives better scores in the same time
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Effort::MAX_NODES))]
    #[arg(conflicts_with = "depth")]
    nodes: Option<u64>,

    /// Positions at once [default: all cores, or 1 with --threads]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    engine: EngineArguments,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let (part, count) = shard::parse::<u16>(text).ok_or(shard::EXPECTED)?;
    Ok(Shard { index: part - 1, count })
}

/// In hundredths of a disc.
fn parse_ply_cost(text: &str) -> Result<u16, &'static str> {
    let hundredths = text.parse().map(|discs: f32| (discs * DISC as f32).round()).ok();
    let hundredths = hundredths.filter(|it| (0.0..=MAX_SCORE as f32).contains(it));
    hundredths.map(|it| it as u16).ok_or("expected a number of discs from 0 to 64")
}

/// The game, and what had to be assumed in reading it.
fn parse_game(text: &str) -> Result<(Game, Vec<Warning>), ReadError> {
    let mut reader = Reader::of_text(text);
    reader.by_ref().for_each(drop);
    Ok((text.parse()?, reader.take_warnings()))
}

fn warned_of((game, warnings): (Game, Vec<Warning>)) -> Game {
    warnings.iter().for_each(|warning| input::warn("--after", warning));
    game
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    match arguments.action {
        Action::Build { work, positions, after, ply_cost, shard } => {
            let line = after.map(warned_of);
            let root = line.as_ref().map_or(Position::START, Game::position);
            ensure!(!root.is_over(), "--after: the game is over, so no line follows");
            let growth = Growth { root, ply_cost: ply_cost.unwrap_or(EXTENDING_PLY_COST) };
            work.search(work.open_or_begin(DEFAULT_EFFORT)?, work.effort(), |builder| {
                if let Some(line) = line {
                    builder.add(&[line], usize::MAX, |_| {})?;
                }
                builder.grow(positions.get(), growth, shard, progress(positions.get(), "positions"))
            })
        }
        Action::Add { work, games, plies, hints } => {
            // All are read first, so that a bad record is found before hours of searching.
            let games = input::entries(&games, hints).map(|entry| entry.record.map(|it| it.game));
            let games: Vec<Game> = games.collect::<Result<_, _>>()?;
            let plies = plies.map_or(usize::MAX, usize::from);
            work.search(work.open_or_begin(DEFAULT_EFFORT)?, work.effort(), |builder| {
                builder.add(&games, plies, progress(games.len(), "games"))
            })
        }
        Action::Deepen { work, positions, shard } => {
            let (book, effort) =
                (load(&work.book)?, work.effort().context("give --depth or --nodes")?);
            let count = positions.map_or(usize::MAX, NonZeroUsize::get);
            let total = count.min(book.size());
            work.search(book, None, |builder| {
                builder.deepen(effort, count, shard, progress(total, "positions"))
            })
        }
        Action::Merge { work, others } => {
            let book = work.open_or_begin(load(&others[0])?.effort())?;
            work.change(book, work.effort(), |builder| {
                for other in &others {
                    builder.merge(&load(other)?).with_context(|| name(other))?;
                }
                builder.save().with_context(|| name(&work.book))
            })
        }
        Action::Rescore { work, from } => {
            let old = load(&from)?;
            work.search(work.open_or_begin(old.effort())?, work.effort(), |builder| {
                builder.rescore(&old, work.effort(), progress(old.size(), "positions"))
            })
        }
        Action::Show { book, after } => {
            let game = after.map(warned_of).unwrap_or_default();
            show(&*open(book.as_deref())?, &game)
        }
        Action::Sample { book, count, seed } => {
            sample(&*open(book.as_deref())?, count, seed.unwrap_or_else(fresh_seed))
        }
        Action::Export { book } => export(&book),
    }
}

/// The book in a file, or else the built-in one.
pub(super) fn open(path: Option<&Path>) -> Result<Arc<Book>> {
    path.map_or_else(|| Ok(Book::built_in()), |path| load(path).map(Arc::new))
}

fn load(path: &Path) -> Result<Book> {
    Book::load(path).with_context(|| name(path))
}

/// Whether a new book may be made there. An empty file counts, since a container can only be given
/// a file that exists.
fn is_vacant(path: &Path) -> bool {
    path.metadata().ok().is_none_or(|file| file.is_file() && file.len() == 0)
}

fn name(path: &Path) -> String {
    path.display().to_string()
}

/// A progress bar whose estimate of the time left does not count what earlier runs have done.
fn progress(total: usize, unit: &'static str) -> impl FnMut(usize) {
    let bar = counting_bar(total as u64, unit);
    move |done| {
        let is_first = bar.position() == 0;
        bar.set_position(done as u64);
        if is_first {
            bar.reset_eta();
        }
    }
}

impl WorkArguments {
    fn effort(&self) -> Option<Effort> {
        self.depth.map(Effort::Depth).or(self.nodes.map(Effort::of_nodes))
    }

    /// The book in the file, or an empty one for searches of this effort.
    fn open_or_begin(&self, effort: Effort) -> Result<Book> {
        check_destination(&self.book).with_context(|| name(&self.book))?;
        if is_vacant(&self.book) { Ok(Book::new(effort)) } else { load(&self.book) }
    }

    /// Like [`WorkArguments::change`], for work whose errors are all about this book.
    fn search(
        &self,
        book: Book,
        effort: Option<Effort>,
        work: impl FnOnce(&mut Builder) -> Result<(), BuildError>,
    ) -> Result<ExitCode> {
        self.change(book, effort, |builder| work(builder).with_context(|| name(&self.book)))
    }

    /// Lets `work` change the book until Ctrl-C, and says what it then holds.
    fn change(
        &self,
        book: Book,
        effort: Option<Effort>,
        work: impl FnOnce(&mut Builder) -> Result<()>,
    ) -> Result<ExitCode> {
        let WorkArguments { book: path, jobs, engine, .. } = self;
        let jobs = jobs
            .or(engine.threads.and(Some(NonZeroUsize::MIN)))
            .unwrap_or_else(|| default_jobs(engine.hash as usize));
        let mut engines = Engine::several(&engine.options(NonZeroUsize::MIN)?, jobs)?;
        let stop = stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)?;
        let searchers = Searchers { engines: &mut engines, stop: &stop, is_repeatable: true };
        let mut builder =
            Builder::new(book, effort, path, searchers).with_context(|| name(path))?;
        work(&mut builder)?;

        let said = say(&format!("{}: {}", name(path), describe(&builder.into_book())));
        if stop.is_raised() {
            complain("interrupted; the same command goes on from here");
            return Ok(interrupt::exit_code());
        }
        said?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The size of a book, and how well its positions were searched.
fn describe(book: &Book) -> String {
    let (size, Census { by_effort, proven }) = (counted(book.size(), "position"), book.census());
    if by_effort.keys().all(|&effort| effort == book.effort()) {
        return format!("{size}, searched {}", book.effort());
    }
    let parts = by_effort.iter().map(|(effort, count)| format!("{count} searched {effort}"));
    let parts = parts.chain((proven > 0).then(|| format!("{proven} proven")));
    format!("{size}, {}", Vec::from_iter(parts).join(", "))
}

fn show(book: &Book, game: &Game) -> Result<ExitCode> {
    let mut output = io::stdout().lock();
    writeln!(output, "{}", describe(book))?;
    let lines = book.lines(&game.position());
    if lines.is_empty() {
        writeln!(output, "This position is not among them.")?;
    }
    for line in lines {
        let (score, moves) = (line.score.discs(), spaced(&line.moves));
        writeln!(output, "{:<4} {score:+6.2}  {moves}", line.first_move)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn sample(book: &Book, count: u64, seed: u64) -> Result<ExitCode> {
    let (mut output, mut random) = (io::stdout().lock(), stream(seed, 0));
    for _ in 0..count {
        let mut game = Game::default();
        while let Some(line) = book.pick(
            &game.position(),
            Contempt::default(),
            margin_in(&game.position()),
            &mut random,
        ) {
            game.play(line.first_move)?;
        }
        ensure!(!game.moves().is_empty(), "the book does not hold the start position");
        writeln!(output, "{game}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn export(path: &Path) -> Result<ExitCode> {
    check_destination(path).with_context(|| name(path))?;
    ensure!(is_vacant(path), "{}: exists; remove it, or choose another name", name(path));
    let book = Book::built_in();
    write_atomically(path, book.bytes()).with_context(|| name(path))?;
    say(&format!("{}: {}", name(path), describe(&book)))?;
    Ok(ExitCode::SUCCESS)
}
