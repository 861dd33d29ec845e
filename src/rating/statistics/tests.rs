//! The statistics against closed forms, and against simulations whose truth is known.

use rand::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::ratings::*;
use super::{ERROR_RATE, Pairs, *};
use crate::testing::seeded;

/// How the outcomes of a pair are spread between equal engines.
const INDEPENDENT_GAMES: [f64; 5] = [0.2256, 0.0475, 0.4538, 0.0475, 0.2256];
const LOPSIDED_OPENINGS: [f64; 5] = [0.05, 0.03, 0.84, 0.03, 0.05];
const MANY_DRAWS: [f64; 5] = [0.03, 0.22, 0.5, 0.22, 0.03];
const SHAPES: [[f64; 5]; 3] = [INDEPENDENT_GAMES, LOPSIDED_OPENINGS, MANY_DRAWS];

/// Outcomes of this shape, shifted until the first engine is exactly `elo` stronger.
fn outcomes(shape: [f64; 5], elo: f64) -> WeightedIndex<f64> {
    let weights =
        |shift: f64| (0..5).map(move |index| shape[index] * (shift * SHARES[index]).exp());
    let mean = |shift| {
        let points: f64 = weights(shift).zip(SHARES).map(|(weight, share)| weight * share).sum();
        points / weights(shift).sum::<f64>()
    };
    let shift = bisect(-50.0, 50.0, |shift| mean(shift) < share_of_elo(elo));
    WeightedIndex::new(weights(shift)).unwrap()
}

