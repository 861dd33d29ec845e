//! Move ordering: which move to search first.
//!
//! A move's cost is the replies that it leaves, less its score in a *preview*: a static evaluation
//! or, at a deep node, a shallow search.

use super::SearchKernel;
use super::draft::Draft;
use super::endgame::MAX_LEAF_EMPTIES;
use super::node::{Child, Children, INFINITY, Node, Window, sort};
use super::worker::{Aborted, Part, Worker};
use crate::board::{Bitboard, Board, squares, weighted_count};
use crate::eval::DISC;

/// What one reply costs a move in the midgame, in hundredths of a disc. A corner counts twice.
const MIDGAME_REPLY_COST: i32 = 30;
/// What one reply costs on the principal variation of an endgame, where the best move is wanted.
const ENDGAME_REPLY_COST: i32 = 50;
/// A midgame preview is one ply deep for every `DEPTH_PER_PREVIEW_PLY` beyond `PREVIEW_BASE_DEPTH`.
const PREVIEW_BASE_DEPTH: i32 = 7;
const DEPTH_PER_PREVIEW_PLY: i32 = 4;
/// An endgame preview has a ply for every `EMPTIES_PER_PREVIEW_PLY` beyond `PREVIEW_BASE_EMPTIES`.
const PREVIEW_BASE_EMPTIES: i32 = 15;
const EMPTIES_PER_PREVIEW_PLY: i32 = 3;
/// A preview does not tell apart moves that are more than this many discs below the window.
const PREVIEW_REACH: i32 = 8;
/// Below this depth, or these empties, moves get no preview, since searching them is as quick.
const MIN_PREVIEW_DEPTH: i32 = 3;
const MIN_PREVIEW_EMPTIES: i32 = 10;
/// Up to this depth, a midgame node with a null window is ranked by `rank_lazily`.
const MAX_LAZY_DEPTH: i32 = 6;
/// Lazy ranking stops evaluating moves once one of them is this far above the window.
const SAFE_LEAD: i32 = 2 * DISC;
/// Before any evaluation, a square on which every move has lately cut is worth this much.
const HISTORY_WORTH: i32 = 3 * DISC;

impl<K: SearchKernel> Worker<'_, K> {
    #[inline(always)]
    pub fn expand(&self, node: &Node, moves: Bitboard, children: &mut Children) {
        // The solver's leaves and the midgame's last ply never look at the table.
        let uses_table =
            node.depth() - 1 > if node.draft.reaches_the_end() { MAX_LEAF_EMPTIES } else { 1 };
        for square in squares(moves) {
            let board = self.kernel.play(node.board, square);
            if uses_table {
                self.shared.table.prefetch(self.kernel, board);
            }
            if !node.draft.reaches_the_end() {
                self.prefetch_estimate(board);
            }
            children.push(Child::new(board, square));
        }
    }

    /// Sorts the children: cheapest proof first if any proof will do, and otherwise best first.
    #[inline(always)]
    pub fn rank(&mut self, node: &Node, children: &mut [Child]) -> Result<(), Aborted> {
        if children.len() < 2 {
            return Ok(());
        }
        if node.draft.reaches_the_end() && node.is_null_window() {
            self.rank_by_proof_cost(node, children);
            return Ok(());
        }
        let depth = node.depth();
        if node.is_null_window() && depth <= MAX_LAZY_DEPTH {
            return self.rank_lazily(node, children);
        }
        let (reply_cost, is_previewed, plies) = if node.draft.reaches_the_end() {
            let plies = (depth - PREVIEW_BASE_EMPTIES) / EMPTIES_PER_PREVIEW_PLY;
            (ENDGAME_REPLY_COST, depth >= MIN_PREVIEW_EMPTIES, plies)
        } else {
            let plies = (depth - PREVIEW_BASE_DEPTH) / DEPTH_PER_PREVIEW_PLY;
            (MIDGAME_REPLY_COST, depth >= MIN_PREVIEW_DEPTH, plies)
        };
        for child in children.iter_mut() {
            child.cost = weighted_count(self.kernel.moves(child.board)) * reply_cost;
            if is_previewed {
                child.cost -= self.preview(node, child.board, plies.max(0))?;
            }
        }
        sort(children);
        Ok(())
    }

    /// Evaluates the likeliest moves first, and no more once one of them looks sure to cut.
    #[inline(always)]
    fn rank_lazily(&mut self, node: &Node, children: &mut [Child]) -> Result<(), Aborted> {
        for child in children.iter_mut() {
            child.cost = weighted_count(self.kernel.moves(child.board)) * MIDGAME_REPLY_COST
                - self.history.bonus(node.board, child.square, HISTORY_WORTH);
        }
        sort(children);
        if node.depth() < MIN_PREVIEW_DEPTH {
            return Ok(());
        }
        let mut previewed = 0;
        for child in children.iter_mut() {
            let score = self.preview(node, child.board, 0)?;
            // The evaluation takes the place of the history's guess.
            child.cost += self.history.bonus(node.board, child.square, HISTORY_WORTH) - score;
            previewed += 1;
            if score >= node.window.beta + SAFE_LEAD {
                break;
            }
        }
        sort(&mut children[..previewed]);
        Ok(())
    }

    /// A move's score by a shallow search, which need not be precise far from the window.
    #[inline(always)]
    fn preview(&mut self, node: &Node, child: Board, plies: i32) -> Result<i32, Aborted> {
        if plies == 0 {
            self.count_nodes(Part::Evaluated, 1);
            return Ok(-self.estimate(child));
        }
        let window = Window {
            alpha: (node.window.alpha - PREVIEW_REACH * DISC).max(-INFINITY),
            beta: INFINITY,
        };
        Ok(-self.search(child, Draft::Plies(plies as u8), window.flipped())?)
    }
}
