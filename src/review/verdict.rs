//! The verdict on one move: its loss, its grade, and what it did to who is ahead.

use std::fmt;
use std::iter::Sum;

use serde::{Serialize, Serializer};

use crate::board::{Position, Side};
use crate::eval::{DISC, Score, serialize_discs};
use crate::notation::SavedVerdict;
use crate::search::{Certainty, Line};

/// An estimate is often off by this much, so a smaller one favours nobody.
const ESTIMATED_LEAD: i32 = 4 * DISC;
/// An estimated loss is usually off by less than this, if its search reached [`TRUSTED_DEPTH`].
const ERROR_OF_A_LOSS: i32 = 2 * DISC;
const TRUSTED_DEPTH: u8 = 12;
/// Each ply short of that depth adds this much to the error.
const ERROR_PER_MISSING_PLY: i32 = DISC / 4;
/// A loss that exceeds its error by this much is a mistake, or a blunder, whoever is ahead.
const MISTAKE: i32 = 10 * DISC;
const BLUNDER: i32 = 20 * DISC;

/// The discs that a move, or several, gave away. Unlike a [`Score`] it has no sign and no ceiling.
///
/// It displays with two decimals unless it is a whole number, and serialises as a number of discs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loss(i32);

impl Loss {
    /// The loss of a best move.
    pub const NONE: Loss = Loss(0);

    fn between(best: Score, played: Score) -> Loss {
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

/// How much of a loss may be the search's own error, in hundredths of a disc.
pub(super) fn error_of_a_loss(certainty: Certainty) -> i32 {
    match certainty {
        Certainty::Exact => 0,
        Certainty::Depth(plies) | Certainty::Book(plies) => {
            ERROR_OF_A_LOSS + ERROR_PER_MISSING_PLY * i32::from(TRUSTED_DEPTH.saturating_sub(plies))
        }
        _ => ERROR_OF_A_LOSS,
    }
}

/// How good a move was, from the best grade to the worst. It displays and serialises as its name in
/// lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// No move was found to be better.
    Best,
    /// It loses no more than the error of its estimate. A proven loss is never this.
    Good,
    /// It loses discs, but neither many nor the result.
    Inaccuracy,
    /// It changes who is ahead, or loses many discs.
    Mistake,
    /// It hands a win or a lead to the opponent, or loses very many discs.
    Blunder,
}

impl Grade {
    pub(crate) const ALL: [Grade; 5] =
        [Grade::Best, Grade::Good, Grade::Inaccuracy, Grade::Mistake, Grade::Blunder];
}

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(SavedVerdict::GRADES[*self as usize])
    }
}

impl Serialize for Grade {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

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
    /// Whom a score favours if even the smallest lead counts.
    pub(super) fn by_sign(score_for_black: Score) -> Standing {
        Standing::of(score_for_black.hundredths().signum() * ESTIMATED_LEAD)
    }

    fn of(prospect_for_black: i32) -> Standing {
        match prospect_for_black {
            ESTIMATED_LEAD.. => Standing::BlackAhead,
            prospect if prospect <= -ESTIMATED_LEAD => Standing::WhiteAhead,
            _ => Standing::Even,
        }
    }
}

/// The part of a line's score that bears on the result: from minus [`ESTIMATED_LEAD`] for a lost
/// game to as much for a won game. A proven win is a won game, however narrow it is.
fn prospect(line: &Line) -> i32 {
    match line.certainty {
        Certainty::Exact | Certainty::WinLossDraw => {
            line.score.hundredths().signum() * ESTIMATED_LEAD
        }
        _ => line.score.hundredths().clamp(-ESTIMATED_LEAD, ESTIMATED_LEAD),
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

/// One move of a game, or one pass, beside the best there was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    /// Discs placed in the game, this one included. A pass has none.
    pub ply: Option<u32>,
    /// The move that was played, with its score and the best play after it.
    pub played: Line,
    /// The played move itself, unless another is better. Its certainty is that of the position.
    pub best: Line,
}

impl ReviewedMove {
    /// Who made the move.
    pub fn side(&self) -> Side {
        self.position.side_to_move()
    }

    /// What the move cost.
    pub fn loss(&self) -> Loss {
        Loss::between(self.best.score, self.played.score)
    }

    /// How far the loss can be trusted: it is proven only if both scores are.
    pub fn certainty(&self) -> Certainty {
        if self.best.is_exact() { self.played.certainty } else { self.best.certainty }
    }

    /// Whether the loss is proven.
    pub fn is_exact(&self) -> bool {
        self.certainty() == Certainty::Exact
    }

    /// One of this move's scores as Black sees it.
    pub(crate) fn for_black(&self, score: Score) -> Score {
        if self.side() == Side::Black { score } else { -score }
    }

    /// How good the move was, by its loss beside the error of the search, and by what it did to the
    /// result.
    pub fn grade(&self) -> Grade {
        let sure_loss = self.loss().hundredths() - error_of_a_loss(self.certainty());
        let lost_prospect = prospect(&self.best) - prospect(&self.played);
        let TurningPoint { from, to, .. } = self.change();
        if self.loss() == Loss::NONE {
            Grade::Best
        } else if sure_loss <= 0 {
            Grade::Good
        } else if sure_loss >= BLUNDER || lost_prospect == 2 * ESTIMATED_LEAD {
            Grade::Blunder
        } else if sure_loss >= MISTAKE
            || lost_prospect >= ESTIMATED_LEAD
            || lost_prospect > 0 && from != to
        {
            Grade::Mistake
        } else {
            Grade::Inaccuracy
        }
    }

    /// Whether the grade is [`Grade::Mistake`] or [`Grade::Blunder`].
    pub fn is_mistake(&self) -> bool {
        self.grade() >= Grade::Mistake
    }

    /// The standings before and after the move.
    pub(super) fn change(&self) -> TurningPoint<'_> {
        let sign = if self.side() == Side::Black { 1 } else { -1 };
        let [from, to] = [&self.best, &self.played].map(|line| Standing::of(sign * prospect(line)));
        TurningPoint { mistake: self, from, to }
    }
}
