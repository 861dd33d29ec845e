//! Othello Quest's games: `{"players": [...], "position": {"moves": [{"m": "f5", "t": 1200}]}}`.

use std::time::Duration;

use serde_json::Value;

use super::values::{Object, text, whole};
use crate::board::Move;
use crate::game::Game;
use crate::notation::error::Cause;
use crate::notation::plain::{content, kind, read_line};
use crate::notation::record::{Metadata, MoveNote, Record};
use crate::notation::replay;
use crate::notation::tags::check_size;

pub(super) fn is_game(object: &Object) -> bool {
    object.get("position").is_some_and(|position| position["moves"].is_array())
}

pub(super) fn read(object: &Object) -> Result<Record, Cause> {
    let position = &object["position"];
    text(&position["size"]).map_or(Ok(()), |size| check_size(&size))?;
    let (mut game, mut metadata) = (opening(&position["startPos"])?, players(object));
    for entry in position["moves"].as_array().into_iter().flatten() {
        match (entry.get("m").filter(|turn| !turn.is_null()), is_ending(entry)) {
            (Some(turn), _) => {
                let length = game.moves().len();
                play(&mut game, turn)?;
                let time =
                    whole(&entry["t"]).and_then(|it| it.try_into().ok()).map(Duration::from_millis);
                if game.moves().len() > length {
                    metadata.note_last_move(&game, MoveNote { evaluation: None, time });
                }
            }
            (None, true) => note_ending(&mut metadata, entry["s"].as_str().unwrap_or_default()),
            (None, false) => return Err(replay::unreadable_move(&game, &entry.to_string())),
        }
    }
    Ok(Record { metadata, ..game.into() })
}

/// Whether an entry without a move has only what those have: a time, and how the game ended.
fn is_ending(entry: &Value) -> bool {
    entry.as_object().is_some_and(|it| it.contains_key("s") || it.keys().all(|key| key.len() == 1))
}

/// The moves that were made for the players, as in a game from a random opening.
fn opening(start: &Value) -> Result<Game, Cause> {
    let mut game = Game::default();
    match start {
        Value::Null => {}
        Value::String(line) if line.trim().is_empty() => {}
        Value::String(line) => {
            let line = content(line);
            game = read_line(&line, &kind(&line), None)?.0.game;
        }
        Value::Array(moves) => {
            moves.iter().try_for_each(|turn| play(&mut game, turn.get("m").unwrap_or(turn)))?;
        }
        other => return Err(Cause::expected("moves in startPos", &other.to_string())),
    }
    Ok(game)
}

fn play(game: &mut Game, turn: &Value) -> Result<(), Cause> {
    let written = text(turn).unwrap_or_default();
    let turn = if written.trim() == "-" { Ok(Move::Pass) } else { written.parse() };
    let turn = turn.map_err(|_| replay::unreadable_move(game, &written))?;
    replay::play(game, turn)
}

fn players(object: &Object) -> Metadata {
    let player = |index: usize| object.get("players").map_or(&Value::Null, |all| &all[index]);
    let name = |index| text(&player(index)["name"]).or_else(|| text(&player(index)["id"]));
    let rating =
        |(index, key): (usize, &str)| Some((key.to_owned(), text(&player(index)["oldR"])?));
    Metadata {
        black: name(0),
        white: name(1),
        date: object.get("created").and_then(text),
        tags: ["BlackElo", "WhiteElo"].into_iter().enumerate().filter_map(rating).collect(),
        ..Metadata::default()
    }
}

/// An entry without a move says how the game ended. It does not say who gave up, which need not be
/// the side to move, so it is kept as it is written and gives no result.
fn note_ending(metadata: &mut Metadata, ending: &str) {
    if !ending.is_empty() && metadata.tag("Termination").is_none() {
        metadata.tags.push(("Termination".to_owned(), ending.to_owned()));
    }
}
