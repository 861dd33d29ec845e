//! A node of the search tree: what is asked of it, and what its moves have shown so far.

use super::draft::Draft;
use super::window::Window;
use crate::board::{Board, Square};
use crate::eval::MAX_SCORE;

/// The question that a search asks of one position.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub draft: Draft,
    pub window: Window,
    /// False where a ProbCut probe starts that must search the moves.
    pub may_be_predicted: bool,
    /// Whether some move is likely to cut. Only the order of an endgame's moves depends on it.
    pub expects_cut: bool,
}

impl Node {
    #[inline(always)]
    pub fn new(board: Board, draft: Draft, window: Window) -> Node {
        Node { board, draft, window, may_be_predicted: true, expects_cut: false }
    }

    #[inline(always)]
    pub fn depth(&self) -> i32 {
        self.draft.depth(self.board.empties())
    }

    #[inline(always)]
    pub fn is_null_window(&self) -> bool {
        self.window.is_null(self.draft)
    }
}

/// How far the search of a node's moves has come.
#[derive(Clone, Copy)]
pub(super) struct NodeState {
    /// The node's window, with `alpha` raised to the best score.
    pub window: Window,
    pub best_score: i32,
    pub best_move: Square,
    /// Moves whose search has begun.
    pub started: usize,
}

impl NodeState {
    #[inline(always)]
    pub fn record(&mut self, square: Square, score: i32) {
        if score > self.best_score {
            (self.best_score, self.best_move) = (score, square);
            self.window.alpha = self.window.alpha.max(score);
        }
    }

    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.best_score >= self.window.beta.min(MAX_SCORE)
    }
}
