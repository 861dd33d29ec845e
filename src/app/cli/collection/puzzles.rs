//! `outflank puzzles`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::ValueEnum;

use super::{GameArguments, JobArguments, page, print, refusal};
use crate::app::cli::cells;
use crate::app::cli::console::complain;
use crate::app::cli::options::{check_output, counting_bar};
use crate::app::cli::page::PageKind;
use crate::collection::puzzles::effect;
use crate::collection::{Puzzle, PuzzleSettings, Summary};
use crate::notation::{Format, Record, board_string, grid, spaced};
use crate::util::storage::{is_same_file, write_atomically};
use crate::util::text::{counted, html_text, printable};

const SHEET: PageKind =
    PageKind { name: "puzzle", generator: "outflank-puzzles ", others: "also the input, or --out" };

#[derive(clap::Args)]
#[command(
    after_help = "A puzzle is a position of the games in which just one move wins, or just one saves the draw, and the player missed it. Every score is proven. The easiest puzzle comes first.

Examples:
  outflank puzzles WTH_2025.wtb --count 12 --html sheet.html
  outflank puzzles games.pgn --player \"ann lee\" --empties 6-10 --out ann.sgf
  outflank puzzles games.pgn --format obf"
)]
pub(in crate::app::cli) struct Arguments {
    /// The empty squares of a puzzle: a number or a range, up to 24
    #[arg(long, value_name = "MIN-MAX", default_value = "8-16", value_parser = empties)]
    empties: RangeInclusive<u32>,

    /// Stop once this many are found [default: go through all the games]
    #[arg(long, value_name = "N")]
    count: Option<NonZeroUsize>,

    /// Take the games in a random order, so that each seed gives other puzzles within --count
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The form of the puzzles [default: by the extension of --out, or else text]
    #[arg(long, alias = "to", value_enum, ignore_case = true)]
    format: Option<Form>,

    /// Write them to this file in place of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Replace the file of --out if it exists
    #[arg(long, requires = "out")]
    overwrite: bool,

    /// Also write a sheet to print, with the answers on pages of their own
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    games: GameArguments,

    #[command(flatten)]
    jobs: JobArguments,
}

#[derive(ValueEnum, Clone, Copy)]
enum Form {
    /// Diagrams, and then the answers
    Text,
    /// Tab-separated values with a header
    Tsv,
    /// One JSON object a line
    Jsonl,
    /// Each position with the exact score of every move
    Obf,
    /// Each position with its solution, and the game's move as a variation
    Sgf,
}

fn empties(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let range = low.trim().parse().ok().zip(high.trim().parse().ok()).map(|(low, high)| low..=high);
    let max = Puzzle::MAX_EMPTIES;
    range
        .filter(|range| !range.is_empty() && (2..=max).contains(range.end()))
        .ok_or_else(|| format!("expected a number or a range such as 8-16, from 2 to {max}"))
}

pub(in crate::app::cli) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { out, html, .. } = &arguments;
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let mut taken = arguments.games.files()?;
    taken.push("/dev/stdin".into());
    if let Some(path) = out {
        let is_read = path.is_file() && taken.iter().any(|input| is_same_file(input, path));
        ensure!(!is_read, "{}: is also the input", path.display());
        check_output(path, arguments.overwrite)?;
        taken.push(path.clone());
    }
    if let Some(path) = html {
        SHEET.check_destination(path, &taken).with_context(|| cannot_write(path))?;
    }

    let games = arguments.games.read()?;
    let count = arguments.count.map(NonZeroUsize::get);
    let settings =
        PuzzleSettings { empties: arguments.empties.clone(), count, seed: arguments.seed };
    let (mut engines, stop) = arguments.jobs.start()?;
    let bar = counting_bar(0, if count.is_some() { "puzzles" } else { "games" });
    let progress = |done, total, found| {
        let (length, position) = count.map_or((total, done), |count| (count, found));
        bar.set_length(length as u64);
        bar.set_position(position as u64);
    };
    let found = games.collection.puzzles(&games.filter, &settings, &mut engines, &stop, progress);
    drop(bar);
    let puzzles = found.map_err(refusal)?;
    if puzzles.is_empty() {
        let unwritten =
            if out.is_some() || html.is_some() { ", so no file is written" } else { "" };
        complain(&format!("found no puzzle{unwritten}"));
        return Ok(games.exit_code(&stop));
    } else if count.is_some_and(|count| puzzles.len() < count) {
        complain(&format!("warning: found only {}", counted(puzzles.len(), "puzzle")));
    }

    if let Some(path) = html {
        write_atomically(path, sheet(&puzzles).as_bytes()).with_context(|| cannot_write(path))?;
    }
    let by_extension = || Form::from_str(out.as_ref()?.extension()?.to_str()?, true).ok();
    let form = arguments.format.or_else(by_extension).unwrap_or(Form::Text);
    let may_be_damaged = games.may_be_damaged && matches!(form, Form::Sgf);
    let text =
        Record { may_be_damaged, ..Record::default() }.unless_damaged(written(&puzzles, form))?;
    match out {
        Some(path) => {
            write_atomically(path, text.as_bytes()).with_context(|| cannot_write(path))?
        }
        None => print(&text)?,
    }
    Ok(games.exit_code(&stop))
}

