//! Games and summaries on stdout; progress and notes on stderr.

use std::cmp::Ordering;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::summary::{Summary, standing};
use crate::app::arena::{Contestant, Ending, Played, Settings, Tally};
use crate::app::cli::cells;
use crate::app::cli::console::{complain, say};
use crate::app::cli::options::OutputFormat;
use crate::board::Side;
use crate::notation::transcript;
use crate::util::text::counted;

const TSV_HEADER: &str =
    "game\tblack\tresult\tdiscs\tfirst_seconds\tsecond_seconds\tending\treason\tmoves";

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
        let (ending, reason) = match &played.ending {
            Ending::Finished => ("finished".to_owned(), None),
            Ending::Resigned { .. } => ("resigned".to_owned(), None),
            Ending::Forfeited { fault, reason, .. } => (fault.to_string(), Some(reason.as_str())),
        };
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

pub(super) struct Printer {
    format: OutputFormat,
    /// Hidden unless a match is being played and stderr is a terminal.
    bar: ProgressBar,
}

impl Printer {
    pub fn new(format: OutputFormat) -> Printer {
        Printer { format, bar: ProgressBar::hidden() }
    }

    /// Announces a match of which `tally` has been played.
    pub fn begin(&mut self, settings: &Settings, tally: &Tally, scheduled: u32) -> io::Result<()> {
        let Settings { first, second, seed, .. } = settings;
        self.note(&format!("{} against {}, seed {seed}", first.name, second.name));
        if tally.games() > 0 {
            self.note(&format!("resuming after {}", counted(tally.games(), "game")));
        }
        self.header()?;
        self.bar = progress_bar(scheduled.into());
        self.progress(tally);
        self.bar.reset_eta();
        Ok(())
    }

    pub fn header(&self) -> io::Result<()> {
        if self.format == OutputFormat::Tsv { self.print(TSV_HEADER) } else { Ok(()) }
    }

    pub fn progress(&self, tally: &Tally) {
        if !self.bar.is_hidden() {
            self.bar.set_position(tally.games().into());
            self.bar.set_message(standing(tally));
        }
    }

    pub fn game(&self, settings: &Settings, played: &Played) -> io::Result<()> {
        if let Ending::Forfeited { loser, fault, reason } = &played.ending {
            let (number, name) = (played.slot.number(), &settings.engine(*loser).name);
            self.note(&format!("game {number}: {name} forfeits ({fault}): it {reason}"));
        }
        match self.format {
            OutputFormat::Text => Ok(()),
            OutputFormat::Tsv => self.print(&Row::of(played).tsv()),
            OutputFormat::Jsonl => self.print(&cells::json(&Row::of(played))),
        }
    }

    pub fn summary(&self, summary: &Summary) -> io::Result<()> {
        self.bar.finish_and_clear();
        match self.format {
            OutputFormat::Text => summary.lines().iter().try_for_each(|line| say(line)),
            OutputFormat::Jsonl => self.print(&cells::json(&summary.json())),
            // The summary would not fit the columns.
            OutputFormat::Tsv => {
                summary.lines().iter().for_each(|line| complain(line));
                Ok(())
            }
        }
    }

    /// A line on stderr. A match goes on even if nobody reads that.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| complain(line));
    }

    fn print(&self, line: &str) -> io::Result<()> {
        self.bar.suspend(|| writeln!(io::stdout(), "{line}"))
    }
}

pub(super) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{pos}/{len} {bar:12} {eta:>3}  {wide_msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}
