//! What a review comes to: each move's loss and grade, and the move that changed the result.

use std::cmp::Reverse;
use std::fmt;
use std::iter::Sum;

use serde::{Serialize, Serializer};

use super::{Review, ReviewedMove};
use crate::board::Side;
use crate::eval::{DISC, Score, serialize_discs};
use crate::search::{Certainty, Line};

/// An estimate is often off by this much, so a smaller one favours nobody.
const ESTIMATED_LEAD: i32 = 4 * DISC;
/// An estimated loss is seldom off by more than this, if its search was at least this deep.
const ERROR_OF_A_LOSS: i32 = 2 * DISC;
const TRUSTED_DEPTH: u8 = 12;
/// Each ply short of that depth adds this much to the error.
const ERROR_PER_MISSING_PLY: i32 = DISC / 4;
/// A loss that exceeds its error by this much is a mistake, or a blunder, whoever is ahead.
const MISTAKE: i32 = 10 * DISC;
const BLUNDER: i32 = 20 * DISC;
/// How many of a side's mistakes count as its worst.
const WORST_MOVES: usize = 3;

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

/// How much of a loss may be the search's own error, in hundredths of a disc.
pub(super) fn error_of_a_loss(certainty: Certainty) -> i32 {
    match certainty {
        Certainty::Exact => 0,
        Certainty::Selective(_) | Certainty::WinLossDraw => ERROR_OF_A_LOSS,
        Certainty::Depth(plies) => {
            ERROR_OF_A_LOSS + ERROR_PER_MISSING_PLY * i32::from(TRUSTED_DEPTH.saturating_sub(plies))
        }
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

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Grade::Best => "best",
            Grade::Good => "good",
            Grade::Inaccuracy => "inaccuracy",
            Grade::Mistake => "mistake",
            Grade::Blunder => "blunder",
        })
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
    /// There is none if the same side was always ahead, or if the last lead that did not hold went
    /// in losses that are each too small to be a mistake.
    pub fn turning_point(&self) -> Option<TurningPoint<'_>> {
        let end = self.moves.last()?.change().to;
        let distance = |standing: Standing| (standing as i32 - end as i32).abs();
        let is_lost_lead = |standing| standing != end && standing != Standing::Even;
        let mut winner_has_led = true;
        for turn in self.moves.iter().rev() {
            let mut change = turn.change();
            // However small a lead is, it counts if it holds to the end.
            let sign = turn.for_black(turn.played.score).hundredths().signum();
            winner_has_led &= Standing::of(sign * ESTIMATED_LEAD) == end;
            if winner_has_led {
                change.to = end;
            }
            if is_lost_lead(change.to) {
                break;
            }
            if turn.is_mistake() && distance(change.to) < distance(change.from) {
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
    fn change(&self) -> TurningPoint<'_> {
        let sign = if self.side() == Side::Black { 1 } else { -1 };
        let [from, to] = [&self.best, &self.played].map(|line| Standing::of(sign * prospect(line)));
        TurningPoint { mistake: self, from, to }
    }
}