fn written(puzzles: &[Puzzle], form: Form) -> String {
    let (all, numbered) = (puzzles.iter(), puzzles.iter().zip(1..));
    let lines: Vec<String> = match form {
        Form::Jsonl => all.map(cells::json).collect(),
        Form::Obf => all.map(|it| Format::Obf.write(&it.problem())).collect(),
        Form::Sgf => all.map(|it| Format::Sgf.write(&it.record())).collect(),
        Form::Tsv => [COLUMNS.join("\t")].into_iter().chain(all.map(tsv_row)).collect(),
        Form::Text => {
            let question = |(puzzle, number): (&Puzzle, usize)| {
                format!("{number}. {}\n{}\n", puzzle.task(), grid(&puzzle.position))
            };
            let answer = |(puzzle, number): (&Puzzle, usize)| {
                let [answer, line, game] = explanation(puzzle);
                format!("{number}. {answer}: {line}\n   {}", printable(&game))
            };
            let questions = numbered.clone().map(question);
            questions.chain(["Answers".to_owned()]).chain(numbered.map(answer)).collect()
        }
    };
    lines.join("\n") + "\n"
}

const COLUMNS: [&str; 14] = [
    "board",
    "side",
    "move",
    "score",
    "certainty",
    "pv",
    "empties",
    "difficulty",
    "played",
    "played_score",
    "black",
    "white",
    "event",
    "date",
];

fn tsv_row(puzzle @ Puzzle { position, played, .. }: &Puzzle) -> String {
    let Summary { black, white, event, date, .. } = &puzzle.game;
    let own = [
        board_string(position),
        position.side_to_move().to_string(),
        puzzle.answer().first_move.to_string(),
        cells::number(puzzle.answer().score),
        puzzle.answer().certainty.to_string(),
        spaced(&puzzle.solution),
        position.empties().to_string(),
        cells::number(puzzle.difficulty),
        played.first_move.to_string(),
        cells::number(played.score),
    ];
    let names =
        [black, white, event, date].map(|it| cells::text(it.as_deref().unwrap_or_default()));
    [&own[..], &names].concat().join("\t")
}

/// The right move, the solution, and what happened in the game.
fn explanation(puzzle @ Puzzle { played, game, .. }: &Puzzle) -> [String; 3] {
    let caption = Some(game.caption()).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    let (turn, caption) = (played.first_move, caption.unwrap_or_default());
    [
        format!("{} {}", puzzle.answer().first_move, effect(puzzle.answer().score)),
        spaced(&puzzle.solution),
        format!("The game had {turn}, which {}{caption}.", effect(played.score)),
    ]
}

fn sheet(puzzles: &[Puzzle]) -> String {
    let question = |(puzzle, number): (&Puzzle, usize)| {
        let side = puzzle.position.side_to_move();
        format!(
            "<figure><figcaption><b>{number}</b> {} {}</figcaption>{}</figure>\n",
            page::disc(side),
            puzzle.task(),
            page::diagram(&puzzle.position, &[])
        )
    };
    let answer = |puzzle| {
        let [answer, line, game] = explanation(puzzle);
        format!(
            "<li><b>{answer}:</b> {line}<br><small><bdi>{}</bdi></small></li>\n",
            html_text(&game)
        )
    };
    let body = format!(
        "<h1>Othello puzzles</h1>\n\
         <p>In each position, just one move reaches the goal. Find it, and play on to the end. The easiest come first.</p>\n\
         <div class=\"diagrams sheet\">\n{}</div>\n\
         <section class=\"answers\">\n<h2>Answers</h2>\n<ol>\n{}</ol>\n</section>",
        String::from_iter(puzzles.iter().zip(1..).map(question)),
        String::from_iter(puzzles.iter().map(answer)),
    );
    page::document(&SHEET, "Othello puzzles", &body)
}
