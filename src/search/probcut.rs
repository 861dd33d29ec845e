//! ProbCut (Michael Buro, 1995): a shallow search, the probe, that ends far outside the window
//! predicts that the deep one would too. As in his Multi-ProbCut, it is tried at every depth, with
//! margins that depend on both depths and on the stage of the game.
//!
//! No line is skipped for ever. The static score alone settles only the last few plies, a probe
//! deepens with the search that it predicts, and a deep probe tries its own moves.

use super::SearchKernel;
use super::draft::Draft;
use super::node::{Node, Window};
use super::worker::{Aborted, Worker};
use crate::board::{Bitboard, Board, count};
use crate::eval::fitted::{Margins, Table};
use crate::eval::{DISC, MAX_SCORE, Weights};

/// The cut thresholds of the midgame: how far outside the window a probe must end, in hundredths of
/// a standard deviation of its error. Larger values prune less. `AGGRESSIVE_SIGMAS` wins the most
/// games in a given time. `CAREFUL_SIGMAS` serves multi-PV and searches to a given depth, which
/// must agree with each other. `Request::is_careful` chooses.
pub(super) const AGGRESSIVE_SIGMAS: i32 = 106;
pub(super) const CAREFUL_SIGMAS: i32 = 165;
/// The cut threshold grows by `SIGMAS_PER_PLY` for each ply of depth up to `MAX_CAUTIOUS_PLIES`,
/// since a wrong cut near the root costs the most.
const SIGMAS_PER_PLY: i32 = 5;
const MAX_CAUTIOUS_PLIES: i32 = 24;
/// Scales the cut threshold, in percent, by the number of moves. With few moves a cut saves little.
const CAUTION_BY_MOVES: [i32; 16] =
    [170, 170, 160, 145, 133, 123, 115, 109, 104, 99, 95, 92, 89, 86, 84, 82];
/// The cut threshold grows by `CAUTION_PER_MISSING_DISC` percent for each disc that a side has
/// below `FEW_DISCS`. The network has seen few such positions. It is no worse in them on average,
/// but its rare errors are huge.
const FEW_DISCS: i32 = 7;
const CAUTION_PER_MISSING_DISC: i32 = 8;
/// With at most this many moves for both sides together, the game may be about to end early, which
/// no evaluator foresees. Nothing is pruned there.
const STANDSTILL_MOVES: i32 = 6;
/// The margins are fitted to the network; the classic evaluator errs about this many times as much.
const CLASSIC_CAUTION: i32 = 2;

/// Below this depth there is no probe, and the static score is the only predictor.
const MIN_PROBED_DEPTH: i32 = 5;
/// A midgame probe searches this percentage of the node's depth.
const PROBE_PERCENT: i32 = 45;
/// An endgame probe has two plies for every `EMPTIES_PER_PROBE_STEP` beyond `PROBE_BASE_EMPTIES`.
const PROBE_BASE_EMPTIES: i32 = 4;
const EMPTIES_PER_PROBE_STEP: i32 = 6;
/// A probe of at least this depth searches its moves. If a smaller probe could always settle it,
/// every cut would in the end rest on the static score.
const MIN_EXPANDED_PROBE: i32 = 4;

/// The percentage of the margin that a static score needs to cut. `LAST_PLY_PERCENT` is for depth
/// 1, whose score is partly that static score; `UNPROBED_PERCENT` is for the other depths that have
/// no probe.
const LAST_PLY_PERCENT: i32 = 85;
const UNPROBED_PERCENT: i32 = 110;
/// A midgame probe above the window needs only this percentage of the margin. It has found a good
/// move, and a deeper search may find others. A probe below the window must be right about all.
const FAIL_HIGH_PERCENT: i32 = 78;
/// No probe is tried if the static score is within this percentage of the margin from the window.
const HOPELESS_PERCENT: i32 = 60;

#[inline(always)]
pub(super) fn applies(node: &Node) -> bool {
    node.draft != Draft::Exact && node.is_null_window() && node.allows_probcut
}

/// How warily to take a board's static score, in percent.
#[inline(always)]
pub(super) fn caution_by_discs(board: Board) -> i32 {
    let fewer_discs = count(board.mover).min(count(board.opponent));
    100 + CAUTION_PER_MISSING_DISC * (FEW_DISCS - fewer_discs).max(0)
}

/// The depth of the search that predicts a node's; 0 is the static score.
#[inline(always)]
fn probe_depth(node: &Node) -> i32 {
    let depth = node.depth();
    if node.draft.reaches_the_end() {
        ((depth - PROBE_BASE_EMPTIES).max(0) / EMPTIES_PER_PROBE_STEP) * 2
    } else if depth < MIN_PROBED_DEPTH {
        0
    } else {
        (depth * PROBE_PERCENT + 50) / 100
    }
}

