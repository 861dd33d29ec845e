//! How scores, moves and objects are spelled in results.

use serde::Serialize;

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

/// A line of JSON: the record's number, the library's result, and the outcome of `--check`.
pub(super) fn json_line(record: u64, result: &impl Serialize, check: Option<&str>) -> String {
    #[derive(Serialize)]
    struct Object<'a, T> {
        record: u64,
        #[serde(flatten)]
        result: T,
        #[serde(skip_serializing_if = "Option::is_none")]
        check: Option<&'a str>,
    }
    json(&Object { record, result, check }) + "\n"
}
