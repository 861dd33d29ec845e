//! What a review comes to: each side's losses, and the move that changed the result.

use std::cmp::Reverse;

use super::{Loss, Review, ReviewedMove};
use crate::board::Side;
use crate::eval::{DISC, Score};

/// A smaller loss is within the noise of an estimate, and is not held up as a mistake.
const MISTAKE: i32 = DISC;
/// An estimate is often off by this much, so a smaller one favours nobody.
const ESTIMATED_LEAD: i32 = 4 * DISC;
/// How many of a side's mistakes count as its worst.
const WORST_MOVES: usize = 3;

/// Whom a score favours, in Black's order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// White wins, or leads by an estimate of 4 discs or more.
    WhiteAhead,
    /// A draw, or a smaller estimate.
    Even,
    /// The same for Black as `WhiteAhead`.
    BlackAhead,
}

impl Standing {
    fn of(score_for_black: Score, is_exact: bool) -> Standing {
        let lead = if is_exact { DISC } else { ESTIMATED_LEAD };
        match score_for_black.hundredths() {
            hundredths if hundredths >= lead => Standing::BlackAhead,
            hundredths if hundredths <= -lead => Standing::WhiteAhead,
            _ => Standing::Even,
        }
    }
}

/// A mistake that changed who is ahead.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TurningPoint<'a> {
    /// The move.
    pub mistake: &'a ReviewedMove,
    /// The standing that the best move would have kept.
    pub from: Standing,
    /// The standing after the move.
    pub to: Standing,
}

impl Review {
    /// What all the moves of a side cost.
    pub fn loss(&self, side: Side) -> Loss {
        self.moves_of(side).map(ReviewedMove::loss).sum()
    }

    /// The part of [`Review::loss`] that is proven.
    pub fn exact_loss(&self, side: Side) -> Loss {
        self.moves_of(side).filter(|turn| turn.is_exact()).map(ReviewedMove::loss).sum()
    }

    /// The three costliest mistakes of a side, worst first.
    pub fn worst_moves(&self, side: Side) -> Vec<&ReviewedMove> {
        let mut mistakes: Vec<_> = self.moves_of(side).filter(|turn| turn.is_mistake()).collect();
        mistakes.sort_by_key(|turn| Reverse(turn.loss()));
        mistakes.truncate(WORST_MOVES);
        mistakes
    }

    /// The last mistake that moved the game toward the standing in which it ended.
    ///
    /// Estimates also drift from one search to the next, which is nobody's doing. If only that took
    /// away the last lead that did not hold, there is no turning point.
    pub fn turning_point(&self) -> Option<TurningPoint<'_>> {
        let end = self.moves.last()?.change().to;
        let distance = |standing: Standing| (standing as i32 - end as i32).abs();
        let is_lost_lead = |standing| standing != end && standing != Standing::Even;
        for change in self.moves.iter().rev().map(ReviewedMove::change) {
            if is_lost_lead(change.to) {
                break;
            }
            if change.mistake.is_mistake() && distance(change.to) < distance(change.from) {
                return Some(change);
            }
        }
        None
    }

    fn moves_of(&self, side: Side) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().filter(move |turn| turn.side() == side)
    }
}

impl ReviewedMove {
    /// Whether the loss is large enough to point out: a disc or more.
    pub fn is_mistake(&self) -> bool {
        self.loss().hundredths() >= MISTAKE
    }

    /// The standings before and after the move, both by the move's own search.
    fn change(&self) -> TurningPoint<'_> {
        let [from, to] = [self.best.score, self.played.score]
            .map(|score| Standing::of(self.for_black(score), self.is_exact()));
        TurningPoint { mistake: self, from, to }
    }
}
