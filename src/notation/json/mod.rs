//! JSON: one object a line, or a whole file of one object, or a list of objects or of strings.
//!
//! Objects are cut out of the input one at a time, so a long list or a pipe needs little memory.
//! The keys of an object then tell which program wrote it.

mod collection;
mod egaroucid;
mod quest;
mod row;
mod syntax;

use std::collections::VecDeque;
use std::io::BufRead;

use super::characters::without_leading_blanks;
use super::columns::game_in;
use super::error::{Cause, Place, ReadError};
use super::lines::{Lines, MEBIBYTE};
use super::record::{Record, Step};
use crate::board::Side;
use collection::{Fields, Item};
use syntax::{MAX_OBJECT, Object};

/// Where reading stands in the JSON of one input.
#[derive(Default)]
pub(super) struct Json {
    /// The line on which a list began, until it is closed.
    open_list: Option<u64>,
    /// The records of a collection that are still to be read, and the line on which it began.
    items: VecDeque<Item>,
    first_line: u64,
}

/// Whether a line begins with a key and its colon. A quotation in a PGN comment has no colon.
pub(super) fn begins_with_key(line: &str) -> bool {
    let after_key =
        without_leading_blanks(line).strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| without_leading_blanks(rest).starts_with(':'))
}

/// Whether a line is only `{`, so that the next must tell an object from a PGN comment.
pub(super) fn is_lone_brace(line: &str) -> bool {
    without_leading_blanks(line)
        .strip_prefix('{')
        .is_some_and(|rest| without_leading_blanks(rest).is_empty())
}

impl Json {
    /// Whether JSON begins or goes on in this line.
    pub fn claims(&self, line: &str) -> bool {
        let line = without_leading_blanks(line);
        let opens_list =
            |rest| matches!(without_leading_blanks(rest).chars().next(), None | Some('{' | '"'));
        self.open_list.is_some()
            || line.strip_prefix('{').is_some_and(begins_with_key)
            || line.strip_prefix('[').is_some_and(opens_list)
    }

    /// Takes the next object or string, or a bracket or comma of the list that holds it.
    pub fn take(&mut self, lines: &mut Lines<impl BufRead>, side: Option<Side>) -> Step {
        let Some(line) = lines.peek()? else { return Ok(None) };
        let (number, rest) = (line.number, without_leading_blanks(line.text));
        let blanks = line.text.len() - rest.len();
        match (rest.chars().next(), self.open_list) {
            (Some('{'), _) => return self.take_object(lines, "", number, side),
            (Some('"'), Some(_)) => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                let read = strings.next().transpose().map_err(|error| bad_json(&error, number));
                let length = strings.byte_offset();
                let text = read.inspect_err(|_| lines.advance())?.unwrap_or_default();
                lines.consume(blanks + length);
                return Record::at(Place::Line(number), game_in(&text, side));
            }
            (None, _) if line.is_cut => lines.consume(blanks),
            (None, _) => lines.advance(),
            (Some('['), None) | (Some(']'), Some(_)) => {
                self.open_list = self.open_list.xor(Some(number));
                lines.consume(blanks + 1);
            }
            (Some(','), _) => lines.consume(blanks + 1),
            (Some(_), _) => {
                let cause = Cause::expected("a JSON object or string", rest);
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

    /// Takes the object that began on `first_line`, of which `start` has been consumed. If it is a
    /// collection, [`Json::next_item`] then gives its records.
    pub fn take_object(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        start: &str,
        first_line: u64,
        side: Option<Side>,
    ) -> Step {
        let place = Place::Line(first_line);
        let text = syntax::take_object(lines, start)?.map_err(|cause| cause.at(place))?;
        let fault = match read_object(&text, side).map_err(|error| bad_json(&error, first_line))? {
            Ok(read) => return read.map_or(Ok(None), |record| Record::at(place, Ok(record))),
            // A game with an illegal move is not to be replaced by a list of its positions.
            Err(fault @ Cause::Illegal { .. }) => return Err(fault.at(place)),
            Err(fault) => fault,
        };
        let fields: Fields =
            serde_json::from_str(&text).map_err(|error| bad_json(&error, first_line))?;
        self.items = fields.items(&text).unwrap_or(Err(fault)).map_err(|cause| cause.at(place))?;
        self.first_line = first_line;
        Ok(None)
    }

    /// The next record of the collection that was taken last, if any is left.
    pub fn next_item(&mut self, side: Option<Side>) -> Step {
        while let Some(Item { text, lines_below, name }) = self.items.pop_front() {
            let read = read_object(&text, side)
                .unwrap_or_else(|_| Err(Cause::expected("an object", &text)));
            if let Some(read) = read.transpose() {
                let read = read.map_err(|cause| Cause::Described(format!("{name}: {cause}")));
                return Record::at(Place::Line(self.first_line + lines_below), read);
            }
        }
        Ok(None)
    }
}

/// Reads an object that is one record, or none if it only sums up a match.
fn read_object(
    text: &str,
    side: Option<Side>,
) -> serde_json::Result<Result<Option<Record>, Cause>> {
    if text.len() > MAX_OBJECT {
        return Ok(Err(Cause::TooLong("the JSON object", MAX_OBJECT / MEBIBYTE)));
    }
    let object: Object = serde_json::from_str(text)?;
    Ok(if quest::is_game(&object) {
        quest::read(&object).map(Some)
    } else if egaroucid::is_game(&object) {
        egaroucid::read(&object).map(Some)
    } else if row::is_match_summary(&object) {
        Ok(None)
    } else {
        row::read(&object, side).map(|record| Some(row::with_whole_id(record, text)))
    })
}

/// The fault in the syntax of a value that began on `first_line`.
fn bad_json(error: &serde_json::Error, first_line: u64) -> ReadError {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let line = first_line + error.line().saturating_sub(1) as u64;
    Cause::Described(format!("bad JSON: {cause}")).at(Place::Line(line))
}
