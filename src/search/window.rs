//! The range of scores that a search must tell apart.

use super::draft::Draft;
use crate::eval::{DISC, MAX_SCORE};

/// Final margins are even, so two of them differ by at least this.
pub(super) const FINAL_STEP: i32 = 2 * DISC;
/// Beyond every score, and an even number of discs like every final margin.
pub(super) const INFINITY: i32 = MAX_SCORE + FINAL_STEP;

/// A result at or below `alpha` is an upper bound, one at or above `beta` a lower bound, and one
/// in between the score itself. In a search to the end, both are even numbers of discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window { alpha: -INFINITY, beta: INFINITY };
    /// Tells only wins, draws and losses apart.
    pub const AROUND_DRAW: Window = Window { alpha: -FINAL_STEP, beta: FINAL_STEP };

    /// The null window that asks whether the score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32, draft: Draft) -> Window {
        Window { alpha, beta: alpha + step(draft) }
    }

    /// The null window that asks whether the score reaches `beta`.
    #[inline(always)]
    pub fn reaching(beta: i32, draft: Draft) -> Window {
        Window { alpha: beta - step(draft), beta }
    }

    /// Whether no score fits inside, so that the answer is only yes or no.
    #[inline(always)]
    pub fn is_null(self, draft: Draft) -> bool {
        self.beta - self.alpha <= step(draft)
    }

    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    #[inline(always)]
    pub fn middle(self) -> i32 {
        (self.alpha + self.beta) / 2
    }
}

/// The smallest difference between two scores.
#[inline(always)]
pub(super) fn step(draft: Draft) -> i32 {
    if draft.reaches_the_end() { FINAL_STEP } else { 1 }
}

/// The nearest score that a search of this draft can return.
pub(super) fn nearest_score(estimate: i32, draft: Draft) -> i32 {
    let step = step(draft);
    (estimate + step / 2).div_euclid(step) * step
}
