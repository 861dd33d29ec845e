//! `outflank report`. Its text and its page are drawn from the same tables and figures.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{ValueEnum, value_parser};

use super::{
    GameArguments, JobArguments, NONE, in_words, page, percent, print, refusal, tally_cells,
};
use crate::app::cli::cells::{self, aligned};
use crate::app::cli::options::{LimitArguments, counting_bar};
use crate::app::cli::page::PageKind;
use crate::app::cli::player::{BookArguments, UnusedSeed};
use crate::board::Side;
use crate::collection::{Group, Habit, Mistake, Phase, Report, Tally, ThrownWin};
use crate::notation::{colour, grid};
use crate::review::Settings;
use crate::search::Stop;
use crate::util::storage::write_atomically;
use crate::util::text::{counted, html_text, printable};

const PAGE: PageKind =
    PageKind { name: "report", generator: "outflank-report ", others: "one of the files to read" };
/// The text and the page draw this many positions of each kind. The JSON has them all.
const MAX_FIGURES: usize = 12;

#[derive(clap::Args)]
#[command(
    after_help = "The files may hold games, the JSON lines of `outflank review`, or both. A game that has a saved review is not searched again. The player's other games are reviewed now, which takes about a second each.

Examples:
  outflank report games.pgn --player \"ann lee\" --html ann.html
  outflank report reviews.jsonl --player lee --since 2024 --format jsonl
  outflank report WTH_2025.wtb --player takanashi --no-review"
)]
pub(in crate::app::cli) struct Arguments {
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Form,

    /// Also write it as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Search nothing: a game without a saved review counts for the results only
    #[arg(long)]
    no_review: bool,

    /// In a game that is reviewed now, solve every move from this many empty squares on
    #[arg(long, value_name = "EMPTIES", default_value_t = Settings::DEFAULT_SOLVE_FROM, value_parser = value_parser!(u32).range(0..=64))]
    solve_from: u32,

    #[command(flatten)]
    games: GameArguments,

    #[command(flatten)]
    jobs: JobArguments,

    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    book: BookArguments,

    #[command(flatten)]
    _seed: UnusedSeed,
}

#[derive(ValueEnum, Clone, Copy, Default)]
enum Form {
    /// For people
    #[default]
    Text,
    /// One JSON object on one line
    Jsonl,
}

pub(in crate::app::cli) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let cannot_write = |path: &PathBuf| format!("cannot write {}", path.display());
    if let Some(path) = &arguments.html {
        PAGE.check_destination(path, &arguments.games.files()?)
            .with_context(|| cannot_write(path))?;
    }
    let mut games = arguments.games.read()?;
    // A blank name fits nobody, so the players are listed before any search.
    games.filter.player.get_or_insert_default();
    let (collection, filter, mut stop) = (&mut games.collection, &games.filter, Stop::default());
    let unreviewed = collection.unreviewed(filter).map_err(refusal)?.len();
    if unreviewed > 0 && !arguments.no_review {
        let given = arguments.limits.limits();
        let book =
            arguments.book.open_to_analyse(given.is_some(), &arguments.jobs.engine.evaluator)?;
        let limits = given.unwrap_or(Settings::default().limits);
        let settings = Settings { limits, solve_from: arguments.solve_from };
        let mut engines;
        (engines, stop) = arguments.jobs.start()?;
        let bar = counting_bar(unreviewed as u64, "games reviewed");
        let progress = |done, _| bar.set_position(done as u64);
        collection.review(filter, &settings, book.as_deref(), &mut engines, &stop, progress)?;
    }
    let report = collection.report(filter).map_err(refusal)?;
    if let Some(path) = &arguments.html {
        write_atomically(path, html(&report).as_bytes()).with_context(|| cannot_write(path))?;
    }
    print(&match arguments.format {
        Form::Text => text(&report),
        Form::Jsonl => cells::json(&report) + "\n",
    })?;
    Ok(games.exit_code(&stop))
}

/// Rows of cells under a header. The first column names the row, and the others hold numbers.
struct Table {
    header: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    cells: Vec<String>,
    /// The parts of a bar that the page draws beside it: a class, and a share of the full length.
    bar: Vec<(&'static str, f64)>,
}

fn results<'a>(
    subject: &str,
    groups: impl Iterator<Item = &'a Group>,
    has_losses: bool,
    name: impl Fn(&Group) -> String,
) -> Table {
    let mut header =
        [subject, "Games", "Wins", "Draws", "Losses", "Points"].map(String::from).to_vec();
    header.extend(has_losses.then(|| "Discs lost".to_owned()));
    let row = |group: &Group| {
        let mut cells = vec![name(group)];
        cells.extend(tally_cells(&group.tally));
        cells.extend(has_losses.then(|| group.loss.map_or(NONE.into(), |it| format!("{it:.1}"))));
        let Tally { games, wins, draws, losses, .. } = group.tally;
        let parts = [("wins", wins), ("draws", draws), ("losses", losses)];
        Row {
            cells,
            bar: parts.map(|(class, count)| (class, f64::from(count) / f64::from(games))).into(),
        }
    };
    Table { header, rows: groups.map(row).collect() }
}

