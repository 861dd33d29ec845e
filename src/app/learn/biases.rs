//! Fits the two systematic errors of an estimate, each by the number of empties.
//!
//! The *static bias* is the evaluator's own. The *last-ply bias* is the search's: the best of
//! several noisy evaluations tends to be the luckiest, which flatters whoever moves last. A search
//! inherits both from its horizon, with a sign that changes with each ply, so its scores see-saw.
//!
//! Small endgames are solved, which shows their errors. In larger positions the truth is unknown,
//! but the same at every depth. A search of a larger position has its horizon among smaller ones,
//! whose biases are known, so the fit can work upward from the endgame to the opening.

use std::ops::RangeInclusive;

use super::samples::Sample;
use crate::eval::fitted::{Biases, Table};
use crate::search::{OWN_PERCENT, SearchKernel, TrainingSearch};

/// Shallower searches have an extra bias of their own, which fades in the plies after.
const DEPTHS: RangeInclusive<usize> = 3..=10;
const MAX_SOLVED_EMPTIES: i32 = 20;
const MIN_EMPTIES: i32 = 8;
/// Lopsided positions are left out, because near a wipe-out an error can go only one way.
const MAX_LEAD_DISCS: f32 = 20.0;
/// A number of empties with fewer scores than this borrows the bias of the next one of its parity.
const MIN_SCORES: u32 = 50;
/// The fit is repeated this often, since each sweep carries it upward by only a few empties.
const SWEEPS: usize = 1500;

type ByEmpties = [f64; 65];

pub(crate) fn is_suitable(sample: Sample) -> bool {
    sample.empties() >= MIN_EMPTIES && sample.discs().abs() < MAX_LEAD_DISCS
}

/// One position's scores.
pub(super) struct Measurement {
    empties: usize,
    /// Indexed by depth, from 0.
    scores: Vec<i32>,
    exact: Option<i32>,
}

impl Measurement {
    /// Each deep score, with the empties before its last ply and the sign of who plays that.
    fn searches(&self) -> impl Iterator<Item = (f64, usize, f64)> {
        self.scores.iter().enumerate().skip(*DEPTHS.start()).map(|(depth, &score)| {
            (score.into(), self.empties + 1 - depth, if depth % 2 == 1 { 1.0 } else { -1.0 })
        })
    }

    /// The exact score, or else the mean of the deep ones without their bias.
    fn truth(&self, horizon_bias: &ByEmpties) -> f64 {
        let corrected =
            self.searches().map(|(score, last, sign)| score - sign * horizon_bias[last]);
        let count = (self.scores.len() - DEPTHS.start()) as f64;
        self.exact.map_or_else(|| corrected.sum::<f64>() / count, f64::from)
    }
}

pub(super) fn measure<K: SearchKernel>(
    search: &mut TrainingSearch<K>,
    Sample { board, .. }: Sample,
) -> Measurement {
    Measurement {
        empties: board.empties() as usize,
        scores: search.scores_by_depth(board, *DEPTHS.end() as u8),
        exact: (board.empties() <= MAX_SOLVED_EMPTIES).then(|| search.exact_score(board)),
    }
}

/// The biases, from searches that were already corrected for the `known` ones.
pub(super) fn fit(measurements: &[Measurement], known: &Biases) -> Biases {
    let (of_static, of_last_ply) = remaining_biases(measurements);
    let sum = |known: &Table, remaining: ByEmpties| {
        std::array::from_fn(|empties| {
            let bias = (f64::from(known[empties]) + remaining[empties]).round() as i16;
            bias.clamp(*Biases::RANGE.start(), *Biases::RANGE.end())
        })
    };
    Biases {
        of_static: sum(&known.of_static, of_static),
        of_last_ply: sum(&known.of_last_ply, of_last_ply),
    }
}

/// The static bias and the last-ply bias that the measurements still show.
fn remaining_biases(measurements: &[Measurement]) -> (ByEmpties, ByEmpties) {
    // Alternating least squares: the truths for these biases, and the biases for those truths.
    let mut of_horizon = [0.0; 65];
    for _ in 0..SWEEPS {
        of_horizon = means(measurements.iter().flat_map(|position| {
            let truth = position.truth(&of_horizon);
            position.searches().map(move |(score, last, sign)| (last, sign * (score - truth)))
        }));
    }
    let of_static = means(measurements.iter().map(|position| {
        (position.empties, f64::from(position.scores[0]) - position.truth(&of_horizon))
    }));

    // The last ply blends two static scores. The error that their static biases do not explain is
    // the last-ply bias.
    let own = f64::from(OWN_PERCENT) / 100.0;
    let of_last_ply = std::array::from_fn(|empties| {
        let child = of_static[empties.saturating_sub(1)];
        of_horizon[empties] - (own * of_static[empties] - (1.0 - own) * child)
    });
    (of_static, of_last_ply)
}

/// The mean error for each number of empties.
fn means(errors: impl Iterator<Item = (usize, f64)>) -> ByEmpties {
    let mut totals = [(0.0, 0); 65];
    for (empties, error) in errors {
        totals[empties] = (totals[empties].0 + error, totals[empties].1 + 1);
    }
    std::array::from_fn(|empties| {
        let measured = (empties % 2..=64).step_by(2).filter(|&it| totals[it].1 >= MIN_SCORES);
        let nearest = measured.min_by_key(|it| it.abs_diff(empties));
        nearest.map_or(0.0, |it| totals[it].0 / f64::from(totals[it].1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_biases_are_found_far_above_the_solved_positions() {
        let of_static = |empties: usize| if empties.is_multiple_of(2) { 100 } else { -100 };
        // Both parts of the blend favour the same side, so it has the static bias as it is.
        let of_horizon = |empties| of_static(empties) + 70;
        let measure = |(empties, truth): (usize, i32)| {
            let error = |depth: usize| match depth {
                0 => of_static(empties),
                _ if depth % 2 == 1 => of_horizon(empties + 1 - depth),
                _ => -of_horizon(empties + 1 - depth),
            };
            let scores = (0..=*DEPTHS.end()).map(|depth| truth + error(depth)).collect();
            Measurement { empties, scores, exact: (empties <= 20).then_some(truth) }
        };
        let positions = (12..=40).flat_map(|empties| (-25..25).map(move |it| (empties, 20 * it)));
        let (found_static, found_last_ply) =
            remaining_biases(&positions.map(measure).collect::<Vec<_>>());
        for empties in 1..=64 {
            assert!(
                (found_static[empties] - f64::from(of_static(empties))).abs() < 1.0,
                "{empties}"
            );
            assert!((found_last_ply[empties] - 70.0).abs() < 1.0, "{empties}");
        }
    }
}
