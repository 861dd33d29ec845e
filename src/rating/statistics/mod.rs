//! Elo differences, their intervals and sequential tests, all computed over pairs of games.
//!
//! The two games of an opening are not independent: a lopsided opening gives each engine one win.
//! So the sample is the pair, which has five outcomes. The interval and the test both rest on
//! [`Pairs::excess_log_loss`], an exact likelihood ratio. Unlike a normal approximation it needs no
//! estimate of the variance, and so stays sound after few pairs, or when all of them end alike.

pub(crate) mod ratings;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

/// The share of the points that each outcome of a pair gives.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Half the 95th percentile of chi-squared with one degree of freedom (Wilks's theorem).
const LOSS_AT_95_PERCENT: f64 = 3.841_458_82 / 2.0;
/// Enough halvings to narrow a search to a millionth of a millionth.
const BISECTIONS: usize = 40;

/// How many pairs gave the first engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pairs(pub [u32; 5]);

/// An Elo difference with its 95% interval. A clean sweep makes it and one end infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Elo {
    /// Half the width of the interval.
    pub fn error(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

impl Pairs {
    /// Counts a pair that gave the first engine from 0 to 4 half points.
    pub fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub fn count(&self) -> u32 {
        self.0.iter().sum()
    }

    /// How much stronger the first engine is, unless there is no pair yet.
    pub fn elo(&self) -> Option<Elo> {
        if self.count() == 0 {
            return None;
        }
        let share = self.sum(|share| share) / f64::from(self.count());
        let fits = |share| self.excess_log_loss(share) < LOSS_AT_95_PERCENT;
        let end_towards = |limit| if share == limit { limit } else { bisect(share, limit, fits) };
        let [estimate, low, high] = [share, end_towards(0.0), end_towards(1.0)].map(elo_of_share);
        Some(Elo { estimate, low, high })
    }

    /// The log loss (the negative log-likelihood) of these pairs if the first engine is expected to
    /// take `share` of the points, less the least loss of any distribution over the five outcomes.
    /// This is Art Owen's empirical likelihood ratio.
    ///
    /// The best distribution with that mean divides each observed frequency by
    /// `1 + multiplier * (outcome - share)`. The loss is concave in this Lagrange multiplier, and
    /// its peak is the answer.
    fn excess_log_loss(&self, share: f64) -> f64 {
        let slope =
            |multiplier: f64| self.sum(|outcome| 1.0 / (multiplier + (outcome - share).recip()));
        // Beyond these ends an outcome would get a negative probability.
        let multiplier =
            bisect(-1.0 / (1.0 - share), 1.0 / share, |multiplier| slope(multiplier) > 0.0);
        self.sum(|outcome| (multiplier * (outcome - share)).ln_1p())
    }

    /// The sum over all pairs of a function of their share of the points.
    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        let seen = SHARES.into_iter().zip(self.0).filter(|&(_, count)| count > 0);
        seen.map(|(share, count)| f64::from(count) * term(share)).sum()
    }
}

/// The point on the way from `inside` to `outside` at which `holds` stops being true.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = inside.midpoint(outside);
        if holds(middle) { inside = middle } else { outside = middle }
    }
    inside.midpoint(outside)
}

/// The logistic model, in which 400 Elo are odds of ten to one.
fn elo_of_share(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

fn share_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The chance of each wrong verdict when the true difference is one of the two hypotheses.
const ERROR_RATE: f64 = 0.05;

/// Abraham Wald's sequential probability ratio test (SPRT), over pairs of games as Michel Van den
/// Bergh worked it out for chess engines.
///
/// The hypotheses are that the first engine is stronger by `elo0` (H0), or by `elo1` (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sprt {
    elo0: f64,
    elo1: f64,
}

impl Sprt {
    /// The largest hypothesis, at which a side is expected to take 99.7% of the points.
    pub const MAX_ELO: f64 = 1000.0;

    /// Refuses hypotheses that are out of order or out of range.
    pub fn new(elo0: f64, elo1: f64) -> Option<Sprt> {
        // Thousandths survive being written to a result file and read back.
        let [elo0, elo1] = [elo0, elo1].map(|elo| (elo * 1000.0).round() / 1000.0);
        let valid = -Sprt::MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= Sprt::MAX_ELO;
        valid.then_some(Sprt { elo0, elo1 })
    }

    pub fn hypotheses(self) -> [f64; 2] {
        [self.elo0, self.elo1]
    }

    /// Wald's bound: the test ends when the log-likelihood ratio is this far from zero.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

/// A test under way. Its first verdict is final, because going on would raise the error rates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SprtState {
    pub test: Sprt,
    /// The pairs up to the verdict.
    pub pairs: Pairs,
    /// The log of how much likelier those pairs are under H1 than under H0.
    pub llr: f64,
}

impl SprtState {
    pub fn new(test: Sprt) -> SprtState {
        SprtState { test, pairs: Pairs::default(), llr: 0.0 }
    }

    pub fn add(&mut self, half_points: u8) {
        if self.verdict().is_none() {
            self.pairs.add(half_points);
            let log_losses =
                self.test.hypotheses().map(|elo| self.pairs.excess_log_loss(share_of_elo(elo)));
            self.llr = log_losses[0] - log_losses[1];
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let leader = if self.llr > 0.0 { Verdict::H1 } else { Verdict::H0 };
        (self.llr.abs() >= Sprt::bound()).then_some(leader)
    }
}
