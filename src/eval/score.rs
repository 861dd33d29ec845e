//! The unit of evaluation.

use std::fmt;
use std::ops::Neg;

use serde::{Serialize, Serializer};

/// Evaluators and the search count in hundredths of a disc.
pub(crate) const DISC: i32 = 100;
/// The score of winning every square.
pub(crate) const MAX_SCORE: i32 = 64 * DISC;

/// A final margin, known or expected, for the side to move: from -64 to +64 discs.
///
/// Empty squares go to the winner. It displays with its sign, and with two decimals unless it is
/// a whole number: `+18`, `-0.25`. It serialises as a number of discs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i16);

impl Score {
    /// The bounds of a score of which nothing is proven.
    pub(crate) const UNBOUNDED: (Score, Score) =
        (Score(-MAX_SCORE as i16), Score(MAX_SCORE as i16));

    pub(crate) fn from_hundredths(hundredths: i32) -> Score {
        Score(hundredths.clamp(-MAX_SCORE, MAX_SCORE) as i16)
    }

    pub(crate) fn from_discs(discs: i32) -> Score {
        Score::from_hundredths(discs.saturating_mul(DISC))
    }

    /// The margin in hundredths of a disc, for arithmetic without rounding.
    pub fn hundredths(self) -> i32 {
        self.0.into()
    }

    /// The margin in discs.
    pub fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(DISC)
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.hundredths() % DISC == 0 { 0 } else { 2 };
        formatter.pad(&format!("{:+.decimals$}", self.discs()))
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_discs(self.hundredths(), serializer)
    }
}

/// Hundredths of a disc as a number of discs, which has no decimals if it is whole.
pub(crate) fn serialize_discs<S: Serializer>(hundredths: i32, to: S) -> Result<S::Ok, S::Error> {
    match hundredths % DISC {
        0 => to.serialize_i32(hundredths / DISC),
        _ => to.serialize_f64(f64::from(hundredths) / f64::from(DISC)),
    }
}
