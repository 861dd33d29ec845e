//! Results on stdout, and notes on stderr, around a progress bar.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::app::arena::{Ending, Played, Settings};
use crate::app::cli::console::{complain, say};
use crate::app::cli::options::OutputFormat;

pub(in crate::app::cli) struct Console {
    pub format: OutputFormat,
    /// Hidden unless games are being played and stderr is a terminal.
    pub bar: ProgressBar,
}

impl Console {
    pub fn new(format: OutputFormat) -> Console {
        Console { format, bar: ProgressBar::hidden() }
    }

    /// A line on stderr. The games go on even if nobody reads that.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| complain(line));
    }

    /// Tells of a forfeit in the game that `name` names.
    pub fn note_forfeit(
        &self,
        settings: &Settings,
        played: &Played,
        name: impl FnOnce() -> String,
    ) {
        if let Ending::Forfeited { loser, fault, reason } = &played.ending {
            let loser = &settings.engine(*loser).name;
            self.note(&format!("{}: {loser} forfeits ({fault}): it {reason}", name()));
        }
    }

    pub fn header(&self, columns: &[&str]) -> io::Result<()> {
        if self.format == OutputFormat::Tsv { self.print(&columns.join("\t")) } else { Ok(()) }
    }

    /// A game as a line of TSV or of JSON. In text, a game has none.
    pub fn row(
        &self,
        tsv: impl FnOnce() -> String,
        json: impl FnOnce() -> String,
    ) -> io::Result<()> {
        match self.format {
            OutputFormat::Text => Ok(()),
            OutputFormat::Tsv => self.print(&tsv()),
            OutputFormat::Jsonl => self.print(&json()),
        }
    }

    /// The last lines, or the last object.
    pub fn summary(
        &self,
        lines: impl FnOnce() -> Vec<String>,
        json: impl FnOnce() -> String,
    ) -> io::Result<()> {
        self.bar.finish_and_clear();
        match self.format {
            OutputFormat::Text => lines().iter().try_for_each(|line| say(line)),
            OutputFormat::Jsonl => self.print(&json()),
            // The summary would not fit the columns.
            OutputFormat::Tsv => {
                lines().iter().for_each(|line| complain(line));
                Ok(())
            }
        }
    }

    fn print(&self, line: &str) -> io::Result<()> {
        self.bar.suspend(|| writeln!(io::stdout(), "{line}"))
    }
}

pub(in crate::app::cli) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{pos}/{len} {bar:12} {eta:>3}  {wide_msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}
