//! Playing the moves of a record, by the rules on passes that all notations share.

use super::error::{Cause, Excerpt};
use super::names::colour;
use crate::board::{Move, Side};
use crate::game::Game;

/// Plays a written move, after a forced pass if that was left out. A pass after the end is ignored.
pub(super) fn play(game: &mut Game, turn: Move) -> Result<(), Cause> {
    if turn == Move::Pass && game.position().is_over() {
        return Ok(());
    }
    let played = game.play_after_forced_pass(turn);
    played.map_err(|reason| Cause::Illegal { turn, ply: next_ply(game), reason })
}

/// Like [`play`], for notations that say who moves.
pub(super) fn play_as(game: &mut Game, side: Side, turn: Move) -> Result<(), Cause> {
    let position = game.position();
    let pass_left_out = turn != Move::Pass && position.must_pass();
    let on_turn = position.side_to_move();
    let mover = if pass_left_out { on_turn.opponent() } else { on_turn };
    if side != mover && !position.is_over() {
        return Err(Cause::OutOfTurn { turn, ply: next_ply(game), mover: colour(mover) });
    }
    play(game, turn)
}

/// The fault of finding `text` where the game's next move should be.
pub(super) fn unreadable_move(game: &Game, text: &str) -> Cause {
    Cause::UnreadableMove { text: Excerpt::of(text), ply: next_ply(game) }
}

/// Plies count discs placed, from 1, so they do not depend on whether passes are written.
fn next_ply(game: &Game) -> usize {
    game.moves().iter().filter(|&&turn| turn != Move::Pass).count() + 1
}

/// Each move with the side that makes it.
pub(super) fn moves_with_sides(game: &Game) -> impl Iterator<Item = (Side, Move)> {
    game.positions().iter().zip(game.moves()).map(|(before, &turn)| (before.side_to_move(), turn))
}
