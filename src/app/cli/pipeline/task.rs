//! What a subcommand gets for each record, and what it gives back.

use std::borrow::Borrow;
use std::fmt::Display;
use std::ops::AddAssign;

use super::progress::Watch;
use super::saved::Settings;
use crate::app::cli::cells;
use crate::app::cli::options::OutputFormat;
use crate::engine::Engine;
use crate::notation::Record;
use crate::search::Stop;

/// What a subcommand does with each record.
pub(in crate::app::cli) trait Task: Send + Sync + 'static {
    /// What is kept of the answers for the end of the run. It is added up in input order.
    type Totals: Default + AddAssign + Send;

    /// The columns of a TSV row after `record`. One is `error`, which an answer leaves empty. A new
    /// column goes last, so that a script may count them.
    const COLUMNS: &[&str];

    /// The options that decide its answers, which a run that resumes another must share with it.
    fn settings(&self) -> Settings;

    /// What stands above the first answer in text form.
    fn text_heading(&self) -> String {
        String::new()
    }

    /// Whether to search the record with all cores. Such a search is not repeatable.
    fn wants_all_cores(&self, record: &Record) -> bool;

    /// Answers one record, or says why it has no answer.
    fn answer(&self, request: Request<'_>) -> Result<Answer<Self::Totals>, String>;
}

/// A record and the means to answer it.
pub(in crate::app::cli) struct Request<'a> {
    /// Counted from 1 over all files.
    pub number: u64,
    pub record: &'a Record,
    pub format: OutputFormat,
    /// Knows nothing of earlier records.
    pub engine: &'a mut Engine,
    pub stop: &'a Stop,
    pub watch: Watch<'a>,
}

/// The result for one record.
pub(in crate::app::cli) struct Answer<Totals> {
    /// Whole lines for stdout.
    pub text: String,
    /// Why the record counts as failed, although it has a result.
    pub failure: Option<String>,
    pub totals: Totals,
}

/// One line of TSV: the record's number, and a cell for each of [`Task::COLUMNS`].
pub(in crate::app::cli) fn tsv_row(record: impl Display, cells: &[impl Borrow<str>]) -> String {
    format!("{record}\t{}\n", cells.join("\t"))
}

/// The output for a record with no result, so that a script gets one line for each record.
pub(super) fn refusal<T: Task>(
    format: OutputFormat,
    number: u64,
    record: &Record,
    error: String,
) -> Answer<T::Totals> {
    let text = match format {
        OutputFormat::Text => String::new(),
        OutputFormat::Tsv => {
            let cell = |&column| match column {
                "error" => cells::text(&error),
                "id" => cells::id(record),
                _ => String::new(),
            };
            tsv_row(number, &T::COLUMNS.iter().map(cell).collect::<Vec<_>>())
        }
        OutputFormat::Jsonl => {
            cells::json_line(number, record, &serde_json::json!({ "error": error }))
        }
    };
    Answer { text, failure: Some(error), totals: T::Totals::default() }
}
