//! `outflank selfplay`: writes games for `outflank train`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::console::{complain, say};
use super::options::{EvaluatorArguments, counting_bar, default_small_jobs, thread_count};
use super::shard;
use crate::app::learn::games_file::GamesWriter;
use crate::app::learn::selfplay::{self, BookStarts, MIN_BOOK_EMPTIES};
use crate::book::Book;
use crate::game::MAX_PLIES;
use crate::notation::selfplay::Settings;
use crate::search::ALWAYS_SOLVED_EMPTIES;
use crate::util::random::fresh_seed;
use crate::util::text::counted;

const MIN_SOLVE_FROM: i64 = ALWAYS_SOLVED_EMPTIES as i64;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  outflank selfplay --games 100000 --out round1.games --eval classic
  outflank selfplay --games 1000000 --out openings.games --depth 4 --book my.book
  outflank selfplay --games 1000000 --out part2.games --seed 7 --shard 2/4 --resume")]
pub(super) struct Arguments {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Games to play, in all shards together
    #[arg(long, value_name = "N")]
    games: u64,

    /// Go on after the last whole game in --out, if it exists
    #[arg(long)]
    resume: bool,

    /// Midgame depth in plies
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u8).range(1..=i64::from(MAX_PLIES)))]
    depth: u8,

    /// Play perfectly from this many empties, and from one more in half of the games
    #[arg(long, value_name = "EMPTIES", default_value_t = 14, value_parser = value_parser!(u8).range(MIN_SOLVE_FROM..=i64::from(MAX_PLIES)))]
    solve_from: u8,

    /// Begin three games in four at the positions of this opening book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// Seed of the random moves [default: that of the file with --resume, or else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Play only the Kth of every N games
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard)]
    shard: (u16, u16),

    /// Games at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    evaluator: EvaluatorArguments,
}

/// The shard, counted from 0, and the number of shards.
fn shard(text: &str) -> Result<(u16, u16), &'static str> {
    shard::parse::<u16>(text).map(|(part, parts)| (part - 1, parts)).ok_or(shard::EXPECTED)
}

fn load_starts(path: &Path) -> Result<BookStarts> {
    let name = || path.display().to_string();
    let boards = Book::load(path).and_then(|book| book.boards()).with_context(name)?;
    BookStarts::new(boards).with_context(|| {
        format!("{}: has no position with {MIN_BOOK_EMPTIES} empties or more", name())
    })
}

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { ref out, depth, solve_from, shard: (shard, shards), .. } = arguments;
    let evaluator = arguments.evaluator.evaluator()?;
    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    let book = arguments.book.as_deref().map(load_starts).transpose()?;
    let checksum = evaluator.checksum();
    let checksum = book.as_ref().map_or(checksum, |book| book.checksum_after(checksum));
    let settings = Settings { seed, shard, shards, depth, solve_from, checksum };
    let jobs = arguments.jobs.unwrap_or_else(default_small_jobs);

    let name = || out.display().to_string();
    let mut file = if out.exists() {
        ensure!(arguments.resume, "{}: exists; remove it, or give --resume", name());
        let (file, was_cut_short) =
            GamesWriter::resume(out, settings, arguments.seed.is_some()).with_context(name)?;
        if was_cut_short {
            complain(&format!(
                "{}: game {} was cut short; playing it again",
                name(),
                file.games + 1
            ));
        }
        file
    } else {
        GamesWriter::create(out, settings).with_context(name)?
    };

    complain(&format!("seed {}", file.settings.seed));

    let total = arguments.games.saturating_sub(shard.into()).div_ceil(shards.into());
    let bar = counting_bar(total.saturating_sub(file.games), "games");
    selfplay::fill(&mut file, total, &evaluator, book.as_ref(), jobs, || bar.inc(1))
        .with_context(name)?;
    bar.finish_and_clear();
    say(&format!("{} holds {}", name(), counted(file.games, "game")))?;
    Ok(ExitCode::SUCCESS)
}
