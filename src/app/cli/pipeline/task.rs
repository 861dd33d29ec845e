//! What a subcommand gets for each record, and what it gives back.

use std::ops::AddAssign;

use super::progress::Watch;
use crate::app::cli::cells;
use crate::app::cli::options::OutputFormat;
use crate::engine::Engine;
use crate::notation::Record;
use crate::search::Stop;

/// What a subcommand does with each record.
pub(in crate::app::cli) trait Task: Send + Sync + 'static {
    /// What is kept of the answers for the end of the run. It is added up in input order.
    type Totals: Default + AddAssign + Send;

    /// The columns of a TSV row, between the pipeline's own `record` and `error`.
    const COLUMNS: &[&str];

    /// What stands above the first answer in text form.
    fn text_heading(&self) -> String {
        String::new()
    }

    /// Whether the record is best searched with all cores, and may be: that is not repeatable.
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

/// One line of TSV: the record's number, the task's cells, and the error.
pub(super) fn tsv_row(record: &str, cells: &[impl AsRef<str>], error: &str) -> String {
    let error = cells::text(error);
    let cells = [record].into_iter().chain(cells.iter().map(AsRef::as_ref)).chain([&*error]);
    cells.collect::<Vec<_>>().join("\t") + "\n"
}

/// The TSV line of an answer, with a cell for each of [`Task::COLUMNS`].
pub(in crate::app::cli) fn answer_row(number: u64, cells: &[String]) -> String {
    tsv_row(&number.to_string(), cells, "")
}

/// What stands on stdout for a record with no result, so that a script gets a line for a line.
pub(super) fn refusal<T: Task>(
    format: OutputFormat,
    number: u64,
    error: String,
) -> Answer<T::Totals> {
    let text = match format {
        OutputFormat::Text => String::new(),
        OutputFormat::Tsv => tsv_row(&number.to_string(), &vec![""; T::COLUMNS.len()], &error),
        OutputFormat::Jsonl => {
            format!("{{\"record\":{number},\"error\":{}}}\n", cells::json(&error))
        }
    };
    Answer { text, failure: Some(error), totals: T::Totals::default() }
}
