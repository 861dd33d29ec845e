//! Elo differences, their intervals and sequential tests, all computed over pairs of games.
//!
//! The two games of an opening are not independent: a lopsided opening gives each engine one win.
//! So the sample is the pair, which has five outcomes. The interval and the test both rest on
//! [`Pairs::excess_log_loss`], an exact likelihood ratio. Unlike a normal approximation it needs no
//! estimate of the variance, and so stays sound after few pairs, or when all of them end alike.

pub(super) mod ratings;
mod sprt;
#[cfg(test)]
mod tests;

pub(crate) use sprt::{Sprt, SprtState, Verdict};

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
