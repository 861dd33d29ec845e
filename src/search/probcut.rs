//! ProbCut: a shallow search far outside the window predicts that the deep one would be too.

use super::draft::Draft;
use super::margins::{BY_EMPTIES, BY_GAP, BY_SHALLOW_DEPTH, ODD_DEPTH_GAIN};
use super::node::Node;
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::eval::{MAX_SCORE, NetworkKernel, Weights};

#[inline(always)]
pub(super) fn applies(node: &Node) -> bool {
    node.draft != Draft::Exact
        && node.is_null_window()
        && (node.draft.reaches_the_end() || node.depth() >= knob!(PCD, 1))
}

/// The depth of the search that predicts one of `depth` plies.
#[inline(always)]
pub(super) fn probe_depth(depth: i32, reaches_the_end: bool) -> i32 {
    if reaches_the_end {
        ((depth - knob!(EP0, 8)).max(0) / knob!(EPD, 6)) * 2
    } else if depth < knob!(MP0, 4) {
        0
    } else {
        depth / knob!(MPD, 5) * 2 + depth % 2
    }
}

/// The standard deviation, in hundredths of a disc, of a deep score from a shallow one.
#[inline(always)]
fn deviation(empties: i32, depth: i32, probe: i32) -> i32 {
    let factors = BY_SHALLOW_DEPTH[probe as usize] * BY_GAP[(depth - probe) as usize];
    BY_EMPTIES[empties as usize] * factors / 10_000
}

impl<K: NetworkKernel> Worker<'_, K> {
    /// The bound that the node's search would very likely return, if one can be predicted.
    #[inline(always)]
    pub fn probcut(&mut self, node: Node) -> Result<Option<i32>, Aborted> {
        let Node { board, window, .. } = node;
        let (empties, depth) = (board.empties(), node.depth());
        let mut sigmas = match node.draft {
            Draft::Selective(rung) => rung.sigmas(),
            _ => self.shared.midgame_sigmas,
        };
        if matches!(self.shared.weights, Weights::Classic(_)) {
            sigmas *= 2;
        }
        let tempo = if node.draft.reaches_the_end() {
            0
        } else {
            depth % 2 * ODD_DEPTH_GAIN * knob!(TEMPO, 100) / 100
        };
        let lead = self.estimate(board) + tempo - window.middle();
        let bound = if lead > 0 { window.beta } else { window.alpha };

        let probe = probe_depth(depth, node.draft.reaches_the_end());
        let static_margin = deviation(empties, depth, 0) * sigmas / 100;
        if lead.abs()
            >= if probe == 0 { static_margin } else { static_margin * knob!(STATX, 150) / 100 }
        {
            return Ok((bound.abs() < MAX_SCORE).then_some(bound));
        }
        let margin = deviation(empties, depth, probe) * sigmas / 100;
        if probe == 0
            || lead.abs() < margin * knob!(GATE, 30) / 100
            || window.middle().abs() + margin >= MAX_SCORE
        {
            return Ok(None);
        }
        let draft = Draft::Plies(probe as u8);
        let is_confirmed = if lead > 0 {
            let target = window.middle() + margin;
            self.search(board, draft, Window::reaching(target, draft))? >= target
        } else {
            let target = window.middle() - margin;
            self.search(board, draft, Window::above(target, draft))? <= target
        };
        Ok(is_confirmed.then_some(bound))
    }
}
