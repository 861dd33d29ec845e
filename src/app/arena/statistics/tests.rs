//! The statistics against closed forms, and against simulated matches whose truth is known.

use rand::distr::{Distribution, weighted::WeightedIndex};

use super::sprt::ERROR_RATE;
use super::*;
use crate::testing::seeded;

/// How the outcomes of a pair are spread between equal engines.
const INDEPENDENT_GAMES: [f64; 5] = [0.2256, 0.0475, 0.4538, 0.0475, 0.2256];
const LOPSIDED_OPENINGS: [f64; 5] = [0.05, 0.03, 0.84, 0.03, 0.05];
const MANY_DRAWS: [f64; 5] = [0.03, 0.22, 0.5, 0.22, 0.03];
pub(super) const SHAPES: [[f64; 5]; 3] = [INDEPENDENT_GAMES, LOPSIDED_OPENINGS, MANY_DRAWS];

/// Outcomes of this shape, shifted until the first engine is exactly `elo` stronger.
pub(super) fn outcomes(shape: [f64; 5], elo: f64) -> WeightedIndex<f64> {
    let weights =
        |shift: f64| (0..5).map(move |index| shape[index] * (shift * SHARES[index]).exp());
    let mean = |shift| {
        let points: f64 = weights(shift).zip(SHARES).map(|(weight, share)| weight * share).sum();
        points / weights(shift).sum::<f64>()
    };
    let shift = bisect(-50.0, 50.0, |shift| mean(shift) < share_of_elo(elo));
    WeightedIndex::new(weights(shift)).unwrap()
}

pub(super) fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not near {expected}");
}

#[test]
fn intervals_cover_the_true_difference_95_times_in_100() {
    const MATCHES: u32 = 600;
    let mut random = seeded(1);
    for shape in SHAPES {
        for (elo, pairs_played) in [(0.0, 20), (30.0, 50), (-150.0, 50), (300.0, 100), (5.0, 500)] {
            let outcomes = outcomes(shape, elo);
            let mut covered = 0;
            for _ in 0..MATCHES {
                let mut pairs = Pairs::default();
                (0..pairs_played).for_each(|_| pairs.add(outcomes.sample(&mut random) as u8));
                let interval = pairs.elo().unwrap();
                covered += u32::from(interval.low <= elo && elo <= interval.high);
            }
            // Three standard errors of the simulation; short matches may err on the safe side.
            let most = if pairs_played < 100 { 1.0 } else { 0.977 };
            let coverage = f64::from(covered) / f64::from(MATCHES);
            println!("{shape:?} at {elo} Elo, {pairs_played} pairs: {coverage:.3}");
            assert!((0.923..=most).contains(&coverage));
        }
    }
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    const TESTS: u32 = 600;
    let mut random = seeded(2);
    let test = Sprt::new(0.0, 40.0).unwrap();
    for shape in SHAPES {
        for (elo, truth) in [(0.0, Verdict::H0), (40.0, Verdict::H1)] {
            let outcomes = outcomes(shape, elo);
            let mut wrong = 0;
            for _ in 0..TESTS {
                let mut state = SprtState::new(test);
                while state.verdict().is_none() {
                    state.add(outcomes.sample(&mut random) as u8);
                }
                wrong += u32::from(state.verdict() != Some(truth));
            }
            // Three standard errors of the simulation above the promise.
            let rate = f64::from(wrong) / f64::from(TESTS);
            println!("{shape:?} at {elo} Elo: {rate:.3}");
            assert!((0.01..=ERROR_RATE + 0.027).contains(&rate));
        }
    }
}

#[test]
fn two_outcomes_give_the_binomial_likelihood_ratio() {
    let binomial = 30.0 * (0.3f64 / 0.4).ln() + 70.0 * (0.7f64 / 0.6).ln();
    assert_close(Pairs([70, 0, 0, 0, 30]).excess_log_loss(0.4), binomial, 1e-9);
}

#[test]
fn long_matches_agree_with_the_normal_approximation() {
    // The mean is 0.5 and the variance 0.075; near even, a share of 0.001 is 0.695 Elo.
    let elo = Pairs([1000, 2000, 4000, 2000, 1000]).elo().unwrap();
    assert_close(elo.estimate, 0.0, 1e-9);
    assert_close(elo.error(), 1.96 * (0.075f64 / 10_000.0).sqrt() * 695.0, 0.01);
    assert_close(Pairs([0, 0, 0, 8, 0]).elo().unwrap().estimate, 190.85, 0.01);
}

#[test]
fn matches_without_variance_claim_no_certainty() {
    assert_eq!(Pairs::default().elo(), None);
    let sweep = Pairs([0, 0, 0, 0, 10]).elo().unwrap();
    assert_eq!([sweep.estimate, sweep.high], [f64::INFINITY; 2]);
    assert_close(share_of_elo(sweep.low).powi(10).ln(), -LOSS_AT_95_PERCENT, 1e-6);
    assert!(Pairs([0, 0, 10, 0, 0]).elo().unwrap().error() > 50.0);
}

#[test]
fn an_engine_against_itself_is_no_gain_and_the_verdict_stands() {
    let mut state = SprtState::new(Sprt::new(0.0, 5.0).unwrap());
    (0..100).for_each(|_| state.add(2));
    assert_eq!(state.verdict(), None);
    (0..200).for_each(|_| state.add(2));
    (0..1000).for_each(|_| state.add(4));
    assert_eq!(state.verdict(), Some(Verdict::H0));
}
