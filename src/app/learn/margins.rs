//! Fits ProbCut's margins: how far a deep score strays from a shallow one.
//!
//! The deviation is modelled as a product of factors: for the empties, the shallow depth, the plies
//! between the two depths, the moves of each side, and the lead of whoever is ahead.

use std::ops::{Range, RangeInclusive};

use rand::Rng;

use super::opening::{random_moves, random_opening};
use super::samples::Sample;
use crate::board::{Board, Position, Side, count};
use crate::eval::DISC;
use crate::eval::fitted::Margins;
use crate::search::{SearchKernel, TrainingSearch};
use crate::util::random::Random;

/// Most positions are measured to the first depth, and a fixed share of them to the second.
const USUAL_DEPTH: u8 = 10;
const GREATEST_DEPTH: u8 = 16;
const GREATEST_DEPTH_INTERVAL: usize = 10;
/// Up to this many empties, the exact score is measured too.
const MAX_SOLVED_EMPTIES: i32 = 18;
/// A search is full of positions that follow a bad move, so up to this many random moves are added
/// to a sample.
const MAX_RANDOM_PLIES: u32 = 3;
/// This share of the positions comes from random play alone, which is often lopsided.
const RANDOM_GAME_SHARE: f64 = 0.2;
/// The standard deviation of a normal distribution, per mean absolute value. Going by the latter
/// keeps a few huge errors from widening every margin.
const DEVIATION_PER_MEAN: f64 = 1.2533;
/// Beyond the measured range, a factor stays as it is at its end.
const MEASURED_EMPTIES: RangeInclusive<usize> = 8..=54;
const MAX_GAP: usize = 24;

/// The middle of the game, where the phase is 0. It is -1 at the end and 1 at the start.
const MIDDLE_EMPTIES: f64 = 30.0;
/// The factors for moves are 1 at the usual number, and are powers of the number of moves plus this
/// offset.
const USUAL_MOVES: f64 = 9.0;
const ADDED_MOVES: f64 = 3.0;
/// The factor for the lead is a power of one plus the lead in units of this many discs.
const LEAD_UNIT: f64 = 10.0;
const TERMS: usize = 8;

/// The counts that the terms are made of, one for each table of [`Margins`].
type Counts = [usize; 6];

pub(crate) fn is_suitable(sample: Sample) -> bool {
    MEASURED_EMPTIES.contains(&(sample.empties() as usize))
}

/// Measures a position near the sample with this index.
pub(super) fn measure<K: SearchKernel>(
    search: &mut TrainingSearch<K>,
    sample: Sample,
    index: usize,
    random: &mut Random,
) -> Vec<Observation> {
    let is_deep = index % GREATEST_DEPTH_INTERVAL == GREATEST_DEPTH_INTERVAL - 1;
    let board = stray_from(sample.board, random);
    let board = if search.kernel.moves(board) == 0 { sample.board } else { board };
    observe(search, board, if is_deep { GREATEST_DEPTH } else { USUAL_DEPTH })
}

pub(super) fn fit(observations: &[Observation]) -> Margins {
    let coefficients = regression(observations);
    let table = |scale: f64, part: Range<usize>| {
        std::array::from_fn(|count| {
            let factor = dot(&terms([count; 6])[part.clone()], &coefficients[part.clone()]).exp();
            ((scale * factor).round() as i16).clamp(*Margins::RANGE.start(), *Margins::RANGE.end())
        })
    };
    Margins {
        by_empties: table(DEVIATION_PER_MEAN, 0..3),
        by_shallow_depth: table(100.0, 3..4),
        by_gap: table(100.0, 4..5),
        by_moves: table(100.0, 5..6),
        by_replies: table(100.0, 6..7),
        by_lead: table(100.0, 7..8),
    }
}

/// A position of about the same phase, as a search or a user might bring it.
fn stray_from(board: Board, random: &mut Random) -> Board {
    let position = if random.random_bool(RANDOM_GAME_SHARE) {
        random_opening(random, Position::START.empties() - board.empties() as u32)
    } else {
        let plies = random.random_range(0..=MAX_RANDOM_PLIES);
        random_moves(Position::from_board(board, Side::Black), random, plies)
    };
    position.board()
}

/// How far one deep score lay from a shallow one.
pub(super) struct Observation {
    terms: [f64; TERMS],
    distance: f64,
}

