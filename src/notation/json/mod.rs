//! JSON: one object a line, or a whole file of one object or a list of them.
//!
//! `scan` finds where each object ends, so that a list or a pipe needs no more memory than one of
//! them. Its keys then say which program wrote it.

mod egaroucid;
mod quest;
mod row;
mod scan;
mod values;

use std::io::BufRead;

use super::characters::fold;
use super::error::{Cause, Place};
use super::lines::Lines;
use super::record::{Record, Step};
use crate::board::Side;
use values::Object;

/// Where reading stands in the JSON of one input.
#[derive(Default)]
pub(super) struct Json {
    /// The line on which a list of objects began, until it is closed.
    open_list: Option<u64>,
}

fn without_blanks(text: &str) -> &str {
    text.trim_start_matches(|character| fold(character).is_ascii_whitespace())
}

/// Whether a line begins with a key and its colon. A quotation in a PGN comment has no colon.
pub(super) fn begins_with_key(line: &str) -> bool {
    let after_key = without_blanks(line).strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| without_blanks(rest).starts_with(':'))
}

/// Whether a line is only `{`, so that the next must tell an object from a PGN comment.
pub(super) fn is_lone_brace(line: &str) -> bool {
    without_blanks(line).strip_prefix('{').is_some_and(|rest| without_blanks(rest).is_empty())
}

impl Json {
    /// Whether JSON begins or goes on in this line.
    pub fn claims(&self, line: &str) -> bool {
        let line = without_blanks(line);
        let opens_list = |rest| matches!(without_blanks(rest).chars().next(), None | Some('{'));
        self.open_list.is_some()
            || line.strip_prefix('{').is_some_and(begins_with_key)
            || line.strip_prefix('[').is_some_and(opens_list)
    }

    /// Takes the next object, or a bracket or comma of the list that holds it.
    pub fn take(&mut self, lines: &mut Lines<impl BufRead>, side: Option<Side>) -> Step {
        let Some(line) = lines.peek()? else { return Ok(None) };
        let (number, rest) = (line.number, without_blanks(line.text));
        let blanks = line.text.len() - rest.len();
        match (rest.chars().next(), self.open_list) {
            (Some('{'), _) => return take_object(lines, "", number, side),
            (None, _) if line.is_cut => lines.consume(blanks),
            (None, _) => lines.advance(),
            (Some('['), None) | (Some(']'), Some(_)) => {
                self.open_list = self.open_list.xor(Some(number));
                lines.consume(blanks + 1);
            }
            (Some(','), _) => lines.consume(blanks + 1),
            (Some(_), _) => {
                let cause = Cause::expected("a JSON object", rest);
                self.open_list = None;
                lines.advance();
                return Err(cause.at(Place::Line(number)));
            }
        }
        Ok(None)
    }

    /// At the end of the input: a list that is still open was cut off.
    pub fn finish(&mut self) -> Step {
        let fault = |number| Err(Cause::Unclosed("the JSON list").at(Place::Line(number)));
        self.open_list.take().map_or(Ok(None), fault)
    }
}

/// Takes the object that began on `first_line`, of which `start` has been consumed.
pub(super) fn take_object(
    lines: &mut Lines<impl BufRead>,
    start: &str,
    first_line: u64,
    side: Option<Side>,
) -> Step {
    let place = Place::Line(first_line);
    let text = scan::take_object(lines, start)?.map_err(|cause| cause.at(place))?;
    let object: Object = serde_json::from_str(&text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let line = first_line + error.line().saturating_sub(1) as u64;
        Cause::Described(format!("bad JSON: {cause}")).at(Place::Line(line))
    })?;
    let read = if quest::is_game(&object) {
        quest::read(&object)
    } else if egaroucid::is_game(&object) {
        egaroucid::read(&object)
    } else if row::is_match_summary(&object) {
        return Ok(None);
    } else {
        row::read(&object, side, |concern| lines.warn(concern))
    };
    Record::at(place, read)
}
