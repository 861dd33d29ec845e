//! Which move to search first.

use arrayvec::ArrayVec;

use super::draft::Draft;
use super::endgame;
use super::node::Node;
use super::window::{INFINITY, Window};
use super::worker::{Aborted, Worker};
use crate::board::{Bitboard, Board, CORNERS, Square, count, squares};
use crate::eval::{DISC, NetworkKernel};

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

/// For each side and square, how often a move there has lately been good enough at the horizon.
pub(super) struct History([[i32; 64]; 2]);

impl Default for History {
    fn default() -> History {
        let prior = |index| Square::from_index(index).map_or(0, endgame::square_value);
        History([std::array::from_fn(|index| prior(index) * 256); 2])
    }
}

impl History {
    #[inline(always)]
    fn of(&self, board: Board, square: Square) -> i32 {
        self.0[board.empties() as usize % 2][square.index()]
    }

    /// The most promising of some moves.
    #[inline(always)]
    pub fn favourite(&self, board: Board, moves: Bitboard) -> Square {
        let mut best = i32::MIN;
        for square in squares(moves) {
            best = best.max(self.of(board, square) << 6 | square.index() as i32);
        }
        Square::first_of(1 << (best & 63))
    }

    #[inline(always)]
    pub fn record(&mut self, board: Board, square: Square, has_cut: bool) {
        let value = &mut self.0[board.empties() as usize % 2][square.index()];
        *value += (if has_cut { 1 << 14 } else { 0 } - *value) >> knob!(HSHIFT, 4);
    }
}

impl<K: NetworkKernel> Worker<'_, K> {
    #[inline(always)]
    pub fn expand(&self, node: &Node, moves: Bitboard, children: &mut Children) {
        let uses_table =
            node.depth() > if node.draft == Draft::Exact { knob!(LEAF, 12) + 1 } else { 2 };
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
            let replies = count(replies) + count(replies & CORNERS);
            child.cost = if node.draft.reaches_the_end() {
                self.endgame_cost(node, child, replies)?
            } else if node.depth() < knob!(NETORD, 2) {
                replies * knob!(CHEAPM, 1000) - self.history.of(node.board, child.square)
            } else {
                let lookahead = (node.depth() - knob!(MOD0, 5)).max(0) / knob!(MODD, 4);
                replies * knob!(MMOB, 30) - self.preview(node, child.board, lookahead)?
            };
        }
        children.sort_by_key(|child| child.cost);
        Ok(())
    }

    #[inline(always)]
    fn endgame_cost(&mut self, node: &Node, child: &Child, replies: i32) -> Result<i32, Aborted> {
        use super::{Candidate, Tier};
        let empties = node.board.empties();
        let tier = Tier::of(empties);
        let lookahead = (empties - knob!(EOD0, 15)).max(0) / knob!(EODD, 3);
        let score =
            if tier == Tier::Evaluated { self.preview(node, child.board, lookahead)? } else { 0 };
        if !node.is_null_window() && tier == Tier::Evaluated {
            return Ok(replies * knob!(PVMOB, 50) - score);
        }
        let bar = node.window.middle();
        let margin = score - bar;
        if empties <= knob!(LEARNED, 60) {
            let candidate = Candidate {
                square: child.square,
                child: child.board,
                replies: self.kernel.moves(child.board),
                margin,
            };
            return Ok(candidate.cost(self.kernel, self.ranks, tier, bar / DISC) * 100
                - margin * (knob!(EXTRA, 3) + knob!(EXTRAL, 0) * lookahead));
        }
        let knee = knob!(KNEE, 0);
        let gain = margin.min(knee) + (margin - knee).max(0) * knob!(SLOPE, 100) / 100;
        Ok(replies * knob!(EMOB, 200) - gain)
    }

    /// A move's score by a shallow search, which need not be precise far from the window.
    #[inline(always)]
    fn preview(&mut self, node: &Node, child: Board, lookahead: i32) -> Result<i32, Aborted> {
        if lookahead == 0 {
            self.nodes += 1;
            return Ok(-self.estimate(child));
        }
        let window = Window {
            alpha: (node.window.alpha - knob!(PREV, 8) * DISC).max(-INFINITY),
            beta: INFINITY,
        };
        Ok(-self.search(child, Draft::Plies(lookahead as u8), window.flipped())?)
    }
}
