//! From self-play games to positions with the scores that the network should give them.

use crate::board::Board;
use crate::board::kernel::{Kernel, Portable};
use crate::eval::DISC;
use crate::notation::selfplay::{Ply, ScoredGame};

/// Searches solve the last empties, so the evaluator is hardly ever asked below this.
const MIN_EMPTIES: i32 = 5;

/// Packed, because millions are shuffled at a time.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(crate) struct Sample {
    pub board: Board,
    /// For the mover, in hundredths of a disc.
    pub label: i16,
    pub is_exact: bool,
}

impl Sample {
    pub fn empties(self) -> i32 {
        self.board.empties()
    }

    pub fn discs(self) -> f32 {
        f32::from(self.label) / DISC as f32
    }
}

/// A game's positions from the last to the first, labelled by TD(λ), Richard Sutton's
/// temporal-difference method. A position's label is `lambda` times the next one's, and the rest is
/// its own search score. `None` if a move is illegal.
pub(super) fn labelled(game: &ScoredGame, lambda: f32) -> Option<Vec<Sample>> {
    let mut samples = label(&game.plies, &replay(game)?, lambda);
    samples.retain(|sample| sample.empties() >= MIN_EMPTIES);
    Some(samples)
}

/// The board before each ply, after any pass, with 1 if Black is to move and -1 if White is.
fn replay(game: &ScoredGame) -> Option<Vec<(Board, f32)>> {
    let (mut board, mut sign) = (game.start, 1.0);
    let mut turns = Vec::with_capacity(game.plies.len());
    for &Ply { square, .. } in &game.plies {
        let mut flips = Portable.flips(board, square);
        if flips == 0 && Portable.moves(board) == 0 {
            (board, sign) = (board.passed(), -sign);
            flips = Portable.flips(board, square);
        }
        if flips == 0 || board.empty_squares() & square.bit() == 0 {
            return None;
        }
        turns.push((board, sign));
        (board, sign) = (board.played(square, flips), -sign);
    }
    Some(turns)
}

/// Walks back from the end. What follows a random move says nothing of the position before it.
fn label(plies: &[Ply], turns: &[(Board, f32)], lambda: f32) -> Vec<Sample> {
    let (mut later_for_black, mut samples) = (None::<f32>, Vec::with_capacity(plies.len()));
    for (ply, &(board, sign)) in plies.iter().zip(turns).rev() {
        let Some(own) = ply.score.map(f32::from) else { continue };
        let label = match later_for_black {
            Some(later) if !ply.is_random && !ply.is_exact => own + lambda * (sign * later - own),
            _ => own,
        };
        later_for_black = Some(sign * label);
        samples.push(Sample { board, label: label.round() as i16, is_exact: ply.is_exact });
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Position, Square};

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
        let turns = [1.0, -1.0, 1.0, 1.0, 1.0].map(|sign| (Position::START.board(), sign));
        let labels: Vec<i16> =
            label(&game, &turns, 0.5).iter().map(|sample| sample.label).collect();
        assert_eq!(labels, [800, 400, 300, -100]);
    }
}
