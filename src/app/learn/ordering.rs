//! Learns the endgame solver's move ranking from the sizes of its own proofs.
//!
//! The training examples are positions from real proofs in which some move is above the threshold,
//! with the cost of proving every move. Moves are imagined to be drawn by a softmax of their ranks,
//! and gradient descent lowers the expected cost of the draw.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use rand::seq::{IndexedRandom, SliceRandom};

use super::samples::Sample;
use crate::board::kernel::Kernel;
use crate::board::{Board, Symmetry, count};
use crate::eval::DISC;
use crate::eval::fitted::Ordering;
use crate::search::{
    Candidate, Choice, ProofCost, SearchKernel, TABLE_SIZE, Tier, TrainingSearch, UNITS_PER_DISC,
    UNITS_PER_REPLY, margin_feature,
};
use crate::util::random::Random;

/// Examples are taken from the proofs of positions with this many empties.
pub(crate) const ROOT_EMPTIES: i32 = 20;
/// The examples that one proof gives, by their empties. Small ones are cheaper to measure.
const EXAMPLES_PER_PROOF: [(i32, usize); 9] =
    [(6, 100), (7, 100), (8, 150), (9, 400), (10, 400), (11, 300), (12, 200), (13, 80), (14, 20)];
/// The empties of the examples that each tier learns from. The last tier ranks endgames that are
/// too costly to measure in large numbers, so it also learns from smaller ones.
const EMPTIES_BY_TIER: [(Tier, RangeInclusive<i32>); 3] =
    [(Tier::Light, 6..=8), (Tier::Full, 8..=12), (Tier::Evaluated, 10..=14)];
/// What trying a move costs beyond the nodes below it, in nodes.
const MOVE_OVERHEAD: f32 = 5.0;

const EPOCHS: usize = 3;
/// A step of AdaGrad is the learning rate divided by the root of the sum of squared gradients.
/// These are the first values of the rate, which falls linearly to zero, and of that sum.
const RATE: f32 = 0.2;
const FIRST_SQUARED_GRADIENTS: f32 = 0.3;
/// An entropy bonus keeps low-ranked moves in the draw, so that their ranks can still recover.
const CERTAINTY_CHARGE: f32 = 0.02;
/// Weights are in replies, and must fit a byte in the solver's units.
const MAX_WEIGHT: f32 = i8::MAX as f32 / UNITS_PER_REPLY as f32;

/// Room for the moves of an example, and for the features of a move.
type Few<T> = ArrayVec<T, 16>;
type Features = ArrayVec<usize, 40>;

pub(crate) struct Example {
    board: Board,
    threshold: i32,
    /// Each move, with the cost of the whole node if it is tried first.
    moves: Vec<(ProofCost, f32)>,
}

/// A move's features in one tier.
struct View {
    /// The cost before anything is learned, in replies.
    prior: f32,
    features: Features,
}

/// Proves a bound next to a position's label, and measures some of the nodes on the way.
pub(crate) fn examples<K: SearchKernel>(
    search: &mut TrainingSearch<K>,
    root: Sample,
    random: &mut Random,
) -> Vec<Example> {
    let root_threshold = (root.discs().floor() as i32 | 1).clamp(-63, 63);
    let mut nodes = search.cut_nodes(root.board, root_threshold);
    nodes.shuffle(random);
    let mut examples = Vec::new();
    for (empties, wanted) in EXAMPLES_PER_PROOF {
        // A pass on the way gives the threshold the wrong sign, which is still a fair question.
        let threshold =
            if (ROOT_EMPTIES - empties) % 2 == 0 { root_threshold } else { -root_threshold };
        for &board in nodes.iter().filter(|board| board.empties() == empties).take(wanted) {
            examples.extend(example(board, threshold, &search.proofs(board, threshold)));
        }
    }
    examples
}

