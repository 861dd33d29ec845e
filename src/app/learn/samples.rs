//! From self-play games to positions with the scores that the network should give them.

use super::stretch::{self, Correction};
use super::turns::Turn;
use crate::board::Board;
use crate::eval::{DISC, MIN_LEARNED_EMPTIES};

/// A position with its label. It is packed, because millions are shuffled at a time.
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

    /// What the network should say, in discs.
    pub fn target(self) -> f32 {
        stretch::OF_LABELS.apply(self.label.into()) / DISC as f32
    }
}

/// A game's positions from the last to the first, labelled by TD(λ), Richard Sutton's
/// temporal-difference method. A position's label is `lambda` times the next one's, and the rest is
/// its own search score, corrected.
pub(super) fn labelled(turns: &[Turn], correction: &Correction, lambda: f32) -> Vec<Sample> {
    let (mut later, mut samples) = (None::<f32>, Vec::with_capacity(turns.len()));
    for &turn @ Turn { board, sign, is_exact, .. } in turns.iter().rev() {
        let own = correction.score(turn);
        let label = match later {
            Some(later) if turn.learns_from_later() => own + lambda * (sign * later - own),
            _ => own,
        };
        later = Some(sign * label);
        samples.push(Sample { board, label: label.round() as i16, is_exact });
    }
    samples.retain(|sample| sample.empties() >= MIN_LEARNED_EMPTIES);
    samples
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    #[test]
    fn labels_blend_backward_and_stop_at_a_random_move() {
        let board = Position::START.board();
        let turn = |sign, score, is_random| Turn { board, sign, score, is_exact: false, is_random };
        // One side moves twice at the end, as after a pass.
        let turns = [
            turn(-1.0, 100.0, false),
            turn(1.0, 300.0, true),
            turn(1.0, 0.0, false),
            turn(1.0, 800.0, false),
        ];
        let samples = labelled(&turns, &Correction::NONE, 0.5);
        assert_eq!(samples.iter().map(|it| it.label).collect::<Vec<_>>(), [800, 400, 300, -100]);
    }

    #[test]
    fn an_estimated_lead_is_overstated_just_as_an_exact_one_is() {
        let target =
            |is_exact| Sample { board: Position::START.board(), label: 800, is_exact }.target();
        assert!(target(false) > 8.5 && target(false) == target(true));
    }
}
