//! Reading JSON's values as leniently as other tools write them.

use serde_json::{Map, Value};

pub(super) type Object = Map<String, Value>;

/// Above this, a floating-point number may have lost its last digits.
const MAX_EXACT_FLOAT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A string that is not empty, or a number as it is written.
pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A whole number of up to 64 bits, even if it is written `12.0` or `"12"`.
pub(super) fn whole(value: &Value) -> Option<i128> {
    let written = text(value)?;
    let float =
        || written.parse().ok().filter(|it: &f64| it.fract() == 0.0 && it.abs() < MAX_EXACT_FLOAT);
    written.trim().parse().ok().or_else(|| float().map(|float| float as i128))
}
