//! Discs given away.

use std::fmt;
use std::iter::Sum;

use serde::{Serialize, Serializer};

use crate::eval::{DISC, Score, serialize_discs};

/// The discs that a move, or several, gave away. Unlike a [`Score`] it has no sign and no ceiling.
///
/// It displays with two decimals unless it is a whole number, and serialises as a number of discs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loss(i32);

impl Loss {
    /// The loss of a best move.
    pub const NONE: Loss = Loss(0);

    pub(super) fn between(best: Score, played: Score) -> Loss {
        Loss(best.hundredths() - played.hundredths())
    }

    /// The loss in hundredths of a disc, for arithmetic without rounding.
    pub fn hundredths(self) -> i32 {
        self.0
    }

    /// The loss in discs.
    pub fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(DISC)
    }
}

impl Sum for Loss {
    fn sum<I: Iterator<Item = Loss>>(losses: I) -> Loss {
        Loss(losses.map(Loss::hundredths).fold(0, i32::saturating_add))
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.0 % DISC == 0 { 0 } else { 2 };
        formatter.pad(&format!("{:.decimals$}", self.discs()))
    }
}

impl Serialize for Loss {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_discs(self.0, serializer)
    }
}
