//! ProbCut: a shallow search far outside the window predicts that the deep one would be too.

use super::SearchKernel;
use super::draft::Draft;
use super::margins::{BY_EMPTIES, BY_GAP, BY_SHALLOW_DEPTH, ODD_DEPTH_GAIN};
use super::node::Node;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::board::{Bitboard, count};
use crate::eval::{MAX_SCORE, Weights};

/// How many hundredths of a standard deviation count as far, in the midgame...
pub(super) const MIDGAME_SIGMAS: i32 = 115;
/// ...and so many more for each ply up to a limit, since a wrong cut near the root costs the most.
const SIGMAS_PER_PLY: i32 = 4;
const MAX_CAUTIOUS_PLIES: i32 = 24;
/// In percent, by the mover's moves: with few of them, the static score errs more.
const CAUTION_BY_MOVES: [i32; 16] =
    [170, 170, 160, 145, 133, 123, 115, 109, 104, 99, 95, 92, 89, 86, 84, 82];
/// The margins are fitted to the network; the classic evaluator errs about this many times as much.
const CLASSIC_CAUTION: i32 = 2;
/// Below this depth, the static score is the only predictor...
const MIN_PROBED_DEPTH: i32 = 4;
/// ...and above it, the probe is two plies deeper for each such step in depth.
const DEPTH_PER_PROBE_STEP: i32 = 5;
/// In the endgame it is two plies deeper for each step beyond this many empties.
const PROBE_BASE_EMPTIES: i32 = 8;
const EMPTIES_PER_PROBE_STEP: i32 = 6;
/// How far out a static score settles a node, in percent of its margin: on the last ply, whose
/// score is partly that static score; at other depths without a probe; and in place of a probe.
const LAST_PLY_PERCENT: i32 = 65;
const UNPROBED_PERCENT: i32 = 110;
const CERTAIN_PERCENT: i32 = 220;
/// A static score this close, in percent of the probe's margin, makes a probe hopeless.
const HOPELESS_PERCENT: i32 = 50;

#[inline(always)]
pub(super) fn applies(node: &Node) -> bool {
    node.draft != Draft::Exact && node.is_null_window()
}

/// The depth of the search that predicts one of `depth` plies.
#[inline(always)]
fn probe_depth(depth: i32, reaches_the_end: bool) -> i32 {
    if reaches_the_end {
        ((depth - PROBE_BASE_EMPTIES).max(0) / EMPTIES_PER_PROBE_STEP) * 2
    } else if depth < MIN_PROBED_DEPTH {
        0
    } else {
        (depth / DEPTH_PER_PROBE_STEP).max(1) * 2 + depth % 2
    }
}

#[inline(always)]
fn static_percent(draft: Draft, probe: i32) -> i32 {
    match draft {
        _ if probe > 0 => CERTAIN_PERCENT,
        Draft::Plies(1) => LAST_PLY_PERCENT,
        Draft::Plies(_) => UNPROBED_PERCENT,
        _ => 100,
    }
}

/// The bound for a node whose prediction lies `lead` from the window, if that is `margin` or more.
/// In the midgame the excess is added, so that the table can answer for other windows too.
#[inline(always)]
fn bound(node: &Node, lead: i32, margin: i32) -> Option<i32> {
    let excess = lead.abs() - margin;
    let bonus = if node.draft.reaches_the_end() { 0 } else { excess };
    let bound = if lead > 0 { node.window.beta + bonus } else { node.window.alpha - bonus };
    (excess >= 0 && bound.abs() < MAX_SCORE).then_some(bound)
}

/// The standard deviation, in hundredths of a disc, of a deep score from a shallow one.
#[inline(always)]
fn deviation(empties: i32, depth: i32, probe: i32) -> i32 {
    let factors = BY_SHALLOW_DEPTH[probe as usize] * BY_GAP[(depth - probe) as usize];
    BY_EMPTIES[empties as usize] * factors / 10_000
}

impl<K: SearchKernel> Worker<'_, K> {
    /// The bound that the node's search would very likely return, if one can be predicted.
    #[inline(always)]
    pub fn probcut(&mut self, node: Node, moves: Bitboard) -> Result<Option<i32>, Aborted> {
        let Node { board, window, .. } = node;
        let (empties, depth) = (board.empties(), node.depth());
        let sigmas = self.sigmas(&node, moves);
        let tempo = if node.draft.reaches_the_end() { 0 } else { depth % 2 * ODD_DEPTH_GAIN };
        let lead = self.estimate(board) + tempo - window.middle();

        // The static score may be enough.
        let probe = probe_depth(depth, node.draft.reaches_the_end());
        let static_margin =
            deviation(empties, depth, 0) * sigmas / 100 * static_percent(node.draft, probe) / 100;
        if lead.abs() >= static_margin {
            return Ok(bound(&node, lead, static_margin));
        }

        // Otherwise a shallow search must confirm it.
        let margin = deviation(empties, depth, probe) * sigmas / 100;
        if probe == 0
            || lead.abs() < margin * HOPELESS_PERCENT / 100
            || window.middle().abs() + margin >= MAX_SCORE
        {
            return Ok(None);
        }
        let draft = Draft::Plies(probe as u8);
        let probed_lead = if lead > 0 {
            let target = Window::reaching(window.middle() + margin, draft);
            (self.search(board, draft, target)? - window.middle()).max(0)
        } else {
            let target = Window::above(window.middle() - margin, draft);
            (self.search(board, draft, target)? - window.middle()).min(0)
        };
        Ok(bound(&node, probed_lead, margin))
    }

    /// How far outside the window a prediction must be, in hundredths of a standard deviation.
    #[inline(always)]
    fn sigmas(&self, node: &Node, moves: Bitboard) -> i32 {
        let sigmas = if let Draft::Selective(rung) = node.draft {
            rung.sigmas()
        } else {
            let by_depth = SIGMAS_PER_PLY * node.depth().min(MAX_CAUTIOUS_PLIES);
            let percent = CAUTION_BY_MOVES[(count(moves) as usize).min(CAUTION_BY_MOVES.len() - 1)];
            (self.shared.midgame_sigmas + by_depth) * percent / 100
        };
        let is_classic = matches!(self.shared.weights, Weights::Classic(_));
        if is_classic { sigmas * CLASSIC_CAUTION } else { sigmas }
    }
}
