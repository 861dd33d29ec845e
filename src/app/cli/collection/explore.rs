//! `outflank explore`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use super::{GameArguments, NONE, in_words, refusal, tally_cells};
use crate::app::cli::cells::{self, aligned};
use crate::app::cli::options::{EngineArguments, LimitArguments, OutputFormat};
use crate::app::cli::player::{BookArguments, UnusedSeed};
use crate::collection::{Continuation, Exploration, Sighting, Summary, Tally};
use crate::engine::Engine;
use crate::game::Game;
use crate::notation::{ReadError, colour, spaced};
use crate::search::{Limits, Stop};
use crate::util::text::{counted, printable};

/// The default search fits in a table of this size. Clearing the memory of a larger one would take
/// longer than the search.
const SMALL_TABLE_MEGABYTES: usize = 4;

#[derive(clap::Args)]
#[command(after_help = format!(
    "Mirror images and other orders of the moves count as the same position. Wins and losses are those of the side to move. With no limit, the scores are from the opening book or from a search to depth {}.

Examples:
  outflank explore wthor --after f5d6c3
  outflank explore games.pgn --player \"ann lee\" --as white --since 2020
  outflank explore games.pgn --after f5d6c3d3c4 --games",
    Exploration::DEFAULT_DEPTH
))]
pub(in crate::app::cli) struct Arguments {
    /// The position, as the moves that lead to it or as a board [default: the start]
    #[arg(long, value_name = "MOVES", value_parser = line)]
    after: Option<Game>,

    /// List the games that reached it, in place of the moves
    #[arg(long = "games")]
    lists_games: bool,

    /// The form of the results
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,

    #[command(flatten)]
    games: GameArguments,

    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    engine: EngineArguments,

    #[command(flatten)]
    book: BookArguments,

    #[command(flatten)]
    _seed: UnusedSeed,
}

/// A script that walks the tree begins with no moves.
fn line(text: &str) -> Result<Game, ReadError> {
    if text.trim().is_empty() { Ok(Game::default()) } else { text.parse() }
}

pub(in crate::app::cli) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let games = arguments.games.read()?;
    let line = arguments.after.unwrap_or_default();
    let mut found = games.collection.explore(&line, &games.filter).map_err(refusal)?;
    if !arguments.lists_games && !found.moves.is_empty() {
        let given = arguments.limits.limits();
        let book = arguments.book.open_to_analyse(given.is_some(), &arguments.engine.evaluator)?;
        let limits = given.unwrap_or(Limits::depth(Exploration::DEFAULT_DEPTH));
        let mut options = arguments.engine.options(NonZeroUsize::MIN)?;
        if given.is_none() {
            options.hash_megabytes = options.hash_megabytes.min(SMALL_TABLE_MEGABYTES);
        }
        let mut engine = Engine::new(options)?;
        found.score(&mut engine, &limits, book.as_deref(), &Stop::default());
    }
    let mut output = BufWriter::new(io::stdout().lock());
    let mut write = |line: String| writeln!(output, "{line}");
    match (arguments.format, arguments.lists_games) {
        (OutputFormat::Jsonl, false) => found.moves.iter().map(cells::json).try_for_each(write)?,
        (OutputFormat::Jsonl, true) => found.games().try_for_each(|it| write(cells::json(&it)))?,
        (OutputFormat::Tsv, false) => {
            write(MOVE_COLUMNS.join("\t"))?;
            found.moves.iter().map(move_row).try_for_each(write)?;
        }
        (OutputFormat::Tsv, true) => {
            write(GAME_COLUMNS.join("\t"))?;
            found.games().map(game_row).try_for_each(write)?;
        }
        (OutputFormat::Text, lists_games) => {
            write(heading(&found))?;
            let table = if lists_games { table_of_games(&found) } else { table_of_moves(&found) };
            if table.len() > 1 {
                write(String::new())?;
                table.iter().try_for_each(|line| write(line.trim_end().to_owned()))?;
            }
        }
    }
    output.flush()?;
    Ok(games.status)
}

