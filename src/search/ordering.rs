//! Which move to search first.

use arrayvec::ArrayVec;

use super::draft::Draft;
use super::endgame::MAX_LEAF_EMPTIES;
use super::endgame::ranker::{Candidate, Tier};
use super::node::Node;
use super::window::{INFINITY, Window};
use super::worker::{Aborted, Worker};
use crate::board::{Bitboard, Board, CORNERS, Square, count, squares};
use crate::eval::{DISC, NetworkKernel};

/// What one reply costs a move in the midgame, in hundredths of a disc. A corner counts twice.
const MIDGAME_REPLY_COST: i32 = 30;
/// The same on the principal variation of an endgame, where the best move is wanted.
const ENDGAME_REPLY_COST: i32 = 50;
/// Moves are ranked by a search that is one ply deeper for each step beyond this depth...
const PREVIEW_BASE_DEPTH: i32 = 5;
const DEPTH_PER_PREVIEW_PLY: i32 = 4;
/// ...and in the endgame for each step beyond this many empties.
const PREVIEW_BASE_EMPTIES: i32 = 15;
const EMPTIES_PER_PREVIEW_PLY: i32 = 3;
/// That search does not tell moves apart that are this many discs below the window.
const PREVIEW_REACH: i32 = 8;
/// The ranker learns from small endgames. In larger ones a wrong first move costs more, so each
/// disc above the bar is worth this many more of its units...
const MARGIN_BONUS: i32 = 3;
/// ...and this many more for each ply behind the estimate.
const MARGIN_BONUS_PER_PLY: i32 = 0;
const NETORD: i32 = 2;
const MARGIN_CAP: i32 = 99;
const REPLY_EXTRA: i32 = 0;

/// A move and the board that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    /// Lower is searched earlier.
    cost: i32,
}

/// A set-up position may have more moves than any game reaches.
pub(super) type Children = ArrayVec<Child, 64>;

impl<K: NetworkKernel> Worker<'_, K> {
    #[inline(always)]
    pub fn expand(&self, node: &Node, moves: Bitboard, children: &mut Children) {
        // The solver's leaves and the midgame's last ply never look at the table.
        let uses_table =
            node.depth() - 1 > if node.draft == Draft::Exact { MAX_LEAF_EMPTIES } else { 1 };
        for square in squares(moves) {
            let board = self.kernel.play(node.board, square);
            if uses_table {
                self.shared.table.prefetch(self.kernel, board);
            }
            children.push(Child { board, square, cost: 0 });
        }
    }

    /// Sorts the children, most promising first.
    #[inline(always)]
    pub fn rank(&mut self, node: &Node, children: &mut [Child]) -> Result<(), Aborted> {
        if children.len() < 2 {
            return Ok(());
        }
        for child in children.iter_mut() {
            let replies = self.kernel.moves(child.board);
            child.cost = if node.draft.reaches_the_end() {
                self.endgame_cost(node, child, replies)?
            } else if node.depth() < NETORD {
                weighted(replies)
            } else {
                let plies = (node.depth() - PREVIEW_BASE_DEPTH).max(0) / DEPTH_PER_PREVIEW_PLY;
                weighted(replies) * MIDGAME_REPLY_COST - self.preview(node, child.board, plies)?
            };
        }
        children.sort_by_key(|child| child.cost);
        Ok(())
    }

    /// In a null window, the expected cost of a proof by this move; otherwise how bad it looks.
    #[inline(always)]
    fn endgame_cost(
        &mut self,
        node: &Node,
        child: &Child,
        replies: Bitboard,
    ) -> Result<i32, Aborted> {
        let tier = Tier::of(node.board.empties());
        let plies = (node.board.empties() - PREVIEW_BASE_EMPTIES).max(0) / EMPTIES_PER_PREVIEW_PLY;
        let bar = node.window.middle();
        let mut margin = 0;
        if tier == Tier::Evaluated {
            let score = self.preview(node, child.board, plies)?;
            if !node.is_null_window() {
                return Ok(weighted(replies) * ENDGAME_REPLY_COST - score);
            }
            margin = score - bar;
        }
        let candidate = Candidate { square: child.square, child: child.board, replies, margin };
        let bonus = margin.min(MARGIN_CAP * DISC) * (MARGIN_BONUS + MARGIN_BONUS_PER_PLY * plies)
            - count(replies) * REPLY_EXTRA * DISC;
        Ok(candidate.cost(self.kernel, tier, bar / DISC) * DISC - bonus)
    }

    /// A move's score by a shallow search, which need not be precise far from the window.
    #[inline(always)]
    fn preview(&mut self, node: &Node, child: Board, plies: i32) -> Result<i32, Aborted> {
        if plies == 0 {
            self.nodes += 1;
            return Ok(-self.estimate(child));
        }
        let window = Window {
            alpha: (node.window.alpha - PREVIEW_REACH * DISC).max(-INFINITY),
            beta: INFINITY,
        };
        Ok(-self.search(child, Draft::Plies(plies as u8), window.flipped())?)
    }
}

#[inline(always)]
fn weighted(replies: Bitboard) -> i32 {
    count(replies) + count(replies & CORNERS)
}