fn observe<K: SearchKernel>(
    search: &mut TrainingSearch<K>,
    board: Board,
    max_depth: u8,
) -> Vec<Observation> {
    let mut observations = Vec::new();
    let empties = board.empties() as usize;
    let mut scores: Vec<(usize, i32)> =
        search.scores_by_depth(board, max_depth).into_iter().enumerate().collect();
    if board.empties() <= MAX_SOLVED_EMPTIES {
        scores.push((empties, search.exact_score(board)));
    }
    let [moves, replies] =
        [board, board.passed()].map(|it| count(search.kernel.moves(it)) as usize);
    let lead = (scores[0].1.abs() / DISC) as usize;
    for &(deep, score) in &scores {
        // No probe is more than half as deep as the search that it predicts.
        for &(shallow, prediction) in scores.iter().filter(|it| it.0 < deep && 2 * it.0 <= deep) {
            observations.push(Observation {
                terms: terms([empties, shallow, deep - shallow, moves, replies, lead]),
                distance: (score - prediction).abs().into(),
            });
        }
    }
    observations
}

/// The logarithm of the mean distance is a weighted sum of these.
fn terms([empties, shallow, gap, moves, replies, lead]: Counts) -> [f64; TERMS] {
    let empties = empties.clamp(*MEASURED_EMPTIES.start(), *MEASURED_EMPTIES.end());
    let phase = empties as f64 / MIDDLE_EMPTIES - 1.0;
    let mobility = |moves| ((moves as f64 + ADDED_MOVES) / (USUAL_MOVES + ADDED_MOVES)).ln();
    [
        1.0,
        phase,
        phase * phase,
        (shallow as f64).ln_1p(),
        (gap.clamp(1, MAX_GAP) as f64).ln(),
        mobility(moves),
        mobility(replies),
        (lead as f64 / LEAD_UNIT).ln_1p(),
    ]
}

/// Gamma regression with a log link, by Fisher scoring: each round fits the terms to the relative
/// errors that are left, by least squares.
fn regression(observations: &[Observation]) -> [f64; TERMS] {
    const ROUNDS: usize = 25;
    /// An unforeseen wipe-out counts only as this many typical errors.
    const MAX_RELATIVE_ERROR: f64 = 20.0;
    let sums = |weight: &dyn Fn(&Observation) -> f64| -> [f64; TERMS] {
        observations.iter().fold([0.0; TERMS], |sums, it| {
            let weight = weight(it);
            std::array::from_fn(|term| sums[term] + weight * it.terms[term])
        })
    };
    let products = std::array::from_fn(|term| sums(&|it| it.terms[term]));
    let mut coefficients = [0.0; TERMS];
    coefficients[0] = (sums(&|it| it.distance)[0] / observations.len() as f64).max(1.0).ln();
    for _ in 0..ROUNDS {
        let pulls = sums(&|it| {
            (it.distance / dot(&it.terms, &coefficients).exp() - 1.0).min(MAX_RELATIVE_ERROR)
        });
        let step = solve(&products, pulls);
        coefficients = std::array::from_fn(|term| coefficients[term] + step[term]);
    }
    coefficients
}

/// Solves the normal equations for one unknown at a time (Gauss-Seidel), which is fast enough for
/// this few unknowns.
fn solve(matrix: &[[f64; TERMS]; TERMS], right: [f64; TERMS]) -> [f64; TERMS] {
    const SWEEPS: usize = 500;
    let mut unknowns = [0.0; TERMS];
    for row in (0..TERMS).cycle().take(SWEEPS * TERMS) {
        let shortfall = right[row] - dot(&matrix[row], &unknowns);
        unknowns[row] += shortfall / matrix[row][row].max(f64::MIN_POSITIVE);
    }
    unknowns
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_regression_finds_the_coefficients_behind_exact_data() {
        let truth = [5.5, -0.4, 0.1, -0.3, 0.25, -0.35, -0.3, 0.1];
        let observations: Vec<Observation> = (0..2000)
            .map(|it| terms([8 + it % 47, it % 7, 1 + it % 11, 1 + it % 13, it % 17, it % 41]))
            .map(|terms| Observation { terms, distance: dot(&terms, &truth).exp() })
            .collect();
        for (found, truth) in regression(&observations).into_iter().zip(truth) {
            assert!((found - truth).abs() < 1e-6, "{found} for {truth}");
        }
    }
}