fn assert_close(actual: f64, expected: f64, tolerance: f64) {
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

fn encounter(first: usize, second: usize, pairs: [u32; 5]) -> Encounter {
    Encounter { engines: [first, second], pairs: Pairs(pairs), unpaired: [0; 3] }
}

fn elos(encounters: &[Encounter], anchors: &[Option<f64>]) -> Vec<Option<i32>> {
    rate(encounters, anchors).ratings.iter().map(|it| it.map(|it| it.elo.round() as i32)).collect()
}

/// Three points in four are 191 Elo.
const AHEAD: [u32; 5] = [0, 0, 5, 0, 5];
const SWEEP: [u32; 5] = [0, 0, 0, 0, 5];

#[test]
fn intervals_cover_the_true_ratings_95_times_in_100() {
    const FIELDS: usize = 500;
    let mut random = seeded(1);
    // Engines, the Elo from the weakest to the strongest, pairs for each pairing, and whether it is
    // a gauntlet, which is anchored on its first engine.
    let plans = [
        (3, 100.0, 25, false),
        (5, 400.0, 10, false),
        (6, 1000.0, 50, false),
        (12, 300.0, 2, false),
        (5, 400.0, 50, true),
    ];
    for (shape, (engines, range, pairs, is_gauntlet)) in
        SHAPES.into_iter().flat_map(|shape| plans.map(|plan| (shape, plan)))
    {
        let step = range / f64::from(engines - 1);
        let mut truth: Vec<f64> =
            (0..engines).map(|it| step * f64::from(it) - range / 2.0).collect();
        truth.rotate_left(engines as usize / 2);
        let mut anchors = vec![None; truth.len()];
        anchors[0] = is_gauntlet.then_some(truth[0]);
        let leaders = if is_gauntlet { 1 } else { truth.len() };
        let pairings =
            (0..leaders).flat_map(|one| (one + 1..truth.len()).map(move |other| [one, other]));
        let pairings: Vec<_> =
            pairings.map(|it| (it, outcomes(shape, truth[it[0]] - truth[it[1]]))).collect();

        let (mut covered, mut intervals) = (0_u32, 0_u32);
        for _ in 0..FIELDS {
            let mut encounters = Vec::new();
            for (engines, outcomes) in &pairings {
                let mut encounter = Encounter { engines: *engines, ..Encounter::default() };
                (0..pairs).for_each(|_| encounter.pairs.add(outcomes.sample(&mut random) as u8));
                encounters.push(encounter);
            }
            for (rating, truth) in
                rate(&encounters, &anchors).ratings.into_iter().zip(&truth).skip(is_gauntlet.into())
            {
                intervals += 1;
                covered += u32::from(rating.is_some_and(|it| (it.elo - truth).abs() <= it.error));
            }
        }
        let coverage = f64::from(covered) / f64::from(intervals);
        println!("{shape:?}, {engines} engines over {range} Elo, {pairs} pairs: {coverage:.3}");
        assert!((0.93..=0.97).contains(&coverage));
    }
}

#[test]
fn at_the_peak_every_engine_has_the_points_that_its_rating_expects() {
    let mut random = seeded(2);
    let pairings = (0..9).flat_map(|one| (0..one).map(move |other| [one, other]));
    let encounters: Vec<_> = pairings
        .map(|engines| Encounter {
            engines,
            pairs: Pairs([0; 5].map(|_| random.random_range(0..4_u32).pow(3))),
            unpaired: [0; 3].map(|_| random.random_range(0..2)),
        })
        .collect();
    let elo: Vec<f64> =
        rate(&encounters, &[None; 9]).ratings.iter().map(|it| it.unwrap().elo).collect();
    let mut surplus = [0.0; 9];
    for it @ &Encounter { engines: [first, second], .. } in &encounters {
        let expected = it.games() as f64 / (1.0 + 10f64.powf((elo[second] - elo[first]) / 400.0));
        surplus[first] += it.points() - expected;
        surplus[second] -= it.points() - expected;
    }
    surplus.into_iter().chain([elo.iter().sum()]).for_each(|it| assert_close(it, 0.0, 1e-3));
}

#[test]
fn two_engines_get_the_difference_and_the_interval_of_their_match() {
    let pairs = [1000, 2000, 4000, 2500, 1500];
    let ratings = rate(&[encounter(0, 1, pairs)], &[None, Some(1500.0)]).ratings;
    let (Rating { elo, error }, alone) = (ratings[0].unwrap(), Pairs(pairs).elo().unwrap());
    assert_close(elo - 1500.0, alone.estimate, 0.01);
    assert_close(error, alone.error(), 0.01);
    assert_eq!(ratings[1], Some(Rating { elo: 1500.0, error: 0.0 }));
}

#[test]
fn pairs_that_all_end_alike_claim_no_certainty() {
    for pairs in [1, 10] {
        let ratings = rate(&[encounter(0, 1, [0, 0, pairs, 0, 0])], &[None, Some(0.0)]).ratings;
        assert!(ratings[0].unwrap().error > 50.0, "{ratings:?}");
    }
}

#[test]
fn a_perfect_score_has_no_rating_but_a_place() {
    let encounters = [encounter(0, 1, AHEAD), encounter(2, 0, SWEEP), encounter(1, 3, SWEEP)];
    assert_eq!(elos(&encounters, &[None; 5]), [Some(95), Some(-95), None, None, None]);
    assert_eq!(rate(&encounters, &[None; 5]).reach, [3, 3, 4, 1, 1]);
    assert_eq!(elos(&encounters[1..], &[None; 4]), [None; 4]);
}

#[test]
fn unconnected_parts_are_rated_only_from_their_anchors() {
    let encounters = [encounter(0, 2, AHEAD), encounter(1, 3, AHEAD)];
    assert_eq!(rate(&encounters, &[None; 4]).parts, [[0, 2], [1, 3]]);
    assert_eq!(elos(&encounters, &[None; 4]), [None; 4]);
    assert_eq!(elos(&encounters, &[None, None, Some(0.0), None]), [Some(191), None, Some(0), None]);
    assert_eq!(elos(&encounters, &[None, None, Some(0.0), Some(9.0)]), [191, 200, 0, 9].map(Some));
}

#[test]
fn a_long_chain_of_lopsided_results_adds_up() {
    let chain: Vec<_> = (0..40).map(|it| encounter(it + 1, it, [1, 0, 0, 0, 1000])).collect();
    let anchors: Vec<_> = (0..=40).map(|it| (it == 0).then_some(0.0)).collect();
    assert_eq!(elos(&chain, &anchors)[40], Some(40 * 1200));
}
