//! How scores, moves and objects are spelled in results.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::notation::Record;
use crate::util::text::{printable, replace_controls};

/// A score or a loss as a plain number, the same as in JSON.
pub(super) fn number(discs: impl Serialize) -> String {
    serde_json::to_string(&discs).expect("any number can be written")
}

/// A user's text as a cell of TSV. After an apostrophe, a spreadsheet takes it for neither a
/// formula nor the start of a quoted cell.
pub(super) fn text(text: &str) -> String {
    let cell = printable(text);
    if cell.trim_start().starts_with(['=', '+', '-', '@', '"']) { format!("'{cell}") } else { cell }
}

/// JSON on one line. The format allows DEL and the C1 controls in a string, but a terminal obeys
/// them.
pub(super) fn json(object: &impl Serialize) -> String {
    let line = serde_json::to_string(object).expect("our objects have only strings for keys");
    replace_controls(&line, |control| format!("\\u{:04x}", u32::from(control))).into_owned()
}

/// A line of JSON: the record's number, its id if it has one, and the keys of its result.
pub(super) fn json_line(number: u64, record: &Record, result: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Object<'a, T> {
        record: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a Value>,
        #[serde(flatten)]
        result: T,
    }
    json(&Object { record: number, id: id_of(record), result }) + "\n"
}

fn id_of(record: &Record) -> Option<&Value> {
    record.query.as_ref()?.id.as_ref()
}

/// A record's id as a cell of TSV, which is empty if it has none.
pub(super) fn id(record: &Record) -> String {
    match id_of(record) {
        None => String::new(),
        // A negative number is no formula.
        Some(Value::String(id)) if id.parse::<i128>().is_ok() => id.clone(),
        Some(Value::Number(id)) => id.to_string(),
        Some(Value::String(id)) => text(id),
        Some(id) => text(&id.to_string()),
    }
}

/// A record's id as the end of a line of text.
pub(super) fn id_remark(record: &Record) -> String {
    id_of(record).map_or(String::new(), |_| format!("  (id {})", id(record)))
}

/// Rows of cells as lines for a terminal. The columns of text stand to the left, and all others to
/// the right.
pub(super) fn aligned(rows: &[Vec<String>], text_columns: &[usize]) -> Vec<String> {
    // A wider cell pushes its own row out, so that one absurd name does not blow up every row.
    const MAX_WIDTH: usize = 200;
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(|it| width(it).min(MAX_WIDTH)).collect();
    let pad = |(column, cell): (usize, &String)| {
        let blanks = " ".repeat(widths[column].saturating_sub(cell.width()));
        if text_columns.contains(&column) { format!("{cell}{blanks}") } else { blanks + cell }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ")).collect()
}

/// A time in its two largest units, such as `2h 13m`.
pub(super) fn rough_time(time: Duration) -> String {
    let whole = humantime::format_duration(Duration::from_secs(time.as_secs().max(1))).to_string();
    Vec::from_iter(whole.split(' ').take(2)).join(" ")
}
