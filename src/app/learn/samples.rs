//! From self-play games to positions with the scores that the network should give them.

use std::io::{BufReader, Read};

use crate::board::{Board, Move, Position, Side};
use crate::eval::DISC;
use crate::notation::selfplay::{GamesError, GamesReader, Ply};

/// Searches solve the last empties, so the evaluator is hardly ever asked below this.
const MIN_EMPTIES: i32 = 5;
/// One game in so many is held out, but no more than [`MAX_HELD_OUT_GAMES`] of a file.
const HELD_OUT_INTERVAL: u64 = 20;
const MAX_HELD_OUT_GAMES: u64 = 5000;

/// Packed, because there are hundreds of millions.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(crate) struct Sample {
    pub board: Board,
    /// For the mover, in hundredths of a disc.
    pub label: i16,
}

impl Sample {
    pub fn empties(self) -> i32 {
        self.board.empties()
    }

    pub fn discs(self) -> f32 {
        f32::from(self.label) / DISC as f32
    }
}

/// Whole games go to one side or the other, since positions of one game share their outcome.
#[derive(Default)]
pub(crate) struct Samples {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

impl Samples {
    /// Adds a file's games, labelled by TD(λ), Richard Sutton's temporal-difference method. A
    /// position's label is `lambda` times the next one's, and the rest is its own search score.
    pub fn add_games(&mut self, input: impl Read, lambda: f32) -> Result<(), GamesError> {
        let mut reader = GamesReader::new(BufReader::new(input))?;
        while let Some(game) = reader.next_game()? {
            let number = reader.games_read;
            let positions = replay(&game).ok_or(GamesError::Damaged(number, "illegal move"))?;
            let is_held_out =
                number % HELD_OUT_INTERVAL == 0 && number / HELD_OUT_INTERVAL <= MAX_HELD_OUT_GAMES;
            let samples = if is_held_out { &mut self.held_out } else { &mut self.training };
            samples.extend(
                label(&game, &positions, lambda).filter(|sample| sample.empties() >= MIN_EMPTIES),
            );
        }
        Ok(())
    }

    /// Tells one set of games from another, whatever their labels and the names of their files.
    pub fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for &Sample { board, .. } in &self.training {
            checksum.update([board.mover, board.opponent].map(u64::to_le_bytes).as_flattened());
        }
        checksum.finalize()
    }
}

/// The position before each ply, after any pass.
fn replay(game: &[Ply]) -> Option<Vec<Position>> {
    let mut position = Position::START;
    let mut positions = Vec::with_capacity(game.len());
    for ply in game {
        let turn = Move::Place(ply.square);
        let next = position.play(turn).or_else(|| {
            position = position.play(Move::Pass)?;
            position.play(turn)
        })?;
        positions.push(std::mem::replace(&mut position, next));
    }
    Some(positions)
}

/// Walks back from the end. What follows a random move says nothing of the position before it.
fn label(game: &[Ply], positions: &[Position], lambda: f32) -> impl Iterator<Item = Sample> {
    let mut later_for_black: Option<f32> = None;
    game.iter().zip(positions).rev().filter_map(move |(ply, position)| {
        let sign = if position.side_to_move() == Side::Black { 1.0 } else { -1.0 };
        let own = f32::from(ply.score?);
        let label = match later_for_black {
            Some(later) if !ply.is_random && !ply.is_exact => own + lambda * (sign * later - own),
            _ => own,
        };
        later_for_black = Some(sign * label);
        Some(Sample { board: position.board(), label: label.round() as i16 })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;

    #[test]
    fn labels_blend_backward_and_stop_at_a_random_move() {
        let ply = |score, is_random| Ply {
            square: Square::first_of(1),
            score,
            is_exact: false,
            is_random,
        };
        let game = [
            ply(None, true),
            ply(Some(100), false),
            ply(Some(300), true),
            ply(Some(0), false),
            ply(Some(800), false),
        ];
        // Black moves twice at the end, as after a pass.
        let positions = [Side::Black, Side::White, Side::Black, Side::Black, Side::Black]
            .map(|side| Position::from_board(Position::START.board(), side));
        let labels: Vec<i16> = label(&game, &positions, 0.5).map(|sample| sample.label).collect();
        assert_eq!(labels, [800, 400, 300, -100]);
    }
}
