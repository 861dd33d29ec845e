//! The games, the live standings and the summary of a tournament.

use std::cmp::Ordering;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use ratatui::crossterm::terminal;
use serde_json::{Map, Value, json};

use super::{page, table};
use crate::app::arena::{
    Anchor, Contestant, Fault, Match, Played, Results, Row, Settings, Standings, StandingsError,
};
use crate::app::cli::cells;
use crate::app::cli::contest::{Console, Reporter, Status, ending_and_moves};
use crate::app::cli::options::usage_error;
use crate::board::Side;
use crate::util::storage::write_atomically;
use crate::util::text::counted;

const USUAL_TERMINAL: (u16, u16) = (80, 24);
/// The live standings are updated again after this many times as long as the last update took.
const PLAY_PER_UPDATE: u32 = 50;

pub(super) struct Printer<'a> {
    console: Console,
    anchors: &'a [Anchor],
    page: Option<&'a Path>,
    next_update: Instant,
}

impl<'a> Printer<'a> {
    pub fn new(console: Console, anchors: &'a [Anchor], page: Option<&'a Path>) -> Printer<'a> {
        Printer { console, anchors, page, next_update: Instant::now() }
    }

    pub fn standings(&self, matches: &[Match]) -> anyhow::Result<Standings> {
        Standings::new(matches, self.anchors).map_err(|error| match error {
            StandingsError::UnknownAnchor(..) | StandingsError::RepeatedAnchor(_) => {
                usage_error(error)
            }
            StandingsError::TooMany | StandingsError::SameName(_) => error.into(),
        })
    }
}

impl Reporter for Printer<'_> {
    const CONTEST: &'static str = "the tournament";
    const COLUMNS: &'static [&'static str] = &[
        "game",
        "black",
        "white",
        "winner",
        "discs",
        "black_seconds",
        "white_seconds",
        "ending",
        "reason",
        "moves",
    ];

    fn console(&self) -> &Console {
        &self.console
    }

    fn begin(&mut self, matches: &[Match], scheduled: u64) {
        let (pairings, games) = (counted(matches.len(), "pairing"), counted(scheduled, "game"));
        self.console.note(&format!("{pairings}, {games}, seed {}", matches[0].settings.seed));
        let style = ProgressStyle::with_template("{msg}\n{pos}/{len} {bar:24} {eta}");
        self.console.bar =
            ProgressBar::new(scheduled).with_style(style.expect("the template is valid"));
    }

    fn progress(&mut self, matches: &[Match]) {
        let started = Instant::now();
        if !self.console.bar.is_hidden()
            && started >= self.next_update
            && let Ok(standings) = self.standings(matches)
        {
            let (columns, rows) = terminal::size().unwrap_or(USUAL_TERMINAL);
            // The bar has a line, and the cursor another.
            let lines =
                table::live(&standings, columns.into(), usize::from(rows).saturating_sub(2));
            self.console.bar.set_message(lines.join("\n"));
            self.next_update = started + started.elapsed() * PLAY_PER_UPDATE;
        }
    }

    fn name_of_game(settings: &Settings, number: u32) -> String {
        settings.name_of_game(number)
    }

    /// A game as Black sees it.
    fn row(settings: &Settings, played: &Played) -> Vec<Value> {
        let sides = [Side::Black, Side::White].map(|side| played.slot.contestant(side));
        let winner = match (played.outcome(), sides[0]) {
            (Ordering::Equal, _) => "draw",
            (Ordering::Greater, Contestant::First) | (Ordering::Less, Contestant::Second) => {
                "black"
            }
            _ => "white",
        };
        let mut row = vec![json!(played.slot.number())];
        row.extend(sides.map(|it| json!(settings.engine(it).name)));
        row.extend([json!(winner), json!(played.game.result())]);
        row.extend(sides.map(|it| json!(played.thinking[it.index()].as_secs_f64())));
        row.extend(ending_and_moves(played));
        row
    }

    fn summary(
        &self,
        matches: &[Match],
        scheduled: u64,
        status: Status,
        _: Option<Duration>,
    ) -> anyhow::Result<()> {
        let standings = self.standings(matches)?;
        let games = standings.games();
        let heading = format!(
            "{games} of {}: {}",
            counted(scheduled, "game"),
            status.explanation("tournament")
        );
        let seed = matches[0].settings.seed;
        let json = || {
            cells::json(&json!({
                "status": status,
                "scheduled": scheduled,
                "games": games,
                "seed": matches.iter().all(|it| it.settings.seed == seed).then_some(seed),
                "standings": standings.rows.iter().map(|row| row_json(row, &standings)).collect::<Value>(),
                "repeated_pairs": standings.repeated_pairs,
                "notes": standings.notes,
            }))
        };
        // Neither the page nor the table may be lost to the other's failure.
        let printed = self.console.summary(|| table::report(&heading, &standings), json);
        if let Some(path) = self.page {
            let written = write_atomically(path, page::render(&heading, &standings).as_bytes());
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(printed?)
    }
}

fn row_json(row: &Row, standings: &Standings) -> Value {
    let results = |it: Results| json!({ "games": it.games(), "points": it.points(), "wins": it.wins, "draws": it.draws, "losses": it.losses });
    let met = standings.rows.iter().zip(&row.against).filter(|(_, it)| it.games() > 0);
    let forfeits =
        Fault::ALL.iter().zip(row.forfeits).map(|(it, count)| (it.to_string(), count.into()));
    let mut object = results(row.results);
    object["name"] = json!(row.name);
    object["elo"] = json!(row.rating.map(|it| it.elo));
    object["elo_error"] = json!(row.rating.map(|it| it.error));
    object["ladder_elo"] = json!(row.on_ladder.map(|it| it.elo));
    object["ladder_elo_error"] = json!(row.on_ladder.map(|it| it.error));
    object["seconds"] = json!(row.seconds);
    object["forfeits"] = forfeits.collect::<Map<_, _>>().into();
    object["against"] =
        met.map(|(other, &it)| (other.name.clone(), results(it))).collect::<Map<_, _>>().into();
    object
}
