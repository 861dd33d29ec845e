//! Abraham Wald's sequential probability ratio test (SPRT) between two Elo differences, over pairs
//! of games as Michel Van den Bergh worked it out for chess engines.

use serde::{Deserialize, Serialize};

use super::{Pairs, share_of_elo};

/// The chance of each wrong verdict when the true difference is one of the two hypotheses.
pub(super) const ERROR_RATE: f64 = 0.05;

/// The hypotheses: the first engine is stronger by `elo0` (H0), or by `elo1` (H1).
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

/// A test under way. Its first verdict is final: looking on would raise the error rates.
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
