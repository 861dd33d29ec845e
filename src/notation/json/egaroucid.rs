//! Egaroucid's saved games: an object with a board for each number of discs.
//!
//! A game may begin late, and its board may have been edited midway. The record is the last run of
//! boards that follow from each other.

use serde_json::Value;

use super::syntax::{Object, text, whole};
use crate::board::{Move, Position, Side, Square};
use crate::game::Game;
use crate::notation::error::Cause;
use crate::notation::record::{Metadata, Record};

pub(super) fn is_game(object: &Object) -> bool {
    entries(object).any(|(_, entry)| entry.get("board_player").is_some())
}

/// The entries whose keys are numbers of discs, in no order.
fn entries(object: &Object) -> impl Iterator<Item = (u8, &Value)> {
    object.iter().filter_map(|(key, entry)| Some((key.parse().ok()?, entry)))
}

pub(super) fn read(object: &Object) -> Result<Record, Cause> {
    let mut entries: Vec<_> = entries(object).collect();
    entries.sort_by_key(|&(discs, _)| discs);
    let mut game = Game::default();
    for (index, (discs, entry)) in entries.into_iter().enumerate() {
        let position = position(entry).ok_or_else(|| {
            Cause::Described(format!("entry {discs}: expected two 64-bit boards that share no square, and a player of 0 or 1"))
        })?;
        if index == 0 || !follow(&mut game, &entry["policy"], position) {
            game = Game::new(position);
        }
    }
    let field = |key| object.get(key).and_then(text);
    let metadata = Metadata {
        black: field("black_player"),
        white: field("white_player"),
        date: field("date"),
        tags: field("memo").map(|memo| ("Notes".to_owned(), memo)).into_iter().collect(),
        ..Metadata::default()
    };
    Ok(Record { metadata, ..game.into() })
}

/// Egaroucid has a1 as bit 63, and h8 as bit 0.
fn position(entry: &Value) -> Option<Position> {
    let discs = |key| Some(u64::try_from(whole(&entry[key])?).ok()?.reverse_bits());
    let (mover, opponent) = (discs("board_player")?, discs("board_opponent")?);
    let side = *[Side::Black, Side::White].get(usize::try_from(whole(&entry["player"])?).ok()?)?;
    Position::from_discs(mover, opponent, side)
}

/// Plays the move that led to a position, and any pass around it. False if it leads elsewhere.
fn follow(game: &mut Game, policy: &Value, position: Position) -> bool {
    let index = whole(policy).and_then(|bit| usize::try_from(63_i128.checked_sub(bit)?).ok());
    let Some(square) = index.and_then(Square::from_index) else { return false };
    let discs = |position: Position| [Side::Black, Side::White].map(|side| position.discs(side));
    game.play_after_forced_pass(Move::Place(square)).is_ok()
        && discs(game.position()) == discs(position)
        && (game.position() == position || position.is_over() || game.play(Move::Pass).is_ok())
}
