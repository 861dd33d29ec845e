//! Seeded positions and plain references that the unit tests share.

use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};

use crate::board::{Board, Position, Square};
use crate::game::Game;
use crate::util::random::{Random, stream};

pub fn seeded(seed: u64) -> Random {
    stream(seed, 0)
}

/// Discs scattered at random, often lopsided, so that passes and wipe-outs are common.
pub fn random_board(random: &mut Random, empties: usize) -> Board {
    let mut squares: Vec<Square> = Square::all().collect();
    squares.shuffle(random);
    let (mover, opponent) = squares[empties..].split_at(random.random_range(0..=64 - empties));
    let set = |squares: &[Square]| squares.iter().map(|square| square.bit()).sum();
    Board { mover: set(mover), opponent: set(opponent) }
}

/// Random moves from the start, until `empties` squares are left or the game is over.
pub fn random_game(random: &mut Random, empties: u32) -> Game {
    let mut game = Game::new(Position::START);
    while game.position().empties() > empties
        && let Some(turn) = game.position().legal_moves().choose(random)
    {
        game.play(turn).unwrap();
    }
    game
}

/// The mover's margin under perfect play, by walking every line to its end.
pub fn minimax(position: Position) -> i32 {
    let scores = position.legal_moves().map(|turn| -minimax(position.play(turn).unwrap()));
    scores.max().unwrap_or_else(|| position.board().final_margin())
}
