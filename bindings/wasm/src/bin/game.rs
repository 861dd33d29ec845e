//! The rules and the notations, for the class `Game`.
//!
//! That class keeps a game's positions as texts, and these functions keep nothing. So a game is an
//! ordinary object of JavaScript, which nobody has to free.
#![no_main]

use outflank::notation::Format;
use outflank::{Game, Move, Position, Side, request};
use serde::Serialize;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Moves, with the position before each and then the last one.
#[derive(Serialize)]
struct Steps<'a> {
    moves: &'a [Move],
    positions: Vec<String>,
    warnings: Vec<String>,
}

fn steps(game: &Game, warnings: Vec<String>) -> Result<String, JsError> {
    let positions = game.positions().iter().map(Position::to_string).collect();
    Ok(serde_json::to_string(&Steps { moves: game.moves(), positions, warnings })?)
}

/// The steps of the one game or board in a text.
#[wasm_bindgen]
pub fn parse(text: &str) -> Result<String, JsError> {
    let (record, warnings) = request::read(text)?;
    steps(&record.game, warnings.iter().map(ToString::to_string).collect())
}

/// The steps of a move, which are two if a forced pass comes first.
#[wasm_bindgen]
pub fn play(position: &str, name: &str) -> Result<String, JsError> {
    let (mut game, turn) = (Game::new(position.parse()?), name.parse()?);
    let illegal = |why| JsError::new(&format!("illegal move {turn}: {why}"));
    game.play_after_forced_pass(turn).map_err(illegal)?;
    steps(&game, Vec::new())
}

/// What the rules say of a position.
#[derive(Serialize)]
struct Facts {
    legal: Vec<Move>,
    empties: u32,
    result: Option<i32>,
}

#[wasm_bindgen]
pub fn facts(position: &str) -> Result<String, JsError> {
    let position: Position = position.parse()?;
    let (legal, result) = (position.legal_moves().collect(), position.final_margin(Side::Black));
    Ok(serde_json::to_string(&Facts { legal, empties: position.empties(), result })?)
}

#[wasm_bindgen(js_name = discCount)]
pub fn disc_count(position: &str, side: &str) -> Result<u32, JsError> {
    Ok(position.parse::<Position>()?.disc_count(side.parse()?))
}

/// The record that was read from `source`, in a notation, with these moves in place of its own.
#[wasm_bindgen]
pub fn write(source: &str, moves: &str, notation: &str) -> Result<String, JsError> {
    let (format, origin) = (notation.parse::<Format>()?, request::read(source)?.0);
    let mut game = Game::new(origin.game.start());
    for name in moves.split_whitespace() {
        game.play(name.parse()?)?;
    }
    Ok(format.write(&origin.with_game(&game)))
}
