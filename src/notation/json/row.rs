//! An object that is a row of a table, such as a line of a data set or of our own output.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::syntax::{Object, text};
use crate::board::{Move, Position, Side};
use crate::notation::columns::{Column, Layout, exact_score, plain_name};
use crate::notation::error::{Cause, Excerpt};
use crate::notation::record::{Metadata, Outcome, Record, SavedVerdict};
use crate::notation::replay;

/// Whether this is the last line of `outflank match` or `tournament`, which follows its games.
pub(super) fn is_match_summary(object: &Object) -> bool {
    object.contains_key("scheduled")
        && ["elo", "standings"].iter().any(|&key| object.contains_key(key))
}

/// `side` is the side to move if the object states none.
pub(super) fn read(object: &Object, side: Option<Side>) -> Result<Record, Cause> {
    if let (Some(totals), Some(Value::Array(moves))) = (object.get("totals"), object.get("moves")) {
        return reviewed_game(object, totals, moves);
    }
    let layout = Layout::of(object.keys().map(String::as_str));
    if layout.is_ambiguous {
        return Err(Cause::Inconsistent("two keys name the board, the side or the moves"));
    }
    if !layout.is_usable() && layout.place(Column::Error).is_none() {
        let keys: Vec<&str> = object.keys().map(String::as_str).collect();
        return Err(Cause::Keys(Excerpt::in_full(&keys.join(", "))));
    }
    if layout
        .place(Column::Moves)
        .and_then(|place| object.values().nth(place))
        .is_some_and(lists_games)
    {
        return Err(Cause::Inconsistent(
            "a list of moves holds more than a move in one item; give an object for each game",
        ));
    }
    let cells: Vec<Option<String>> = object.values().map(cell).collect();
    let row = layout.row(|index| cells[index].as_deref());
    let mut record = row.record(side)?;
    // A cell would lose the type of an id, and take an empty list for none.
    let value = |column| object.values().nth(layout.place(column)?).filter(|it| !it.is_null());
    if let Some(id) = value(Column::Id) {
        record.query.get_or_insert_default().id = Some(id.clone());
    }
    if let Some(moves @ Value::Array(_)) = value(Column::MovesToSearch) {
        record.query.get_or_insert_default().moves_to_search = cell(moves);
    } else if let Some(Value::Array(lines)) = object.get("moves")
        // One move may be exact while the position is not.
        && row.exact_score().is_some()
        && lines.first().and_then(exact_line).is_some()
    {
        // The list ends at the first estimate, since a gap could pass a move off as the next best.
        record.scores.clear();
        lines.iter().map_while(exact_line).all(|scored| record.add_score(scored));
    }
    Ok(record)
}

/// Gives a record the digits of its id as text, if they are too many for a number of 64 bits.
pub(super) fn with_whole_id(mut record: Record, object: &str) -> Record {
    if let Some(id) = record.query.as_mut().and_then(|it| it.id.as_mut()).filter(|id| id.is_f64()) {
        let keys: BTreeMap<String, &RawValue> = serde_json::from_str(object).unwrap_or_default();
        let written = keys.iter().find(|(key, _)| plain_name(key) == "id").map(|it| it.1.get());
        if let Some(digits) = written.filter(|it| !it.contains(['.', 'e', 'E'])) {
            *id = digits.into();
        }
    }
    record
}

/// The move and the score of one of the lines that `analyze` and `solve` list, if it is exact.
fn exact_line(line: &Value) -> Option<(Move, i32)> {
    (line["certainty"] == "exact" && line["pv"].is_array()).then_some(())?;
    exact_score(line["move"].as_str()?, &text(&line["score"])?)
}

/// Whether a value is a data frame's whole column of transcripts.
fn lists_games(moves: &Value) -> bool {
    let is_several = |item: &str| item.len() > 2 && item.trim().parse::<Move>().is_err();
    moves.as_array().is_some_and(|items| {
        items.len() > 1 && items.iter().filter_map(Value::as_str).any(is_several)
    })
}

/// A value as the cell of a table. Our own list of scored moves gives no cell, since it is not a
/// game.
fn cell(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) if items.iter().any(|item| item.get("pv").is_some()) => None,
        Value::Array(items) => {
            let word = |item: &Value| cell(item.get("move").unwrap_or(item)).unwrap_or("?".into());
            Some(items.iter().map(|item| word(item) + " ").collect())
        }
        Value::Bool(_) | Value::Object(_) => Some(value.to_string()),
        _ => text(value),
    }
}

/// The game of a line of `outflank review`, with its verdicts.
fn reviewed_game(object: &Object, totals: &Value, moves: &[Value]) -> Result<Record, Cause> {
    let first = moves.first().and_then(Value::as_object);
    let first = first.ok_or(Cause::Inconsistent("a review without moves"))?;
    let mut game = read(first, None)?.game;
    for written in moves.iter().map(|entry| text(&entry["move"]).unwrap_or_default()) {
        let turn: Move = written.parse().map_err(|_| replay::unreadable_move(&game, &written))?;
        replay::play(&mut game, turn)?;
    }
    let [black, white] = ["X", "O"].map(|side| text(&totals[side]["name"]));
    let [event, date, result] =
        ["event", "date", "recorded_result"].map(|key| text(object.get(key)?));
    let result = result.and_then(|result| Outcome::typed(&result));
    let metadata = Metadata { black, white, event, date, result, ..Metadata::default() };
    let is_complete = object.get("complete") != Some(&Value::Bool(false));
    let judged = moves.iter().zip(game.positions()).filter(|_| is_complete);
    let verdicts = Some(judged.map_while(|(entry, before)| verdict(entry, before)).collect());
    Ok(Record { metadata, verdicts, ..game.into() })
}

fn verdict(entry: &Value, before: &Position) -> Option<SavedVerdict> {
    let hundredths = |key: &str| {
        let discs = entry[key].as_f64().filter(|discs| discs.abs() <= 64.0)?;
        Some((100.0 * discs).round() as i16)
    };
    let (score, best_score) = (hundredths("score")?, hundredths("best_score")?);
    let best = entry["best"].as_str()?.parse().ok()?;
    let grade = SavedVerdict::GRADES.iter().position(|&name| entry["grade"] == name);
    let (is_exact, grade) = (entry["exact"].as_bool()?, grade.map(|place| place as u8));
    (score <= best_score && before.play(best).is_some()).then_some(SavedVerdict {
        best,
        score,
        best_score,
        is_exact,
        grade,
    })
}
