//! The series of ever deeper iterations that makes up a search.

use super::draft::{Draft, Selectivity};
use super::{Goal, Limits};

/// Up to this many empties are solved at once, whatever the limits.
pub(crate) const ALWAYS_SOLVED_EMPTIES: u32 = 12;
/// A depth limit that ends this close to the end of the game costs about as much as a proof.
const SOLVED_BEYOND_DEPTH: i32 = 6;

/// On the way to a proof, the midgame search stops this many plies short of the end...
const PROOF_GAP: i32 = 12;
/// ...and these selectivity levels follow, each from so many empties.
const SELECTIVITIES_BEFORE_A_PROOF: [(Selectivity, i32); 2] =
    [(Selectivity::ALL[0], 19), (Selectivity::ALL[2], 27)];

/// In play every selectivity level follows the midgame search, from this many empties. With fewer,
/// the proof is too quick to need them.
const MIN_SELECTIVE_PASS_EMPTIES: i32 = 18;

/// The most empties that a search with this depth limit solves.
pub(crate) fn empties_solved_at(depth: u8) -> u32 {
    (u32::from(depth) + SOLVED_BEYOND_DEPTH as u32).max(ALWAYS_SOLVED_EMPTIES)
}

/// The iterations for a position, in order. Each leaves best moves and a score for the next.
pub(super) fn iterations(empties: i32, limits: &Limits) -> Vec<Draft> {
    let depth_limit = limits.depth.map(i32::from);
    let needs_proof = limits.goal != Goal::BestMove
        || limits.depth.is_some_and(|depth| empties <= empties_solved_at(depth) as i32);
    if empties <= ALWAYS_SOLVED_EMPTIES as i32 {
        vec![Draft::Exact]
    } else if needs_proof {
        toward_a_proof(empties)
    } else if let Some(depth) = depth_limit {
        (1..=depth.max(1)).map(plies).collect()
    } else {
        step_by_step(empties, limits.clock.is_some() && limits.nodes.is_none())
    }
}

/// Only the iterations that make the proof quicker.
fn toward_a_proof(empties: i32) -> Vec<Draft> {
    let depths = [1].into_iter().chain((2..=empties - PROOF_GAP).step_by(2));
    let levels = SELECTIVITIES_BEFORE_A_PROOF.into_iter().filter(|&(_, from)| empties >= from);
    let levels = levels.map(|(level, _)| Draft::Selective(level));
    depths.map(plies).chain(levels).chain([Draft::Exact]).collect()
}

/// Small steps, so that a search has a good move wherever it is broken off. Where a clock alone
/// limits it, steps of two plies win more games, since less time goes to repeating the last one.
fn step_by_step(empties: i32, skips_odd_depths: bool) -> Vec<Draft> {
    let is_wanted = |depth: &i32| !skips_odd_depths || *depth == 1 || depth % 2 == 0;
    let depths = (1..empties - SOLVED_BEYOND_DEPTH).filter(is_wanted);
    let levels = Selectivity::ALL.into_iter().filter(|_| empties >= MIN_SELECTIVE_PASS_EMPTIES);
    depths.map(plies).chain(levels.map(Draft::Selective)).chain([Draft::Exact]).collect()
}

fn plies(depth: i32) -> Draft {
    Draft::Plies(depth as u8)
}
