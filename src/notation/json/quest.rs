//! Othello Quest's games: `{"players": [...], "position": {"moves": [{"m": "f5", "t": 1200}]}}`.

use std::time::Duration;

use serde_json::Value;

use super::syntax::{Object, text, whole};
use crate::board::Move;
use crate::game::Game;
use crate::notation::error::Cause;
use crate::notation::plain::{content, kind, read_line};
use crate::notation::record::{Metadata, MoveNote, Record};
use crate::notation::replay::{self, Builder};
use crate::notation::tags::{check_size, check_variant};

pub(super) fn is_game(object: &Object) -> bool {
    object.get("position").is_some_and(|position| position["moves"].is_array())
}

pub(super) fn read(object: &Object) -> Result<Record, Cause> {
    let position = &object["position"];
    text(&position["size"]).map_or(Ok(()), |size| check_size(&size))?;
    let mut variants = ["gtype", "variant"].into_iter().filter_map(|key| text(object.get(key)?));
    variants.try_for_each(|name| check_variant(&name))?;
    let (mut builder, mut metadata) =
        (Builder::new(opening(&position["startPos"])?), players(object));
    for entry in position["moves"].as_array().into_iter().flatten() {
        match (entry.get("m").filter(|turn| !turn.is_null()), is_ending(entry)) {
            (Some(turn), _) => {
                let turn = move_in(builder.main_line(), turn)?;
                let time =
                    whole(&entry["t"]).and_then(|it| it.try_into().ok()).map(Duration::from_millis);
                builder.play_noted(None, turn, MoveNote { evaluation: None, time })?;
            }
            (None, true) => note_ending(&mut metadata, entry["s"].as_str().unwrap_or_default()),
            (None, false) => builder.refuse_word(&entry.to_string())?,
        }
    }
    Ok(Record { metadata, ..builder.finish() })
}

/// Whether an entry without a move marks the end of the game, and so has only a time and the kind
/// of ending.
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
            for entry in moves {
                let turn = move_in(&game, entry.get("m").unwrap_or(entry))?;
                replay::play(&mut game, turn)?;
            }
        }
        other => return Err(Cause::expected("moves in startPos", &other.to_string())),
    }
    Ok(game)
}

/// The game's next move.
fn move_in(game: &Game, turn: &Value) -> Result<Move, Cause> {
    let written = text(turn).unwrap_or_default();
    let turn = if written.trim() == "-" { Ok(Move::Pass) } else { written.parse() };
    turn.map_err(|_| replay::unreadable_move(game, &written))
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
