//! The games and the summary of a match.

use std::cmp::Ordering;
use std::io;
use std::time::Duration;

use serde::Serialize;

use super::summary::{Summary, standing};
use crate::app::arena::{Contestant, Match, Played, Settings};
use crate::app::cli::cells;
use crate::app::cli::contest::{Console, Reporter, Status, progress_bar};
use crate::board::Side;
use crate::notation::transcript;

/// A game as the first engine sees it. The fields are the JSON keys and the TSV columns.
#[derive(Serialize)]
struct Row<'a> {
    game: u32,
    black: Contestant,
    result: &'static str,
    discs: Option<i32>,
    first_seconds: f64,
    second_seconds: f64,
    ending: String,
    reason: Option<&'a str>,
    moves: String,
}

impl Row<'_> {
    fn of(played: &Played) -> Row<'_> {
        let (ending, reason) = played.ending.word_and_reason();
        Row {
            game: played.slot.number(),
            black: played.slot.contestant(Side::Black),
            result: match played.outcome() {
                Ordering::Greater => "win",
                Ordering::Equal => "draw",
                Ordering::Less => "loss",
            },
            discs: played.discs(),
            first_seconds: played.thinking[0].as_secs_f64(),
            second_seconds: played.thinking[1].as_secs_f64(),
            ending,
            reason,
            moves: transcript(&played.game),
        }
    }

    fn tsv(&self) -> String {
        let Row { game, black, result, first_seconds, second_seconds, ending, moves, .. } = self;
        let discs = self.discs.map(|discs| discs.to_string()).unwrap_or_default();
        let reason = cells::text(self.reason.unwrap_or_default());
        format!(
            "{game}\t{black}\t{result}\t{discs}\t{first_seconds:.6}\t{second_seconds:.6}\t\
             {ending}\t{reason}\t{moves}"
        )
    }
}

/// It is given exactly one match.
pub(super) struct Printer(pub Console);

impl Reporter for Printer {
    const CONTEST: &str = "the match";
    const COLUMNS: &[&str] = &[
        "game",
        "black",
        "result",
        "discs",
        "first_seconds",
        "second_seconds",
        "ending",
        "reason",
        "moves",
    ];

    fn console(&self) -> &Console {
        &self.0
    }

    fn begin(&mut self, matches: &[Match], scheduled: u64) {
        let Settings { first, second, seed, .. } = &matches[0].settings;
        self.0.note(&format!("{} against {}, seed {seed}", first.name, second.name));
        self.0.bar = progress_bar(scheduled);
    }

    fn progress(&mut self, matches: &[Match]) {
        if !self.0.bar.is_hidden() {
            self.0.bar.set_message(standing(&matches[0].tally));
        }
    }

    fn game(&self, settings: &Settings, played: &Played) -> io::Result<()> {
        self.0.note_forfeit(settings, played, || format!("game {}", played.slot.number()));
        self.0.row(|| Row::of(played).tsv(), || cells::json(&Row::of(played)))
    }

    fn summary(
        &self,
        matches: &[Match],
        scheduled: u64,
        status: Status,
        overhead: Option<Duration>,
    ) -> anyhow::Result<()> {
        let Match { settings, tally, .. } = &matches[0];
        let summary = Summary { settings, tally, scheduled, status, overhead };
        Ok(self.0.summary(|| summary.lines(), || cells::json(&summary.json()))?)
    }
}
