//! How large a solve is expected to be, judged by the iterations that prepare its proof.
//!
//! The logarithm of a solve's nodes is close to linear in the logarithm of an earlier iteration's.
//! The coefficients were fitted by least squares, to positions of 20 to 27 empties from self-play.

use super::draft::{Draft, Selectivity};

/// The terms of the natural logarithm of a solve's nodes.
struct Fit {
    constant: f64,
    per_log_of_nodes: f64,
    per_empty: f64,
    per_ply: f64,
}

const AFTER_THE_MIDGAME: Fit =
    Fit { constant: -4.0, per_log_of_nodes: 0.954, per_empty: 0.715, per_ply: -0.455 };
const AFTER_THE_FIRST_SELECTIVITY: Fit =
    Fit { constant: -3.59, per_log_of_nodes: 0.71, per_empty: 0.427, per_ply: 0.0 };
const AFTER_THE_LAST_SELECTIVITY: Fit =
    Fit { constant: 2.67, per_log_of_nodes: 1.0, per_empty: 0.0, per_ply: 0.0 };
/// Shallower iterations say too little.
const MIN_DEPTH: u8 = 6;

/// However much earlier runs have proven, at least this share of a solve is expected to be left.
const LEAST_SHARE_LEFT: f64 = 0.1;
/// However low the forecast was, a search is expected to take this many times its nodes so far.
const OVERRUN: f64 = 1.3;
/// A search to the end visits this many nodes in the time of one node of the midgame.
const SPEED_OF_THE_ENDGAME: f64 = 2.0;

/// What a solve knows of its size after one of its iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expectation {
    pub(super) empties: i32,
    /// The iteration that has ended, and the one that follows.
    pub(super) finished: Draft,
    pub(super) running: Draft,
    /// The nodes up to the end of `finished`, with those of an earlier run that had got as far.
    pub(super) preparation: u64,
    /// The nodes that earlier runs have spared this one.
    pub(super) spared: u64,
}

impl Expectation {
    /// All the nodes of the solve, and its time over the time so far, once it has visited `done`.
    pub fn after(self, done: u64) -> Option<(f64, f64)> {
        let whole = self.solve_after(self.finished, self.preparation as f64)?;
        let left = (whole - self.spared as f64).max(whole * LEAST_SHARE_LEFT);
        // A selective search that drags on foretells a larger proof before it has even ended.
        let done = done.max(1) as f64;
        let foretold = match self.running {
            Draft::Selective(_) => self.solve_after(self.running, OVERRUN * done)?,
            _ => 0.0,
        };
        let total = left.max(foretold).hypot(OVERRUN * done);
        let speed = if self.running.reaches_the_end() { 1.0 } else { SPEED_OF_THE_ENDGAME };
        Some((total, 1.0 + (total / done - 1.0) / speed))
    }

    /// The nodes of a whole solve whose iterations up to one of `draft` take `nodes`.
    fn solve_after(self, draft: Draft, nodes: f64) -> Option<f64> {
        let fit = match draft {
            Draft::Plies(MIN_DEPTH..) => AFTER_THE_MIDGAME,
            Draft::Selective(level) if level == Selectivity::ALL[0] => AFTER_THE_FIRST_SELECTIVITY,
            Draft::Selective(_) => AFTER_THE_LAST_SELECTIVITY,
            Draft::Plies(_) | Draft::Exact => return None,
        };
        let logarithm = fit.constant
            + fit.per_log_of_nodes * nodes.max(1.0).ln()
            + fit.per_empty * f64::from(self.empties)
            + fit.per_ply * f64::from(draft.depth(self.empties));
        Some(logarithm.exp())
    }
}