fn phases(phases: &[Phase]) -> Table {
    let most = phases.iter().map(|it| it.loss).fold(f64::MIN_POSITIVE, f64::max);
    let row = |Phase { phase, games, loss, opponent_loss, mistakes, exact }: &Phase| {
        let name = phase[..1].to_uppercase() + &phase[1..] + if *exact { " (proven)" } else { "" };
        let [own, opponent] = [loss, opponent_loss].map(|it| format!("{it:.1}"));
        let cells = vec![name, games.to_string(), own, opponent, mistakes.to_string()];
        Row { cells, bar: vec![("losses", loss / most)] }
    };
    let header = ["Phase", "Games", "Discs lost", "By opponents", "Mistakes"].map(String::from);
    Table { header: header.into(), rows: phases.iter().map(row).collect() }
}

/// The tables that have a row, in the order in which they are shown.
fn tables(report: &Report) -> Vec<Table> {
    let has_losses = report.total.reviewed > 0;
    let by_opening = |side| {
        let groups = report.openings.iter().filter(move |it| it.side == Some(side));
        let subject = format!("Opening with {}", colour(side));
        results(&subject, groups, has_losses, |it| it.opening.unwrap_or("no name").to_owned())
    };
    let year = |it: &Group| it.year.map_or("no year".to_owned(), |year| year.to_string());
    let tables = [
        results("Colour", report.colours.iter(), has_losses, |it| {
            it.side.map_or("", colour).into()
        }),
        phases(&report.phases),
        by_opening(Side::Black),
        by_opening(Side::White),
        results("Year", report.years.iter(), has_losses, year),
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// A position with what is said about it.
struct Figure<'a> {
    mistake: &'a Mistake,
    headline: String,
    details: Vec<String>,
}

fn figure(mistake: &Mistake, details: Vec<String>) -> Figure<'_> {
    let Mistake { position, ply, turn, score, best, best_score, exact } = mistake;
    let (side, basis) =
        (colour(position.side_to_move()), if *exact { "proven" } else { "estimate" });
    let headline =
        format!("{side}'s {ply}. {turn} gives {score}, where {best} gives {best_score} ({basis})");
    Figure { mistake, headline, details }
}

/// The two lists of positions, each with its title and with a sentence that counts them.
fn galleries(report: &Report) -> Vec<(&'static str, String, Vec<Figure<'_>>)> {
    fn thrown(ThrownWin { mistake, game }: &ThrownWin) -> Figure<'_> {
        let result = game.result.as_deref().unwrap_or_default();
        figure(mistake, vec![format!("{}, {result}", game.players()), game.occasion()])
    }
    fn habit(Habit { mistake, after, opening, loss, tally }: &Habit) -> Figure<'_> {
        let named = opening.map(|name| format!(" ({name})")).unwrap_or_default();
        let way = if after.is_empty() { String::new() } else { format!("After {after}{named}") };
        let cost = format!("{loss:.1} discs in each of {} games: {}", tally.games, in_words(tally));
        figure(mistake, vec![cost, way])
    }
    let sentence = |count: usize, what: String| match count {
        0 => "There is none.".to_owned(),
        1..=MAX_FIGURES => format!("{what}."),
        _ => format!("{what}. These are the first {MAX_FIGURES}."),
    };
    let (wins, habits) = (&report.thrown_wins, &report.recurring_mistakes);
    let all = [
        (
            "Won positions thrown away",
            sentence(wins.len(), format!("It happened in {}", counted(wins.len(), "game"))),
            wins.iter().take(MAX_FIGURES).map(thrown).collect(),
        ),
        (
            "Mistakes that recur",
            sentence(habits.len(), format!("{} came up again", counted(habits.len(), "mistake"))),
            habits.iter().take(MAX_FIGURES).map(habit).collect(),
        ),
    ];
    all.into_iter().filter(|_| report.total.reviewed > 0).collect()
}

