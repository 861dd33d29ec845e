//! Backed-up scores that hold for every contempt at once.

use std::ops::Neg;

use crate::board::Side;
use crate::eval::{MAX_SCORE, Score};

/// What a proven draw counts for Black, in hundredths of a disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Contempt(i32);

impl Contempt {
    pub fn new(hundredths: i32) -> Option<Contempt> {
        (-MAX_SCORE..=MAX_SCORE).contains(&hundredths).then_some(Contempt(hundredths))
    }
}

/// The mover's score in hundredths of a disc, between two extremes. Negamax only ever picks one of
/// the leaves' scores, so its result is the worth of a draw, clamped to these two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value {
    if_draws_lose: i32,
    if_draws_win: i32,
}

impl Value {
    pub const WORST: Value = Value { if_draws_lose: -MAX_SCORE, if_draws_win: -MAX_SCORE };
    pub const DRAW: Value = Value { if_draws_lose: -MAX_SCORE, if_draws_win: MAX_SCORE };

    /// The value of having the choice between two.
    pub fn max(self, other: Value) -> Value {
        Value {
            if_draws_lose: self.if_draws_lose.max(other.if_draws_lose),
            if_draws_win: self.if_draws_win.max(other.if_draws_win),
        }
    }

    pub fn score(self, mover: Side, Contempt(for_black): Contempt) -> Score {
        let draw = if mover == Side::Black { for_black } else { -for_black };
        Score::from_hundredths(draw.clamp(self.if_draws_lose, self.if_draws_win))
    }

    /// In hundredths of a disc, without contempt.
    pub fn neutral(self) -> i32 {
        self.score(Side::Black, Contempt::default()).hundredths()
    }
}

impl From<Score> for Value {
    fn from(score: Score) -> Value {
        Value { if_draws_lose: score.hundredths(), if_draws_win: score.hundredths() }
    }
}

impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        Value { if_draws_lose: -self.if_draws_win, if_draws_win: -self.if_draws_lose }
    }
}
