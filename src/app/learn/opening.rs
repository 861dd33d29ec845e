//! Random openings, without which players that always choose alike would repeat one game.

use rand::seq::IteratorRandom;

use crate::board::Position;
use crate::util::random::Random;

/// The position after this many random moves, or at the end of the game if that comes first.
pub(super) fn random_opening(random: &mut Random, plies: u32) -> Position {
    random_moves(Position::START, random, plies)
}

/// The same from any position.
pub(super) fn random_moves(start: Position, random: &mut Random, plies: u32) -> Position {
    (0..plies).fold(start, |position, _| {
        let turn = position.legal_moves().choose(random);
        turn.and_then(|turn| position.play(turn)).unwrap_or(position)
    })
}
