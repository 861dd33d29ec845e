//! The best-first search, which scores midgame moves when there is a limited time for it.
//!
//! It keeps a tree of positions, and grows it wherever a closer look is most likely to change the
//! choice. Unlike iterative deepening, it does not walk the whole tree again for each depth, it
//! gives a line attention by degrees, and it can stop at any moment. It is best-first minimax (Korf
//! and Chickering, 1996) that picks its lines as Monte Carlo tree search does, with the network in
//! place of random games.
//!
//! It only estimates. Whatever can be proven, or must reach a given depth, is left to the
//! depth-first search of `deepening`.

mod branch;
mod growth;
mod logarithm;
mod plan;
#[cfg(test)]
mod tests;

use std::sync::atomic::Ordering::Relaxed;

use super::deepening::Request;
use super::draft::Draft;
use super::node::clamp_estimate;
use super::root::Root;
use super::stop::AbortOnPanic;
use super::table::{Entry, Table};
use super::worker::Worker;
use super::{Analysis, Certainty, Goal, Line, SearchKernel};
use crate::board::Move;
use crate::board::kernel::{Kernel, Portable};
use crate::eval::{DISC, Score, Weights};
use branch::MAX_MOVES;
pub(super) use branch::Tree;
use growth::Growth;
pub(super) use plan::Plan;
use plan::Subject;

/// A search of fewer nodes than this for each line would hardly get past the scan for wipe-outs at
/// its root.
const MIN_NODES: f64 = 1000.0;
/// With more nodes than this for each branch that the tree can hold, too many branches are
/// forgotten and must be grown again.
const MAX_NODES_PER_BRANCH: f64 = 80.0;
/// With `NODES_TO_THE_END` for `END_EMPTIES`, a selective search to the end of the game chooses
/// better. Each further empty square multiplies those nodes by `END_GROWTH`.
const END_EMPTIES: i32 = 24;
const NODES_TO_THE_END: f64 = 3e6;
const END_GROWTH: f64 = 2.0;

/// A score is about as accurate as that of a depth-first search of this many times the nodes.
pub(crate) const BEST_FIRST_WORTH: f64 = 4.0;

/// The root is scanned for wipe-outs as in an iteration of this draft.
const SCANNING_DRAFT: Draft = Draft::Plies(8);
/// A proof is likely to be small from this score on, or if the main line ends the game within
/// `EARLY_END_PLIES`.
const LOPSIDED: i32 = 48 * DISC;
const EARLY_END_PLIES: u8 = 8;
/// If no proof comes of it, the depth-first search has the better estimate once the two searches
/// together have taken this many times the nodes of the best-first one.
const OUTDOING_NODES: u64 = 3;

/// The most nodes that a best-first search is given with this tree.
pub(super) fn most_nodes(tree: &Tree) -> f64 {
    MAX_NODES_PER_BRANCH * tree.capacity() as f64
}

impl<'a> Plan<'a> {
    /// The plan for a request on this many threads, if a best-first search suits it.
    pub fn new(
        request: &Request,
        weights: Weights,
        threads: usize,
        tree: &'a Tree,
        table: &Table,
    ) -> Option<Plan<'a>> {
        let Request { board, excluded, limits, planned_nodes, .. } = *request;
        let wants_estimates = limits.goal == Goal::BestMove
            && limits.depth.is_none()
            && !limits.is_depth_first
            && !request.after_pass
            && !request.iterations[0].reaches_the_end();
        let moves = Portable.moves(board);
        let lines = request.wanted().min((moves & !excluded).count_ones() as usize);
        // A crowded branch drops its poorest moves, which may be the very ones that are asked for.
        let has_room = moves.count_ones() as usize <= MAX_MOVES || (lines, excluded) == (1, 0);
        // The numbers of the search are tuned to the network.
        if !wants_estimates || !has_room || !matches!(weights, Weights::Network(_)) {
            return None;
        }
        // Only searches on a clock measure the speed. Any other assumes that of one thread.
        let is_measured = limits.clock.is_some() || limits.nodes.is_some();
        let nodes = planned_nodes * if is_measured { 1.0 } else { threads as f64 };
        let to_the_end = NODES_TO_THE_END * END_GROWTH.powi(board.empties() - END_EMPTIES);
        // If an earlier search has reached the end of the game from here, the table knows better.
        let children = board.successors().map(|(_, child)| child);
        let mut known = [board].into_iter().chain(children).filter_map(|board| table.get(board));
        let suits = (MIN_NODES..to_the_end).contains(&(nodes / lines as f64))
            && nodes < most_nodes(tree)
            && !known.any(Entry::reaches_the_end);
        suits.then(|| Plan {
            tree,
            subject: Subject { board, excluded, lines },
            is_over: false.into(),
        })
    }
}

