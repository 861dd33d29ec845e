//! How scores, moves and objects are spelled in results.

use serde::Serialize;

use crate::board::Move;

/// A score or a loss as a plain number, the same as in JSON.
pub(super) fn number(discs: impl Serialize) -> String {
    serde_json::to_string(&discs).expect("any number can be written")
}

pub(super) fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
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
    let line = serde_json::to_string(&Object { record, result, check });
    line.expect("our objects have only strings for keys") + "\n"
}