/// What the discs lost rest on.
fn basis(Group { tally, reviewed, .. }: &Group) -> String {
    let meaning = "Discs lost are the mean for a game, against the engine's best moves.";
    match *reviewed {
        0 => "No game has a review, so there are results only.".to_owned(),
        all if all == tally.games => meaning.to_owned(),
        some => format!(
            "{meaning} They and the mistakes are from the {} with a review.",
            counted(some, "game")
        ),
    }
}

fn text(report @ Report { total, .. }: &Report) -> String {
    let (name, games) = (printable(&report.player), counted(total.tally.games, "game"));
    let mut parts = vec![format!("{name}: {games}, {}.\n{}", in_words(&total.tally), basis(total))];
    for Table { header, rows } in tables(report) {
        let rows = [header].into_iter().chain(rows.into_iter().map(|row| row.cells));
        parts.push(aligned(&Vec::from_iter(rows), &[0]).join("\n"));
    }
    for (title, sentence, figures) in galleries(report) {
        parts.push(format!("{title}\n{sentence}"));
        for Figure { mistake, headline, details } in figures {
            let details = details.iter().filter(|it| !it.is_empty()).map(|it| printable(it));
            let mut words = [String::new(), headline].into_iter().chain(details);
            let line =
                |row| format!("{row}   {}", words.next().unwrap_or_default()).trim_end().into();
            parts.push(
                Vec::<String>::from_iter(grid(&mistake.position).lines().map(line)).join("\n"),
            );
        }
    }
    parts.join("\n\n") + "\n"
}

fn html(report @ Report { total, .. }: &Report) -> String {
    let mut years = report.years.iter().filter_map(|it| it.year);
    let span = match (years.next(), years.next_back()) {
        (Some(first), Some(last)) => format!(", from {first} to {last}"),
        (Some(year), None) => format!(", in {year}"),
        _ => String::new(),
    };
    let (name, results) = (html_text(&report.player), in_words(&total.tally));
    let mut body = format!("<h1><bdi>{name}</bdi></h1>\n<p>{results}{span}.</p>\n<dl>");
    let highlights = [
        ("games", Some(total.tally.games.to_string())),
        ("of the points", Some(percent(&total.tally))),
        ("discs lost a game", total.loss.map(|it| format!("{it:.1}"))),
        ("wins thrown away", total.loss.map(|_| report.thrown_wins.len().to_string())),
    ];
    for (label, value) in highlights.into_iter().filter_map(|it| Some((it.0, it.1?))) {
        _ = write!(body, "<div class=\"card\"><dt>{label}</dt><dd>{value}</dd></div>");
    }
    _ = writeln!(body, "</dl>\n<p>{}</p>", basis(total));
    let mut tables = tables(report).into_iter().map(html_table);
    // What a player can work on comes before the long tables.
    body.extend(tables.by_ref().take(1 + usize::from(!report.phases.is_empty())));
    for (title, sentence, figures) in galleries(report) {
        let key = if figures.is_empty() {
            ""
        } else {
            " A cross marks the move, and a ring the best one."
        };
        let figures = String::from_iter(figures.iter().map(html_figure));
        _ = writeln!(
            body,
            "<h2>{title}</h2>\n<p>{sentence}{key}</p>\n<div class=\"diagrams\">\n{figures}</div>"
        );
    }
    body += "<h2>Openings and years</h2>\n";
    body.extend(tables);
    page::document(&PAGE, &report.player, &body)
}

fn html_table(Table { header, rows }: Table) -> String {
    let row = |Row { cells, bar }: &Row| {
        let part = |(class, share): &(_, f64)| {
            format!(r#"<i class="{class}" style="width:{:.1}%"></i>"#, 100.0 * share)
        };
        let (name, numbers) = (html_text(&cells[0]), cells[1..].join("</td><td>"));
        let bar = String::from_iter(bar.iter().map(part));
        format!(
            "<tr><th scope=\"row\">{name}</th><td>{numbers}</td><td class=\"bar\"><div>{bar}</div></td></tr>\n"
        )
    };
    format!(
        "<div class=\"card table\" tabindex=\"0\"><table>\n<thead><tr><th>{}</th><td class=\"bar\"></td></tr></thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
        header.join("</th><th>"),
        String::from_iter(rows.iter().map(row))
    )
}

fn html_figure(Figure { mistake, headline, details }: &Figure<'_>) -> String {
    let marks = [(page::Mark::Wrong, mistake.turn), (page::Mark::Best, mistake.best)];
    let detail = |text: &String| format!("<small><bdi>{}</bdi></small>", html_text(text));
    format!(
        "<figure>{}<figcaption><b>{}</b>{}</figcaption></figure>\n",
        page::diagram(&mistake.position, &marks),
        headline.replace('-', "\u{2212}"),
        String::from_iter(details.iter().map(detail))
    )
}