/// How a best-first search has ended.
struct Outcome {
    estimate: Analysis,
    /// Whether it has stopped early because the score can probably be proven.
    calls_for_a_proof: bool,
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Answers a request, and passes its steps to `report`. It searches best first if that is the
    /// plan, and depth first otherwise or afterwards.
    pub fn answer(&mut self, request: &Request, report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let Some(plan) = self.shared.plan else { return self.deepen(request, report) };
        let outcome = self.grow_tree(plan, request, report);
        plan.is_over.store(true, Relaxed);
        let Some(Outcome { estimate, calls_for_a_proof }) = outcome else {
            return self.deepen(request, report);
        };
        if !calls_for_a_proof {
            return estimate;
        }
        let is_better = |step: &Analysis| match step.certainty {
            Certainty::Depth(depth) => depth > 1 && step.nodes > OUTDOING_NODES * estimate.nodes,
            _ => true,
        };
        let last = self.deepen(request, &mut |step| {
            if is_better(step) {
                report(step);
            }
        });
        if is_better(&last) { last } else { estimate }
    }

    /// A helper thread's share of the plan.
    pub fn help_best_first(&mut self) {
        let Some(plan) = self.shared.plan else { return };
        let _guard = AbortOnPanic(&self.shared.stop_condition);
        let mut growth = Growth::new(self, plan.tree, plan.subject);
        while !plan.is_over.load(Relaxed) && !growth.is_aborted() && growth.has_visits_left() {
            growth.step();
        }
    }

    /// Searches best first, and reports each time that the nodes have doubled. It does not begin if
    /// a move is seen to lead to a wipe-out.
    fn grow_tree(
        &mut self,
        &Plan { tree, subject, .. }: &Plan,
        request: &Request,
        report: &mut dyn FnMut(&Analysis),
    ) -> Option<Outcome> {
        let mut root = Root::new(subject.board, subject.excluded, subject.lines);
        self.scan_root_moves(&mut root, SCANNING_DRAFT);
        if root.moves.iter().any(|it| it.reply.score().is_some()) {
            return None;
        }
        // The root's static scores are an answer. In a tree that an earlier search has grown, even the
        // first visit may begin a long solve.
        self.shared.stop_condition.enable();
        let (mut growth, mut next_report) = (Growth::new(self, tree, subject), 0);
        loop {
            let branch = growth.step();
            let (place, lead) = branch.favourite();
            let (nodes, elapsed) = (growth.team_nodes(), request.started.elapsed());
            let is_out_of_time =
                growth.is_aborted() || !request.budget.allows_growth(elapsed, lead);
            if nodes < next_report && !is_out_of_time && growth.has_visits_left() {
                continue;
            }
            next_report = 2 * nodes;

            let depth = growth.depth();
            let certainty = Certainty::Depth(depth);
            let line_of = |&place| {
                let (square, score) = (branch.square(place), clamp_estimate(branch.score(place)));
                let (replies, _) = growth.line_after(square, depth - 1);
                let reply_score = Score::from_hundredths(-score);
                Line::through(&[Move::Place(square)], reply_score, certainty, &replies)
            };
            let mut lines = Vec::from_iter(branch.ranking()[..subject.lines].iter().map(line_of));
            lines.sort_by_key(|line| -line.score);
            let score = lines[0].score;
            let estimate = Analysis {
                position: request.position,
                score,
                certainty,
                lines,
                bounds: Score::UNBOUNDED,
                depth,
                nodes,
                elapsed,
                lists_moves: request.limits.multipv.is_some(),
                expectation: None,
            };
            report(&estimate);
            let calls_for_a_proof = !is_out_of_time
                && (score.hundredths().abs() >= LOPSIDED
                    || !growth.has_visits_left()
                    || growth.line_after(branch.square(place), EARLY_END_PLIES).1.is_over());
            if is_out_of_time || calls_for_a_proof {
                return Some(Outcome { estimate, calls_for_a_proof });
            }
        }
    }
}
