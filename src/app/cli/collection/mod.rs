//! `outflank explore`, `report` and `puzzles`, and what they share: reading and choosing games.

pub(super) mod explore;
mod page;
pub(super) mod puzzles;
pub(super) mod report;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;

use super::console::complain;
use super::input::{self, Entry, HintArguments};
use super::interrupt::{self, Repeated};
use super::options::{EngineArguments, default_jobs, thread_count, usage_error};
use crate::board::Side;
use crate::collection::{Collection, CollectionError, Filter, Tally};
use crate::engine::Engine;
use crate::search::Stop;
use crate::util::text::{counted, escaped};

/// How long the results so far may take after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);
/// The files of a folder that are read. Any other file must be named, since it may hold anything.
const GAME_EXTENSIONS: [&str; 4] = ["wtb", "ggf", "pgn", "sgf"];
/// Stands in a table where there is nothing to say.
const NONE: &str = "-";

// The files, and which of their games count.
#[derive(clap::Args)]
struct GameArguments {
    /// Files of games in any notation, or folders of .wtb, .ggf, .pgn and .sgf files; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Only this player's games; a part of the name is enough if it fits one player
    #[arg(long, value_name = "NAME", help_heading = "Games")]
    player: Option<String>,

    /// Only the games in which that player had this colour
    #[arg(long = "as", value_name = "black|white", requires = "player", help_heading = "Games")]
    colour: Option<Side>,

    /// Only games of this year or later
    #[arg(long, value_name = "YEAR", value_parser = value_parser!(u16).range(1000..=9999), help_heading = "Games")]
    since: Option<u16>,

    /// Only games of this year or earlier
    #[arg(long, value_name = "YEAR", value_parser = value_parser!(u16).range(1000..=9999), help_heading = "Games")]
    until: Option<u16>,

    #[command(flatten)]
    hints: HintArguments,
}

/// The games of the input.
struct Games {
    collection: Collection,
    filter: Filter,
    /// A failure if a record could not be read.
    status: ExitCode,
    /// Whether the reader had to replace invalid bytes, perhaps in a name.
    may_be_damaged: bool,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The files of games in a folder, in the order of their names.
fn files_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut files = paths.collect::<io::Result<Vec<_>>>()?;
    // macOS puts a hidden file with the same extension beside each one that it copies.
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    files.retain(|it| has_extension(it, &GAME_EXTENSIONS) && it.is_file() && !is_hidden(it));
    ensure!(!files.is_empty(), "it has no file that ends in .{}", GAME_EXTENSIONS.join(", ."));
    files.sort();
    Ok(files)
}

impl GameArguments {
    /// The arguments, with the files of each folder in its place. WTHOR's files of names are left
    /// out beside its games, whose reader finds them, so that `wthor/*` works.
    fn files(&self) -> anyhow::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.files {
            let has_games_beside = || {
                self.files
                    .iter()
                    .any(|it| it.parent() == path.parent() && has_extension(it, &["wtb"]))
            };
            if path.is_dir() {
                files.extend(files_in(path).with_context(|| path.display().to_string())?);
            } else if !(has_extension(path, &["jou", "trn"]) && has_games_beside()) {
                files.push(path.clone());
            }
        }
        Ok(files)
    }

    /// Reads every game. A bad record is named on stderr, and the rest go on.
    fn read(&self) -> anyhow::Result<Games> {
        let GameArguments { since, until, colour: side, .. } = *self;
        if since.zip(until).is_some_and(|(first, last)| first > last) {
            return Err(usage_error("--since is later than --until"));
        }
        let (mut collection, mut status) = (Collection::default(), ExitCode::SUCCESS);
        let (mut positions, mut may_be_damaged) = (0, false);
        for Entry { file, record, .. } in input::entries(&self.files()?, self.hints) {
            let added = record.map_err(|error| error.to_string()).and_then(|record| {
                positions += usize::from(record.game.moves().is_empty());
                may_be_damaged |= record.may_be_damaged;
                collection.add(&record).map_err(|why| {
                    let place = record.place.map(|place| format!("{place}: ")).unwrap_or_default();
                    format!("{file}: {place}{why}")
                })
            });
            if let Err(message) = added {
                complain(&message);
                status = ExitCode::FAILURE;
            }
        }
        let advice = "the input holds only positions; save a review with --format jsonl, not tsv";
        ensure!(positions == 0 || !collection.is_empty(), advice);
        if positions > 0 {
            complain(&format!("warning: left out {} without moves", counted(positions, "record")));
        }
        ensure!(!collection.is_empty(), "the input holds no game");
        if let Some(undated @ 1..) = since.or(until).map(|_| collection.undated()) {
            complain(&format!("warning: left out {} without a year", counted(undated, "game")));
        }
        Ok(Games {
            collection,
            filter: Filter { player: self.player.clone(), side, since, until },
            status,
            may_be_damaged,
        })
    }
}

impl Games {
    /// The exit code, once the work has ended or was stopped.
    fn exit_code(&self, stop: &Stop) -> ExitCode {
        if stop.is_raised() { interrupt::exit_code() } else { self.status }
    }
}

/// A name that fits no one player is wrong usage.
fn refusal(error: CollectionError) -> anyhow::Error {
    match error {
        CollectionError::Player(unknown) => usage_error(format!("--player: {unknown}")),
        other => other.into(),
    }
}

// The engines that work on several games at once.
#[derive(clap::Args)]
struct JobArguments {
    /// Games at once [default: one for each core, or 1 with --threads]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    engine: EngineArguments,
}

impl JobArguments {
    /// The engines, and the flag by which Ctrl-C stops them.
    fn start(&self) -> anyhow::Result<(Vec<Engine>, Stop)> {
        let options = self.engine.options(NonZeroUsize::MIN)?;
        let jobs = self.jobs.or(self.engine.threads.map(|_| NonZeroUsize::MIN));
        let jobs = jobs.unwrap_or_else(|| default_jobs(options.hash_megabytes));
        let engines = Engine::several(&options, jobs)?;
        Ok((engines, interrupt::stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)?))
    }
}

/// Writes results to stdout. A file keeps a name as it is, but on a terminal that could be a command.
fn print(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    match output.is_terminal() && text.contains(|it: char| it.is_control() && !"\n\t".contains(it))
    {
        true => text.lines().try_for_each(|line| writeln!(output, "{}", escaped(line))),
        false => output.write_all(text.as_bytes()),
    }
}

/// The games, wins, draws, losses and share of the points, as cells.
fn tally_cells(tally: &Tally) -> [String; 5] {
    let Tally { games, wins, draws, losses, .. } = tally;
    [games.to_string(), wins.to_string(), draws.to_string(), losses.to_string(), percent(tally)]
}

fn percent(tally: &Tally) -> String {
    tally.share().map_or(NONE.to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

/// As in `3 wins, 1 draw, 2 losses`.
fn in_words(tally: &Tally) -> String {
    let Tally { wins, draws, losses, unfinished, .. } = *tally;
    let results = [(wins, "win"), (draws, "draw"), (losses, "loss")].map(|it| counted(it.0, it.1));
    let others = (unfinished > 0).then(|| format!(", {unfinished} unfinished"));
    results.join(", ") + &others.unwrap_or_default()
}