const MOVE_COLUMNS: [&str; 11] = [
    "move",
    "games",
    "wins",
    "draws",
    "losses",
    "unfinished",
    "score",
    "exact",
    "certainty",
    "opening",
    "same",
];
const GAME_COLUMNS: [&str; 8] =
    ["move", "black", "white", "event", "date", "result", "opening", "moves"];

fn move_row(Continuation { turn, same, tally, opening, line }: &Continuation) -> String {
    let Tally { games, wins, draws, losses, unfinished } = tally;
    let scored = line.as_ref().map_or("\t\t".to_owned(), |line| {
        format!("{}\t{}\t{}", cells::number(line.score), line.is_exact(), line.certainty)
    });
    let (opening, same) = (opening.unwrap_or_default(), spaced(same));
    format!("{turn}\t{games}\t{wins}\t{draws}\t{losses}\t{unfinished}\t{scored}\t{opening}\t{same}")
}

fn game_row(Sighting { turn, game }: Sighting) -> String {
    let Summary { black, white, event, date, result, opening, moves, .. } = game;
    let (turn, opening) = (turn.map(|it| it.to_string()), opening.map(str::to_owned));
    let texts = [turn, black, white, event, date, result, opening, Some(moves)];
    texts.map(|text| cells::text(&text.unwrap_or_default())).join("\t")
}

fn heading(
    Exploration { position, opening, player, tally, moves, .. }: &Exploration<'_>,
) -> String {
    let of_player = player.map(|name| format!(" of {}", printable(name))).unwrap_or_default();
    let named = opening.map(|name| format!(" ({name})")).unwrap_or_default();
    if tally.games == 0 {
        return format!("No game{of_player} reached this position{named}.");
    }
    let (games, side) = (counted(tally.games, "game"), colour(position.side_to_move()));
    let ended = match tally.games - moves.iter().map(|it| it.tally.games).sum::<u32>() {
        0 => String::new(),
        count => format!("\n{} went no further.", counted(count, "game")),
    };
    let whose = if position.is_over() { "For" } else { "To move is" };
    let results = in_words(tally);
    format!("{games}{of_player} reached this position{named}.\n{whose} {side}: {results}.{ended}")
}

fn table_of_moves(found: &Exploration<'_>) -> Vec<String> {
    let header =
        ["move", "games", "wins", "draws", "losses", "points", "score", "certainty", "opening"];
    let row = |Continuation { turn, same, tally, opening, line }: &Continuation| {
        let twins = if same.is_empty() { String::new() } else { format!(" (= {})", spaced(same)) };
        let scored = line.as_ref().map(|it| [it.score.to_string(), it.certainty.to_string()]);
        let mut cells = vec![format!("{turn}{twins}")];
        cells.extend(tally_cells(tally));
        cells.extend(scored.unwrap_or([NONE; 2].map(String::from)));
        // The heading has the name that holds so far.
        cells.push(opening.filter(|_| *opening != found.opening).unwrap_or_default().to_owned());
        cells
    };
    let rows = [header.map(String::from).to_vec()].into_iter().chain(found.moves.iter().map(row));
    aligned(&Vec::from_iter(rows), &[0, 7, 8])
}

fn table_of_games(found: &Exploration<'_>) -> Vec<String> {
    let header = ["move", "black", "white", "result", "date", "event"].map(String::from).to_vec();
    let row = |Sighting { turn, game: Summary { black, white, result, date, event, .. } }| {
        let texts = [turn.map(|it| it.to_string()), black, white, result, date, event];
        texts.map(|text| printable(text.as_deref().unwrap_or(NONE))).to_vec()
    };
    aligned(&Vec::from_iter([header].into_iter().chain(found.games().map(row))), &[0, 1, 2, 4, 5])
}
