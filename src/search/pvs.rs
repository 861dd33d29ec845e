//! The search of one position, for the midgame and for the upper part of the endgame.
//!
//! This is principal variation search (Marsland and Campbell), a form of alpha-beta: the first move
//! gets the whole window, and the others a null window, in which they only have to show that they
//! are no better. Scores are fail-soft: one outside the window is the tightest bound that was
//! found.

use super::draft::{Draft, Selectivity};
use super::endgame::{self, MAX_LEAF_EMPTIES};
use super::node::{Child, Children, INFINITY, Node, NodeState, Window};
use super::notebook::Bounds;
use super::table::Entry;
use super::wipe_out::{self, Reach};
use super::worker::{Aborted, Part, Worker};
use super::{SearchKernel, probcut};
use crate::board::{Bitboard, Board, Square};
use crate::eval::{DISC, MAX_SCORE};

/// The enhanced transposition cut-off pays from this many empties, or this depth in the midgame.
const MIN_ETC_EMPTIES: i32 = 14;
const MIN_ETC_DEPTH: i32 = 5;

impl<K: SearchKernel> Worker<'_, K> {
    /// The mover's score, or a bound on it if it lies outside the window.
    #[inline(always)]
    pub fn search(&mut self, board: Board, draft: Draft, window: Window) -> Result<i32, Aborted> {
        self.search_node(Node::new(board, draft, window))
    }

    /// Like [`Worker::search`], for a node that the caller has set up.
    pub fn search_node(&mut self, node: Node) -> Result<i32, Aborted> {
        self.kernel.enter(
            #[inline(always)]
            || self.run_steps(&node),
        )
    }

    /// It borrows the node, since a copy just after the node's fields were written stalls the CPU.
    #[inline(always)]
    fn run_steps(&mut self, node: &Node) -> Result<i32, Aborted> {
        let Node { board, window, .. } = *node;
        if node.draft == Draft::Plies(0) {
            return Ok(self.score_horizon(board));
        }
        // A small endgame is solved exactly, which is cheaper than a selective search.
        if matches!(node.draft, Draft::Selective(_)) && board.empties() <= MAX_LEAF_EMPTIES {
            return self.search_node(Node { draft: Draft::Exact, ..*node });
        }
        self.check_abort()?;

        // Step 1: small endgames have a leaner solver.
        let moves = self.kernel.moves(board);
        if node.draft == Draft::Exact
            && board.empties() <= MAX_LEAF_EMPTIES
            && node.is_null_window()
        {
            let threshold = window.middle() / DISC;
            return Ok(self.solve_leaf(board, moves, threshold, node.expects_cut) * DISC);
        }

        // Step 2: pass, or score the finished game.
        self.count_nodes(Part::Upper, 1);
        if moves == 0 {
            return self.pass(*node);
        }

        // Step 3: an earlier search may have settled it.
        let is_last_ply = node.draft == Draft::Plies(1);
        let mut known = if is_last_ply { None } else { self.shared.table.get(board) };
        if let Some(score) = known.and_then(|entry| entry.settles(node.draft, window)) {
            return Ok(score);
        }
        if let Some(score) = self.recall(node, &mut known) {
            return Ok(score);
        }

        // Step 4: the opponent's stable discs may put the window out of reach.
        if node.draft.reaches_the_end()
            && let Some(bound) = endgame::stability_cut(self.kernel, board, window.alpha / DISC + 1)
        {
            return Ok(bound * DISC);
        }

        // Step 5: one side may be able to take every disc, which no estimate would foresee.
        if node.draft != Draft::Exact
            && let Some(score) = wipe_out::scan(self.kernel, board, Reach::of(node))
        {
            return Ok(score);
        }

        // Step 6: a shallow search may predict the answer well enough.
        if probcut::applies(node)
            && let Some(score) = self.probcut(*node, moves)?
        {
            return Ok(score);
        }

        // Step 7: search the moves, and remember the result.
        if is_last_ply {
            return Ok(self.search_last_ply(board, moves, window));
        }
        let nodes_before = self.nodes;
        let NodeState { best_score, best_move, .. } = self.search_moves(*node, moves, known)?;
        let nodes = self.nodes - nodes_before;
        self.shared.table.put(board, Entry::new(node.draft, window, best_score, best_move, nodes));
        if let Some(notebook) = self.shared.notebook {
            let bounds = Bounds::of_search(window, best_score, best_move, nodes);
            notebook.offer(node, bounds, self.nodes).map_err(|found| self.give_up(found))?;
        }
        Ok(best_score)
    }

    /// The node's score, if the notebook knows it. Otherwise the notebook's move takes the place of
    /// `known`, unless the table has one that is trusted.
    #[inline(always)]
    fn recall(&self, node: &Node, known: &mut Option<Entry>) -> Option<i32> {
        let recalled = self.shared.notebook.filter(|it| it.may_know(node))?.recall(node);
        let draft = Draft::Selective(Selectivity::LOWEST);
        if let (Some(square), None) =
            (recalled.best_move, known.and_then(|it| it.best_move_by(draft)))
        {
            *known = Some(Entry::new(draft, Window::FULL, 0, square, 0));
        }
        recalled.score
    }

    /// Searches the moves of a node whose mover has one, even if its score is known or could be
    /// predicted, so that there is a best move.
    pub fn search_every_move(&mut self, node: Node) -> Result<NodeState, Aborted> {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let mut known = self.shared.table.get(node.board);
                self.recall(&node, &mut known);
                self.search_moves(node, self.kernel.moves(node.board), known)
            },
        )
    }

    #[inline(always)]
    fn pass(&mut self, node: Node) -> Result<i32, Aborted> {
        let passed = node.board.passed();
        if self.kernel.moves(passed) == 0 {
            return Ok(node.board.final_margin() * DISC);
        }
        let reply = Node::new(passed, node.draft, node.window.flipped());
        Ok(-self.search_node(Node { expects_cut: !node.expects_cut, ..reply })?)
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        node: Node,
        mut moves: Bitboard,
        known: Option<Entry>,
    ) -> Result<NodeState, Aborted> {
        let mut state = NodeState {
            window: node.window,
            best_score: -INFINITY,
            best_move: Square::first_of(moves),
            started: 0,
        };
        let mut children = Children::new();
        self.expand(&node, moves, &mut children);

        if let Some((square, score)) = self.enhanced_transposition_cutoff(&node, &children) {
            state.record(square, score);
            return Ok(state);
        }

        // The table's move usually cuts, which spares ranking the others.
        let table_move = known.and_then(|entry| entry.best_move_by(trusted_draft(&node)));
        if let Some(index) = children.iter().position(|child| Some(child.square) == table_move) {
            let child = Child { margin: INFINITY, ..children.swap_remove(index) };
            moves ^= child.square.bit();
            state.record(child.square, self.search_child(&node, &child, &state)?);
            state.started += 1;
            if state.is_cut_off() || moves == 0 {
                return Ok(state);
            }
        }

        self.rank(&Node { window: state.window, ..node }, &mut children)?;
        for (index, child) in children.iter().enumerate() {
            if self.is_worth_splitting(&node, &state, &children[index..]) {
                return self.split(node, state, &children[index..]);
            }
            state.record(child.square, self.search_child(&node, child, &state)?);
            state.started += 1;
            if state.is_cut_off() {
                break;
            }
        }
        Ok(state)
    }

    /// The score of one move, given the moves before it. Split points call this too.
    #[inline(always)]
    pub fn search_child(
        &mut self,
        node: &Node,
        child: &Child,
        state: &NodeState,
    ) -> Result<i32, Aborted> {
        let (draft, window) = (node.draft.less(1), state.window);
        // In doubt, the reply is ranked as if it would cut, which is the cheaper mistake.
        let expects_cut = state.started > 0 || child.margin <= 0;
        let reply = Node { expects_cut, ..Node::new(child.board, draft, window.flipped()) };
        if state.started > 0 {
            let scout = Window::above(window.alpha, draft);
            let score = -self.search_node(Node { window: scout.flipped(), ..reply })?;
            if score <= window.alpha || score >= window.beta.min(MAX_SCORE) {
                return Ok(score);
            }
        }
        Ok(-self.search_node(reply)?)
    }

    /// Enhanced transposition cut-off, or ETC (Plaat, Schaeffer, Pijls and de Bruin): looks up each
    /// child in the table before searching any, and returns one that is known to reach beta.
    #[inline(always)]
    fn enhanced_transposition_cutoff(
        &self,
        node: &Node,
        children: &[Child],
    ) -> Option<(Square, i32)> {
        let (depth, is_endgame) = (node.depth(), node.draft.reaches_the_end());
        if is_endgame && depth == MAX_LEAF_EMPTIES + 1 && node.is_null_window() {
            // These children are the solver's leaves, which have a cache of their own.
            let threshold = node.window.middle() / DISC;
            for child in children {
                if let Some(score) = self.caches.leaves.cut_by(child.board, depth - 1, threshold) {
                    return Some((child.square, score * DISC));
                }
            }
        }
        if depth < if is_endgame { MIN_ETC_EMPTIES } else { MIN_ETC_DEPTH } {
            return None;
        }
        let (draft, window) = (node.draft.less(1), node.window.flipped());
        // `find_map` would not be inlined into the kernel's code.
        for child in children {
            let known = self.shared.table.get(child.board);
            if let Some(reply) = known.and_then(|entry| entry.settles(draft, window))
                && -reply >= node.window.beta
            {
                return Some((child.square, -reply));
            }
        }
        None
    }
}

/// The lowest draft at which the table's move is searched first, without ranking. A proof wants the
/// cheapest move, which a midgame search did not look for.
#[inline(always)]
fn trusted_draft(node: &Node) -> Draft {
    if !node.draft.reaches_the_end() || !node.is_null_window() {
        Draft::Plies(0)
    } else {
        Draft::Selective(Selectivity::LOWEST)
    }
}
