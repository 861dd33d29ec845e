//! Learning the classic evaluator's weights from the results of its own games.
//!
//! In each round `applet` plays itself. The new weights are those that best predict, by least
//! squares, how each game ended from each of its positions. They play the next round.

use std::io;
use std::num::NonZeroUsize;

use rand::Rng;

use super::opening::random_opening;
use super::parallel;
use crate::board::Side;
use crate::board::kernel::Portable;
use crate::eval::classic::{Classic, Feature, PerFeature, features};
use crate::eval::{DISC, MAX_SCORE};
use crate::players::{Applet, analyze};
use crate::random::{Random, stream};
use crate::search::{Limits, Stop};

/// Long openings put discs where the player itself never would, so that it learns their price.
const OPENING_PLIES: std::ops::RangeInclusive<u32> = 4..=30;
/// The features, and a constant. That takes up the worth of having the move, which would otherwise
/// be credited to features that go with it. A search has no use for it.
const TERMS: usize = Feature::ALL.len() + 1;
/// Gives a feature that never occurs a weight of 0, and is too small to matter otherwise.
const RIDGE: f64 = 1.0;

/// How the games are played.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// In each round.
    pub games: u32,
    pub depth: u8,
    pub seed: u64,
    pub jobs: NonZeroUsize,
}

/// What a round has learned.
pub(crate) struct Round {
    pub classic: Classic,
    pub positions: u64,
    /// The root mean square error of the predicted results, in discs.
    pub error: f64,
}

/// Plays the games of round `number` with `classic`, and fits weights to them.
pub(crate) fn run_round(
    classic: Classic,
    number: u32,
    settings: Settings,
    on_game: impl Fn() + Sync,
) -> io::Result<Round> {
    let Settings { games, depth, seed, jobs } = settings;
    let first_game = u64::from(number) * u64::from(games);
    let parts = parallel::map(jobs.get(), jobs, |job| {
        let mut fit = Fit::default();
        for game in (job as u64..games.into()).step_by(jobs.get()) {
            play_game(&Applet(classic), depth, &mut stream(seed, first_game + game), &mut fit);
            on_game();
        }
        fit
    })?;
    Ok(parts.into_iter().fold(Fit::default(), Fit::merged).solve())
}

/// Plays until the result is proven, and adds each position before that to `fit`.
fn play_game(player: &Applet, depth: u8, random: &mut Random, fit: &mut Fit) {
    let plies = random.random_range(OPENING_PLIES);
    let mut position = random_opening(random, plies);
    let (limits, stop) = (Limits::depth(depth), Stop::default());
    let mut seen: Vec<(Side, PerFeature<i32>)> = Vec::new();
    let margin = loop {
        let analysis = analyze(player, position.board(), &limits, &stop, random);
        if analysis.is_exact() {
            break analysis.score.hundredths() / DISC;
        }
        seen.push((position.side_to_move(), features(Portable, position.board())));
        let next = analysis.best_move().and_then(|turn| position.play(turn));
        position = next.expect("a game without a legal move has an exact score");
    };
    for (side, counts) in seen {
        fit.add(counts, if side == position.side_to_move() { margin } else { -margin });
    }
}

/// The sums of products of the terms and the margin, which comes last. They are all that least
/// squares needs, and as whole numbers they do not depend on the order of the games.
#[derive(Default)]
struct Fit([[i64; TERMS + 1]; TERMS + 1]);

impl Fit {
    fn add(&mut self, counts: PerFeature<i32>, margin: i32) {
        let values = || counts.into_iter().chain([1, margin]).map(i64::from);
        for (row, left) in self.0.iter_mut().zip(values()) {
            row.iter_mut().zip(values()).for_each(|(sum, right)| *sum += left * right);
        }
    }

    fn merged(mut self, other: Fit) -> Fit {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(sum, part)| *sum += part);
        self
    }

    /// Gauss-Jordan elimination, which needs no pivoting on sums of this kind. It leaves the weights
    /// in the margin's column, and the sum of squared errors in that column's last row.
    fn solve(&self) -> Round {
        let mut rows = self.0.map(|row| row.map(|sum| sum as f64));
        for term in 0..TERMS {
            rows[term][term] += RIDGE;
            let pivot = rows[term].map(|value| value / rows[term][term]);
            for row in &mut rows {
                let factor = row[term];
                row.iter_mut().zip(pivot).for_each(|(value, part)| *value -= factor * part);
            }
            rows[term] = pivot;
        }
        let hundredths = |discs: f64| (discs * f64::from(DISC)).round() as i32;
        let weights = std::array::from_fn(|term| {
            hundredths(rows[term][TERMS]).clamp(-MAX_SCORE, MAX_SCORE) as i16
        });
        let positions = self.0[TERMS - 1][TERMS - 1] as u64;
        let error = (rows[TERMS][TERMS] / positions.max(1) as f64).sqrt();
        Round { classic: Classic { weights }, positions, error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_fit_finds_the_weights_behind_its_samples() {
        let truth = [1, 8, -5, -2, 0, 3, -1, 2];
        let (mut random, mut fit) = (seeded(1), Fit::default());
        for _ in 0..5000 {
            let counts: PerFeature<i32> = truth.map(|_| random.random_range(-4..=5));
            let sum: i32 = counts.iter().zip(truth).map(|(count, weight)| count * weight).sum();
            fit.add(counts, sum + 3);
        }
        let round = fit.solve();
        assert_eq!(round.classic.weights.map(i32::from), truth.map(|weight| weight * DISC));
        assert!(round.positions == 5000 && round.error < 0.2, "{}", round.error);
    }

    #[test]
    fn corners_and_mobility_are_learned_from_nothing_whatever_the_jobs() {
        let learn = |jobs| {
            let jobs = NonZeroUsize::new(jobs).unwrap();
            let settings = Settings { games: 150, depth: 1, seed: 1, jobs };
            run_round(Classic { weights: [0; _] }, 0, settings, || {}).unwrap().classic
        };
        let learned = learn(1);
        let weight = |feature: Feature| learned.weights[feature as usize];
        assert!(weight(Feature::Corner) > 0 && weight(Feature::Mobility) > 0, "{learned:?}");
        assert_eq!(learn(4), learned);
    }
}
