//! Learns the endgame solver's move ranking from the sizes of its own proofs.
//!
//! The lessons are positions from real proofs in which some move is above the bar, with the cost
//! of proving every move. Moves are imagined to be drawn by a softmax of their ranks, and gradient
//! descent lowers the expected cost of the draw.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::model::env;
use super::samples::Sample;
use crate::board::{Board, Symmetry, count};
use crate::eval::NetworkKernel;
use crate::random::Random;
use crate::search::{Candidate, Probe, Proof, TABLE_SIZE, Tier};

/// Lessons are taken from the proofs of positions with this many empties.
pub(crate) const ROOT_EMPTIES: i32 = 18;
/// The lessons that one proof gives, by their empties. Small ones are cheaper to measure.
const LESSONS_PER_PROOF: [(i32, usize); 8] =
    [(7, 250), (8, 250), (9, 200), (10, 150), (11, 80), (12, 40), (13, 20), (14, 10)];
/// A table entry of this size changes the odds of a move by a factor of e.
const UNITS_PER_LOGIT: f32 = 16.0;

pub(crate) struct Lesson {
    tier: Tier,
    bar: i32,
    /// Each move, with the cost of the whole node if it is tried first.
    moves: Vec<(Candidate, f32)>,
}

/// Proves a bound next to a position's label, and measures some of the nodes on the way.
pub(crate) fn lessons<K: NetworkKernel>(
    probe: &mut Probe<K>,
    root: Sample,
    random: &mut Random,
) -> Vec<Lesson> {
    let root_bar = (root.discs().floor() as i32 | 1).clamp(-63, 63);
    let mut nodes = probe.cut_nodes(root.board, root_bar);
    nodes.shuffle(random);
    let mut lessons = Vec::new();
    for (empties, wanted) in LESSONS_PER_PROOF {
        // A pass on the way gives the bar the wrong sign, which is still a fair question.
        let bar = if (ROOT_EMPTIES - empties) % 2 == 0 { root_bar } else { -root_bar };
        for &board in nodes.iter().filter(|board| board.empties() == empties).take(wanted) {
            lessons.extend(lesson(board, bar, &probe.proofs(board, bar)));
        }
    }
    lessons
}

fn lesson(board: Board, bar: i32, proofs: &[Proof]) -> Option<Lesson> {
    let successes =
        proofs.iter().filter(|proof| proof.is_above).map(|proof| proof.nodes as f32 + 5.0);
    let cheapest = successes.clone().reduce(f32::min).filter(|_| proofs.len() > 1)?;
    // After a failure the search goes on, and is unlikely to hit on the very cheapest success.
    let next_try = (cheapest + successes.clone().sum::<f32>() / successes.count() as f32) / 2.0;
    let total =
        |proof: &Proof| proof.nodes as f32 + 5.0 + if proof.is_above { 0.0 } else { next_try };
    // Dividing by the node's size would ignore that large nodes matter more; not dividing would
    // let a few of them drown out the rest.
    let scale = (proofs.iter().map(total).sum::<f32>() / proofs.len() as f32
        * 2.0_f32.powi(board.empties() - 2))
    .sqrt();
    let moves = proofs.iter().map(|proof| (proof.candidate, total(proof) / scale)).collect();
    Some(Lesson { tier: Tier::of(board.empties()), bar, moves })
}

/// The tables of all tiers, as the solver embeds them.
pub(crate) fn fit(
    kernel: impl NetworkKernel,
    lessons: &mut [Lesson],
    random: &mut Random,
) -> Vec<u8> {
    let mut weights = vec![[0.0_f32; TABLE_SIZE]; Tier::ALL.len()];
    let mut squared_slopes = vec![[env("OINIT", 0.3); TABLE_SIZE]; Tier::ALL.len()];
    let symmetries: Vec<Symmetry> = Symmetry::all().collect();
    let (rate, entropy) = (env("ORATE", 0.15), env("OENT", 0.02));
    for _ in 0..env("OPASS", 8.0) as usize {
        lessons.shuffle(random);
        let mut sums = [[0.0; 3]; 3];
        for lesson in lessons.iter() {
            let symmetry = *symmetries.choose(random).expect("there are eight");
            // Every tier can learn from the lessons of the tiers above it, but its own fit best.
            let (weights, squared_slopes) =
                (&mut weights[lesson.tier as usize], &mut squared_slopes[lesson.tier as usize]);
            let mut features = arrayvec::ArrayVec::<arrayvec::ArrayVec<usize, 16>, 16>::new();
            let mut odds = arrayvec::ArrayVec::<f32, 16>::new();
            for &(candidate, _) in &lesson.moves {
                let turned = Candidate {
                    square: symmetry.square(candidate.square),
                    child: symmetry.board(candidate.child),
                    replies: symmetry.set(candidate.replies),
                    ..candidate
                };
                let mut list = arrayvec::ArrayVec::new();
                turned.features(kernel, lesson.tier, lesson.bar, |feature| list.push(feature));
                odds.push(
                    (-(count(candidate.replies) as f32)
                        - list.iter().map(|&feature| weights[feature]).sum::<f32>())
                    .exp(),
                );
                features.push(list);
            }
            let total: f32 = odds.iter().sum();
            // A charge on being sure keeps moves that rank low in the draw, so they can recover.
            let charged = |index: usize| {
                lesson.moves[index].1 + entropy * (odds[index] / total).max(1e-20).ln()
            };
            let expected: f32 =
                (0..odds.len()).map(|index| odds[index] / total * charged(index)).sum();
            for (index, features) in features.iter().enumerate() {
                let slope = odds[index] / total * (charged(index) - expected);
                for &feature in features {
                    squared_slopes[feature] += slope * slope;
                    weights[feature] = (weights[feature]
                        + rate * slope / squared_slopes[feature].sqrt())
                    .clamp(-7.9, 7.9);
                }
            }
            let pick = (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b])).unwrap();
            let s = &mut sums[lesson.tier as usize];
            s[0] += 1.0;
            s[1] += f64::from(lesson.moves[pick].1);
            s[2] += f64::from(lesson.moves.iter().map(|m| m.1).fold(f32::MAX, f32::min));
        }
        eprintln!("{:.3?}", sums.map(|s| (s[0], s[1] / s[2])));
    }
    let _: u8 = random.random();
    weights.iter().flatten().map(|weight| (weight * UNITS_PER_LOGIT).round() as i8 as u8).collect()
}
