//! Learning the classic evaluator's weights from the results of its own games.
//!
//! The method is James Spall's simultaneous perturbation (SPSA). One `alphabeta` plays with each
//! weight nudged up or down at random, another with the opposite nudges, and the weights move
//! towards the winner's. This finds the weights that win games, whereas a regression of results on
//! features would find only those that predict them.

use std::io;
use std::num::NonZeroUsize;

use rand::Rng;

use super::opening::random_opening;
use crate::board::kernel::Portable;
use crate::board::{Position, Side};
use crate::eval::classic::{Classic, Feature, PerFeature};
use crate::eval::{DISC, MAX_SCORE};
use crate::player::classic::{AlphaBeta, analyze};
use crate::search::{Limits, Stop};
use crate::util::parallel;
use crate::util::random::{Random, stream};

/// Each game begins with this many random moves: enough that openings hardly repeat, and too few to
/// decide it.
const OPENING_PLIES: u32 = 10;
/// From this many empties a game is solved, which costs little and takes the luck out of its last
/// moves.
const PROVEN_EMPTIES: u8 = 10;
/// The learning rate of the first round: a weight moves by this many nudges for each disc by which
/// its upward nudge wins the average game. The rate then falls evenly towards 0, so that the last
/// rounds average out the luck.
const FIRST_RATE: f64 = 0.35;
/// The most nudges that a weight moves in one round, however lucky a few games were.
const MAX_STEP: f64 = 1.0;
/// Likewise, the most that all weights together grow or shrink in one round.
const MAX_SCALING: f64 = 1.25;

/// The size of a weight's nudge, in hundredths of a disc. A feature whose count differs little
/// between moves needs a larger nudge to change the choice of move.
const fn nudge(feature: Feature) -> f64 {
    match feature {
        Feature::Corner => 300.0,
        Feature::OpenXSquare => 200.0,
        Feature::OpenCSquare | Feature::SettledCSquare => 100.0,
        Feature::Edge | Feature::Stable => 50.0,
        Feature::Mobility => 35.0,
        Feature::Frontier => 25.0,
    }
}

/// How the games are played.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub rounds: u32,
    /// The number of pairs of games in each round. The two of a pair have the same opening, and the
    /// colours swapped.
    pub pairs: u32,
    pub depth: u8,
    pub seed: u64,
    pub jobs: NonZeroUsize,
}

/// Plays the games of round `number`, counted from 1, and returns the weights for the next.
pub(crate) fn run_round(
    classic: Classic,
    number: u32,
    settings: Settings,
    on_pair: impl Fn() + Sync,
) -> io::Result<Classic> {
    let Settings { rounds, pairs, depth, seed, jobs } = settings;
    let first_pair = u64::from(number) * u64::from(pairs);
    let parts = parallel::map(jobs.get(), jobs, |job| {
        let mut evidence = Evidence::default();
        for pair in (job as u64..pairs.into()).step_by(jobs.get()) {
            evidence.play_pair(classic, depth, &mut stream(seed, first_pair + pair));
            on_pair();
        }
        evidence
    })?;
    let evidence = parts.into_iter().fold(Evidence::default(), Evidence::merged);

    let rate = FIRST_RATE * f64::from(rounds + 1 - number) / f64::from(rounds);
    let step = |gain: i64| rate * gain as f64 / (2.0 * f64::from(pairs));
    let steps = evidence.gains.map(|gain| step(gain).clamp(-MAX_STEP, MAX_STEP));
    Ok(adjusted(classic, evidence.scale(), steps))
}

/// What games say about the weights. As sums of whole numbers, it does not depend on their order.
#[derive(Default)]
struct Evidence {
    /// For each feature, the discs won by the players that had more of its weight.
    gains: PerFeature<i64>,
    /// Over all positions, in hundredths: the evaluation times the result, and times itself.
    products: i128,
    squares: i128,
}