fn example(board: Board, threshold: i32, proofs: &[ProofCost]) -> Option<Example> {
    let cost = |proof: &ProofCost| proof.nodes as f32 + MOVE_OVERHEAD;
    let successes = proofs.iter().filter(|proof| proof.is_above).map(cost);
    let cheapest = successes.clone().reduce(f32::min).filter(|_| proofs.len() > 1)?;
    // After a failure the search goes on, and is unlikely to hit on the very cheapest success.
    let next_try = (cheapest + successes.clone().sum::<f32>() / successes.count() as f32) / 2.0;
    let total = |proof: &ProofCost| cost(proof) + if proof.is_above { 0.0 } else { next_try };
    // Dividing by the node's size would ignore that large nodes matter more; not dividing would
    // let a few of them drown out the rest.
    let size = proofs.iter().map(total).sum::<f32>() / proofs.len() as f32;
    let usual_size = 2.0_f32.powi(board.empties() - 2);
    let scale = (size * usual_size).sqrt();
    let moves = proofs.iter().map(|proof| (*proof, total(proof) / scale)).collect();
    Some(Example { board, threshold, moves })
}

/// The tables of all tiers, as a weights file holds them.
pub(crate) fn fit(
    kernel: impl Kernel,
    examples: &mut [Example],
    random: &mut Random,
) -> Box<Ordering> {
    let mut tables = Tier::ALL.map(|_| Table::new());
    let symmetries: Vec<Symmetry> = Symmetry::all().collect();
    let mut steps_left = EPOCHS * examples.len();
    let rate_per_step = RATE / steps_left as f32;
    for _ in 0..EPOCHS {
        examples.shuffle(random);
        for example in examples.iter() {
            let rate = rate_per_step * steps_left as f32;
            steps_left -= 1;
            let symmetry = *symmetries.choose(random).expect("there are eight");
            for (tier, _) in
                EMPTIES_BY_TIER.iter().filter(|(_, range)| range.contains(&example.board.empties()))
            {
                tables[*tier as usize].learn(
                    example,
                    &example.views(kernel, *tier, symmetry),
                    rate,
                );
            }
        }
    }
    let weights = tables.iter().flat_map(|table| &table.weights);
    let entries: Box<[i8]> =
        weights.map(|weight| (weight * UNITS_PER_REPLY as f32).round() as i8).collect();
    entries.try_into().expect("there is a table for each tier")
}

impl Example {
    /// The moves on a turned board.
    fn views(&self, kernel: impl Kernel, tier: Tier, symmetry: Symmetry) -> Few<View> {
        let choice = Choice::new(symmetry.board(self.board), self.threshold, tier);
        let view = |&(ProofCost { candidate, margin, .. }, _): &(ProofCost, f32)| {
            let turned = Candidate {
                square: symmetry.square(candidate.square),
                child: symmetry.board(candidate.child),
                replies: symmetry.set(candidate.replies),
            };
            let (mut prior, mut features) = (count(candidate.replies) as f32, Features::new());
            turned.features(kernel, choice, |feature| features.push(feature));
            if tier == Tier::Evaluated {
                prior -= (margin * UNITS_PER_DISC) as f32 / (DISC * UNITS_PER_REPLY) as f32;
                features.push(margin_feature(margin));
            }
            View { prior, features }
        };
        self.moves.iter().map(view).collect()
    }
}

/// One tier's table while it is learned.
struct Table {
    weights: Vec<f32>,
    squared_gradients: Vec<f32>,
}

impl Table {
    fn new() -> Table {
        Table {
            weights: vec![0.0; TABLE_SIZE],
            squared_gradients: vec![FIRST_SQUARED_GRADIENTS; TABLE_SIZE],
        }
    }

    fn learn(&mut self, example: &Example, views: &[View], rate: f32) {
        let odds_of = |view: &View| {
            let learned: f32 = view.features.iter().map(|&feature| self.weights[feature]).sum();
            (-view.prior - learned).exp()
        };
        let odds: Few<f32> = views.iter().map(odds_of).collect();
        let total: f32 = odds.iter().sum();
        let chance = |index: usize| (odds[index] / total).max(f32::MIN_POSITIVE);
        let cost = |index: usize| example.moves[index].1 + CERTAINTY_CHARGE * chance(index).ln();
        let expected: f32 = (0..odds.len()).map(|index| chance(index) * cost(index)).sum();

        for (index, view) in views.iter().enumerate() {
            let gradient = chance(index) * (cost(index) - expected);
            for &feature in &view.features {
                self.squared_gradients[feature] += gradient * gradient;
                let step = rate * gradient / self.squared_gradients[feature].sqrt();
                self.weights[feature] =
                    (self.weights[feature] + step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }
}
