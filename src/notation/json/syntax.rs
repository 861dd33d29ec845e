//! JSON as other tools write it: where an object ends, within the limits of size and nesting, and
//! what its values are worth as text or as numbers.

use std::io::{self, BufRead};

use serde_json::{Map, Value};

use crate::notation::characters::fold;
use crate::notation::error::Cause;
use crate::notation::lines::{Lines, MEBIBYTE};

/// A game takes a few kilobytes, and parsing takes many times the size in memory.
pub(in crate::notation) const MAX_OBJECT: usize = MEBIBYTE;
/// An object that holds many records is split before it is parsed, which takes little memory.
const MAX_COLLECTION: usize = 64 * MEBIBYTE;
/// What Python writes for numbers that JSON does not have.
const NO_NUMBERS: [&str; 3] = ["NaN", "-Infinity", "Infinity"];
/// The files that are read nest four deep.
pub(in crate::notation) const MAX_NESTING: usize = 32;

#[derive(Default)]
struct Scanner {
    text: String,
    depth: usize,
    deepest: usize,
    is_in_string: bool,
    after_backslash: bool,
}

impl Scanner {
    /// Takes characters up to the end of the object, and says how many bytes that was, if it ends.
    fn scan(&mut self, line: &str) -> Option<usize> {
        for (index, typed) in line.char_indices() {
            let is_escaped = std::mem::take(&mut self.after_backslash);
            match typed {
                '"' if !is_escaped => self.is_in_string ^= true,
                '\\' if self.is_in_string => self.after_backslash = !is_escaped,
                _ if self.is_in_string => {}
                '{' | '[' => self.depth += 1,
                '}' | ']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.deepest = self.deepest.max(self.depth);
            if self.text.len() <= MAX_COLLECTION {
                self.text.push(if !self.is_in_string && fold(typed) == ' ' { ' ' } else { typed });
            }
            if !self.is_in_string
                && matches!(typed, 'N' | 'y')
                && let Some(before) = NO_NUMBERS.iter().find_map(|it| self.text.strip_suffix(it))
            {
                self.text.replace_range(before.len().., "null");
            }
            if self.deepest > 0 && self.depth == 0 {
                return Some(index + typed.len_utf8());
            }
        }
        None
    }

    /// Whether a line begins the next object in a file of JSON lines, which means that this object
    /// was cut off.
    fn is_new_object(&self, line: &str) -> bool {
        line.starts_with("{\"")
            && !self.text.trim_end().ends_with(['[', ':'])
            && (self.depth == 1 || !self.text.trim_end().ends_with(','))
    }

    fn finish(self) -> Result<String, Cause> {
        match self.depth {
            _ if self.deepest > MAX_NESTING => Err(Cause::TooDeep(MAX_NESTING)),
            _ if self.text.len() > MAX_COLLECTION => {
                Err(Cause::TooLong("the JSON object", MAX_COLLECTION / MEBIBYTE))
            }
            0 => Ok(self.text),
            _ => Err(Cause::Unclosed("the JSON object")),
        }
    }
}

/// Takes the text of the object that goes on at the cursor, after its `start`.
pub(super) fn take_object(
    lines: &mut Lines<impl BufRead>,
    start: &str,
) -> io::Result<Result<String, Cause>> {
    let mut scanner = Scanner::default();
    scanner.scan(start);
    let mut is_line_start = false;
    while let Some(line) =
        lines.peek()?.filter(|line| !(is_line_start && scanner.is_new_object(line.text)))
    {
        let (end, length, is_cut) = (scanner.scan(line.text), line.text.len(), line.is_cut);
        lines.consume(end.unwrap_or(length));
        if end.is_some() {
            break;
        }
        is_line_start = !is_cut;
        if is_line_start {
            lines.advance();
            // No string goes on past its line.
            if scanner.is_in_string {
                break;
            }
            scanner.scan("\n");
        }
    }
    Ok(scanner.finish())
}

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