impl Evidence {
    fn play_pair(&mut self, classic: Classic, depth: u8, random: &mut Random) {
        let start = random_opening(random, OPENING_PLIES);
        let signs = Feature::ALL.map(|_| if random.random() { 1 } else { -1 });
        let player =
            |way: i32| AlphaBeta(adjusted(classic, 1.0, signs.map(|sign| (way * sign).into())));
        for way in [1, -1] {
            let (positions, margin) = play_game(start, &player(way), &player(-way), depth, random);
            for (gain, sign) in self.gains.iter_mut().zip(signs) {
                *gain += i64::from(way * sign * margin);
            }
            for position in positions {
                let score = for_black(position, classic.evaluate(Portable, position.board()));
                self.products += i128::from(score) * i128::from(margin * DISC);
                self.squares += i128::from(score).pow(2);
            }
        }
    }

    fn merged(self, other: Evidence) -> Evidence {
        Evidence {
            gains: std::array::from_fn(|feature| self.gains[feature] + other.gains[feature]),
            products: self.products + other.products,
            squares: self.squares + other.squares,
        }
    }

    /// The factor that makes evaluations predict results best. Play depends only on the ratios of
    /// the weights, so without it they would drift away from meaning discs.
    fn scale(&self) -> f64 {
        if self.squares == 0 {
            return 1.0;
        }
        (self.products as f64 / self.squares as f64).clamp(1.0 / MAX_SCALING, MAX_SCALING)
    }
}

/// The positions until the result is proven, and that result as Black's margin.
fn play_game(
    mut position: Position,
    black: &AlphaBeta,
    white: &AlphaBeta,
    depth: u8,
    random: &mut Random,
) -> (Vec<Position>, i32) {
    let mut positions = Vec::new();
    loop {
        let mover = if position.side_to_move() == Side::Black { black } else { white };
        let plies =
            if position.empties() <= PROVEN_EMPTIES.into() { PROVEN_EMPTIES } else { depth };
        let (limits, stop) = (Limits::depth(plies), Stop::default());
        let analysis = analyze(mover, &position, &limits, &stop, random);
        if analysis.is_exact() {
            return (positions, for_black(position, analysis.score.hundredths() / DISC));
        }
        positions.push(position);
        let next = analysis.best_move().and_then(|turn| position.play(turn));
        position = next.expect("a game without a legal move has an exact score");
    }
}

fn for_black(position: Position, movers_score: i32) -> i32 {
    if position.side_to_move() == Side::Black { movers_score } else { -movers_score }
}

/// Each weight times `scale` and moved by the given number of its nudges, within what a file may
/// hold.
fn adjusted(classic: Classic, scale: f64, nudges: PerFeature<f64>) -> Classic {
    let weights = Feature::ALL.map(|feature| {
        let scaled = scale * f64::from(classic.weights[feature as usize]);
        let moved = scaled + nudges[feature as usize] * nudge(feature);
        (moved.round() as i32).clamp(-MAX_SCORE, MAX_SCORE) as i16
    });
    Classic { weights }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credits_and_debits_are_learned_from_nothing_whatever_the_jobs() {
        let learn = |jobs| {
            let jobs = NonZeroUsize::new(jobs).unwrap();
            let settings = Settings { rounds: 1, pairs: 200, depth: 1, seed: 1, jobs };
            run_round(Classic { weights: [0; _] }, 1, settings, || {}).unwrap()
        };
        let learned = learn(1);
        let weight = |feature: Feature| learned.weights[feature as usize];
        assert!(weight(Feature::Corner) > 0 && weight(Feature::Mobility) > 0, "{learned:?}");
        assert!(weight(Feature::OpenXSquare) < 0, "{learned:?}");
        assert_eq!(learn(3), learned);
    }

    #[test]
    fn weights_that_promise_too_many_discs_or_too_few_are_scaled() {
        for (factor, expected) in [(4.0, 1.0 / MAX_SCALING), (0.1, MAX_SCALING)] {
            let classic = adjusted(Classic::built_in(), factor, [0.0; _]);
            let mut evidence = Evidence::default();
            (0..20).for_each(|pair| evidence.play_pair(classic, 1, &mut stream(2, pair)));
            assert_eq!(evidence.scale(), expected);
        }
    }

    #[test]
    fn the_largest_weights_stay_fit_for_a_file() {
        let largest = Classic { weights: [MAX_SCORE as i16; _] };
        let moved = adjusted(largest, MAX_SCALING, [MAX_STEP; _]);
        assert_eq!(Classic::from_text(&moved.to_text()).unwrap(), largest);
    }
}