/// The share of the fitted margin that a prediction needs, in percent.
#[inline(always)]
fn margin_percent(draft: Draft, probe: i32, is_above: bool) -> i32 {
    match draft {
        Draft::Plies(1) => LAST_PLY_PERCENT,
        Draft::Plies(_) if probe == 0 => UNPROBED_PERCENT,
        Draft::Plies(_) if is_above => FAIL_HIGH_PERCENT,
        _ => 100,
    }
}

/// The bound to return if a prediction's `lead` over the window, up or down, reaches `margin`. In
/// the midgame the excess is added, so that the table can answer for other windows too.
#[inline(always)]
fn bound(node: &Node, lead: i32, margin: i32) -> Option<i32> {
    let excess = lead.abs() - margin;
    let bonus = if node.draft.reaches_the_end() { 0 } else { excess };
    let bound = if lead > 0 { node.window.beta + bonus } else { node.window.alpha - bonus };
    (excess >= 0 && bound.abs() < MAX_SCORE).then_some(bound)
}

/// The standard deviation, in hundredths of a disc, of a node's score from its probe's.
#[inline(always)]
fn deviation(
    margins: &Margins,
    node: &Node,
    probe: i32,
    [moves, replies]: [i32; 2],
    static_score: i32,
) -> i32 {
    let factor = |table: &Table, count: i32| i64::from(table[count as usize]);
    let by_depths =
        factor(&margins.by_shallow_depth, probe) * factor(&margins.by_gap, node.depth() - probe);
    let by_position = factor(&margins.by_moves, moves)
        * factor(&margins.by_replies, replies)
        * factor(&margins.by_lead, static_score.abs() / DISC);
    let by_empties = factor(&margins.by_empties, node.board.empties());
    (by_empties * by_depths / 10_000 * (by_position / 10_000) / 100).min(MAX_SCORE.into()) as i32
}

impl<K: SearchKernel> Worker<'_, K> {
    /// The bound that the node's search would very likely return, if one can be predicted.
    #[inline(always)]
    pub fn probcut(&mut self, node: Node, moves: Bitboard) -> Result<Option<i32>, Aborted> {
        let Node { board, window, .. } = node;
        let mobility @ [moves, replies] = [count(moves), count(self.kernel.moves(board.passed()))];
        if moves + replies <= STANDSTILL_MOVES && !node.draft.reaches_the_end() {
            return Ok(None);
        }
        let (static_score, probe) = (self.estimate(board), probe_depth(&node));
        let lead = static_score - window.middle();
        let margin = deviation(&self.shared.fitted.margins, &node, probe, mobility, static_score)
            * self.sigmas(&node, moves)
            / 100
            * margin_percent(node.draft, probe, lead > 0)
            / 100;
        if probe == 0 {
            return Ok(bound(&node, lead, margin));
        }

        // The static score only says on which side of the window a probe is worth trying.
        let target = window.middle() + lead.signum() * margin;
        if lead.abs() <= margin * HOPELESS_PERCENT / 100 || target.abs() >= MAX_SCORE {
            return Ok(None);
        }
        let draft = Draft::Plies(probe as u8);
        let score = self.search_node(Node {
            draft,
            window: if lead > 0 {
                Window::reaching(target, draft)
            } else {
                Window::above(target, draft)
            },
            allows_probcut: probe < MIN_EXPANDED_PROBE,
            ..node
        })?;
        Ok(if score.abs() == MAX_SCORE {
            Some(score)
        } else if (score - target) * lead.signum() >= 0 {
            bound(&node, score - window.middle(), margin)
        } else {
            None
        })
    }

    /// How far outside the window a prediction must be, in hundredths of a standard deviation.
    #[inline(always)]
    fn sigmas(&self, node: &Node, moves: i32) -> i32 {
        let sigmas = if let Draft::Selective(level) = node.draft {
            level.sigmas()
        } else {
            let by_depth = SIGMAS_PER_PLY * node.depth().min(MAX_CAUTIOUS_PLIES);
            let percent = CAUTION_BY_MOVES[(moves as usize).min(CAUTION_BY_MOVES.len() - 1)];
            (self.shared.midgame_sigmas + by_depth) * percent / 100
        };
        let is_classic = matches!(self.shared.weights, Weights::Classic(_));
        sigmas * caution_by_discs(node.board) / 100 * if is_classic { CLASSIC_CAUTION } else { 1 }
    }
}
