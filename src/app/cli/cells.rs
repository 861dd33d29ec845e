//! How scores, moves and objects are spelled in results.

use serde::Serialize;
use serde_json::Number;

use crate::board::Move;
use crate::eval::DISC;

/// Hundredths of a disc as a number of discs, which has no decimals if it is whole.
pub(super) fn discs(hundredths: i32) -> Number {
    let fraction = (hundredths % DISC != 0).then(|| f64::from(hundredths) / f64::from(DISC));
    fraction.and_then(Number::from_f64).unwrap_or_else(|| (hundredths / DISC).into())
}

pub(super) fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub(super) fn spaced(moves: &[Move]) -> String {
    names(moves).join(" ")
}

pub(super) fn json_line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("our objects have only strings for keys") + "\n"
}
