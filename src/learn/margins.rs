//! Fits ProbCut's margins: how far a deep score strays from a shallow one.
//!
//! The deviation is modelled as a product of three factors: one for the empties, one for the
//! shallow depth, and one for the plies between the two depths.

use std::collections::BTreeMap;

use super::samples::Sample;
use crate::search::{Probe, SearchKernel};

/// The deepest search that is measured.
const MAX_DEPTH: u8 = 10;
/// Up to this many empties, the exact score is measured too.
const MAX_SOLVED_EMPTIES: i32 = 18;
/// A search spends its time near the window, which is seldom further from a draw than this.
const MAX_LEAD_DISCS: f32 = 20.0;
/// Differences are averaged over this many neighbouring numbers of empties.
const EMPTIES_PER_GROUP: usize = 4;
/// The standard deviation of a normal distribution, per mean absolute value. Going by the latter
/// keeps a few huge errors from widening every margin.
const DEVIATION_PER_MEAN: f64 = 1.2533;
/// Beyond the measured range, a factor stays as it is at its end.
const MEASURED_EMPTIES: std::ops::RangeInclusive<usize> = 8..=54;
const MAX_GAP: usize = 24;

/// The middle of the game, where the phase is 0. It is -1 at the end and 1 at the start.
const MIDDLE_EMPTIES: f64 = 30.0;
const TERMS: usize = 5;

pub(crate) fn is_suitable(sample: Sample) -> bool {
    MEASURED_EMPTIES.contains(&(sample.empties() as usize)) && sample.discs().abs() < MAX_LEAD_DISCS
}

/// Measures the positions, and returns the source of `search/margins.rs`.
pub(crate) fn fit<K: SearchKernel>(
    probe: &mut Probe<K>,
    samples: impl Iterator<Item = Sample>,
) -> String {
    // Deep less shallow scores, by empties, shallow depth and gap.
    let mut groups = BTreeMap::<[usize; 3], Vec<f64>>::new();
    let mut odd_gains = Vec::new();
    for Sample { board, .. } in samples {
        let empties = board.empties() as usize;
        let mut scores: Vec<(usize, i32)> =
            probe.scores_by_depth(board, MAX_DEPTH).into_iter().enumerate().collect();
        odd_gains.push(f64::from(scores[1].1 + scores[3].1) / 2.0 - f64::from(scores[0].1));
        if board.empties() <= MAX_SOLVED_EMPTIES {
            scores.push((empties, probe.exact_score(board)));
        }
        let middle = empties / EMPTIES_PER_GROUP * EMPTIES_PER_GROUP + EMPTIES_PER_GROUP / 2;
        for (index, &(shallow, prediction)) in scores.iter().enumerate() {
            // ProbCut compares depths of one parity, unless it goes by the static score.
            let deeper = scores[index + 1..]
                .iter()
                .filter(|(deep, _)| shallow == 0 || *deep == empties || (deep - shallow) % 2 == 0);
            for &(deep, score) in deeper {
                groups
                    .entry([middle, shallow, deep - shallow])
                    .or_default()
                    .push((score - prediction).into());
            }
        }
    }

    let observations = groups.iter().map(|(&[empties, shallow, gap], differences)| {
        let deviation =
            DEVIATION_PER_MEAN * mean(differences.iter().map(|difference| difference.abs()));
        Observation {
            terms: terms(empties, shallow, gap),
            value: deviation.max(1.0).ln(),
            weight: differences.len() as f64,
        }
    });
    source(least_squares(&observations.collect::<Vec<_>>()), mean(odd_gains.into_iter()))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The logarithm of the deviation is a weighted sum of these.
fn terms(empties: usize, shallow: usize, gap: usize) -> [f64; TERMS] {
    let phase = empties.clamp(*MEASURED_EMPTIES.start(), *MEASURED_EMPTIES.end()) as f64
        / MIDDLE_EMPTIES
        - 1.0;
    [1.0, phase, phase * phase, (1.0 + shallow as f64).ln(), (gap.clamp(1, MAX_GAP) as f64).ln()]
}

struct Observation {
    terms: [f64; TERMS],
    value: f64,
    weight: f64,
}

/// Fits one coefficient at a time, over and over, which is plenty for so few.
fn least_squares(observations: &[Observation]) -> [f64; TERMS] {
    const SWEEPS: usize = 500;
    let mut coefficients = [0.0; TERMS];
    for index in (0..TERMS).cycle().take(SWEEPS * TERMS) {
        let (mut pull, mut stiffness) = (0.0, f64::MIN_POSITIVE);
        for Observation { terms, value, weight } in observations {
            pull += weight * terms[index] * (value - dot(terms, &coefficients));
            stiffness += weight * terms[index] * terms[index];
        }
        coefficients[index] += pull / stiffness;
    }
    coefficients
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn source(coefficients: [f64; TERMS], odd_gain: f64) -> String {
    let table = |scale: f64, part: std::ops::Range<usize>| -> Vec<i32> {
        let factor = |count| {
            dot(&terms(count, count, count)[part.clone()], &coefficients[part.clone()]).exp()
        };
        (0..=64).map(|count| (scale * factor(count)).round() as i32).collect()
    };
    format!(
        "//! ProbCut's error model. Written by `outflank calibrate probcut`.

/// The deviation of a one-ply score from the static one, in hundredths of a disc, by empties.
pub(super) const BY_EMPTIES: [i32; 65] = {:?};

/// A factor in percent, by the depth of the shallow search.
pub(super) const BY_SHALLOW_DEPTH: [i32; 65] = {:?};

/// A factor in percent, by the plies between the two searches.
pub(super) const BY_GAP: [i32; 65] = {:?};

/// By how much an odd depth scores above the static score, in hundredths of a disc.
pub(super) const ODD_DEPTH_GAIN: i32 = {odd_gain:.0};
",
        table(1.0, 0..3),
        table(100.0, 3..4),
        table(100.0, 4..5),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_squares_finds_the_coefficients_behind_exact_data() {
        let truth = [5.5, -0.4, 0.1, -0.3, 0.25];
        let observations: Vec<Observation> = (0..400)
            .map(|index| terms(8 + index % 47, index % 7, 1 + index % 11))
            .map(|terms| Observation { terms, value: dot(&terms, &truth), weight: 1.0 })
            .collect();
        for (found, truth) in least_squares(&observations).into_iter().zip(truth) {
            assert!((found - truth).abs() < 1e-6, "{found} for {truth}");
        }
    }
}
