//! Cutting one proof into jobs that separate processes can do, as Hiroki Takizawa did to solve
//! Othello (2023).
//!
//! A selective search guesses the scores. The proof of those guesses is a tree with one move where
//! a cut-off is expected and all moves elsewhere. A job is a position of the second kind, with some
//! of its moves, all of which are expected to fall short of a threshold. The costliest job is cut
//! in two until there are enough. A wrong guess only means that the next round asks for other jobs.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;

use super::SearchKernel;
use super::deepening::Request;
use super::draft::{Draft, Selectivity};
use super::endgame::MAX_LEAF_EMPTIES;
use super::node::{FINAL_STEP, Node, Window, nearest_score};
use super::notebook::{Bounds, Note, Notebook};
use super::root::Root;
use super::worker::{Aborted, Worker};
use crate::board::{Board, Move, Position, Square};
use crate::eval::DISC;

/// A job with no more empties than this takes about a millisecond, and is not cut further.
const SMALL_JOB_EMPTIES: u32 = 16;

/// The claim that none of some moves scores above `alpha`.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub position: Position,
    /// An even number of discs, in hundredths.
    pub alpha: i32,
    /// Each with the expected size of its proof. There is at least one.
    pub moves: Vec<(Square, f64)>,
}

impl Claim {
    pub fn cost(&self) -> f64 {
        self.moves.iter().map(|it| it.1).sum()
    }

    /// Two claims of about equal cost, which together make this one. It must have several moves.
    fn halved(mut self) -> [Claim; 2] {
        let mut moves = std::mem::take(&mut self.moves);
        moves.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut halves = [self.clone(), self];
        for turn in moves {
            halves[usize::from(halves[1].cost() < halves[0].cost())].moves.push(turn);
        }
        halves
    }
}

struct Planner<'p, 'a, K> {
    worker: &'p mut Worker<'a, K>,
    notebook: &'a Notebook,
    level: Selectivity,
    /// The questions that some claim already answers, so that a transposition is proven once.
    asked: HashSet<(Board, i32)>,
    claims: Vec<Claim>,
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Up to `count` claims, the costliest first, that would complete the request's proof. There
    /// are none once the notebook holds that proof. The request's last iteration is at `level`.
    pub fn plan(
        &mut self,
        request: &Request,
        level: Selectivity,
        count: NonZeroUsize,
    ) -> Result<Vec<Claim>, Aborted> {
        let notebook = self.shared.notebook.expect("a plan needs a notebook");
        loop {
            let (root, _) = self.deepen_root(request, &mut |_| {});
            self.check_abort()?;
            notebook.contradiction().map_or(Ok(()), |found| Err(self.give_up(found)))?;
            let (asked, claims) = Default::default();
            let mut planner = Planner { worker: self, notebook, level, asked, claims };
            if !planner.begin(request, &root)? {
                return Ok(Vec::new());
            }
            let claims = planner.refine(count.get())?;
            if !claims.is_empty() {
                return Ok(claims);
            }
            // The facts already decide all that was asked, and only have to be added up.
            notebook.back_up().map_err(|_| Aborted)?;
        }
    }
}

impl<K: SearchKernel> Planner<'_, '_, K> {
    /// Claims what would prove the root's scores, and says whether any of it is still open.
    fn begin(&mut self, request: &Request, root: &Root) -> Result<bool, Aborted> {
        let position = request.position.play(Move::Pass).unwrap_or(request.position);
        let Window { alpha, beta } = request.range();
        let (mut floors, mut ceilings) = (Vec::new(), BTreeMap::<i32, Vec<Square>>::new());
        for (index, root_move) in root.moves.iter().enumerate() {
            let listed = root.moves[index.min(root.wanted - 1)].score;
            let score = nearest_score(listed, Draft::Exact).clamp(alpha, beta);
            let reply = self.notebook.fact(root_move.reply.board());
            if index < root.wanted && score > alpha && -reply.upper < score {
                floors.push((root_move.square, score));
            }
            if score < beta && -reply.lower > score {
                ceilings.entry(score).or_default().push(root_move.square);
            }
        }
        let is_open = !floors.is_empty() || !ceilings.is_empty();
        for (square, score) in floors {
            self.ask(after(position, square), -score)?;
        }
        for (score, moves) in ceilings {
            self.claim(position, score, moves)?;
        }
        Ok(is_open)
    }

    /// Cuts the costliest claim in two, or follows its one move, until there are `count`.
    fn refine(mut self, count: usize) -> Result<Vec<Claim>, Aborted> {
        loop {
            self.claims.sort_by(|one, other| other.cost().total_cmp(&one.cost()));
            let is_large = |claim: &Claim| claim.position.empties() > SMALL_JOB_EMPTIES;
            let costliest = self.claims.iter().position(is_large);
            let Some(index) = costliest.filter(|_| self.claims.len() < count) else {
                self.claims.truncate(count);
                return Ok(self.claims);
            };
            let claim = self.claims.remove(index);
            if let [(square, _)] = claim.moves[..] {
                self.ask(after(claim.position, square), -claim.alpha - FINAL_STEP)?;
            } else {
                self.claims.extend(claim.halved());
            }
        }
    }

    /// Claims what would decide whether a position scores above `alpha`. That follows the expected
    /// cut-offs to a position in which every move is expected to fail.
    fn ask(&mut self, position: Position, alpha: i32) -> Result<(), Aborted> {
        let (board, window) = (position.board(), Window::above(alpha, Draft::Exact));
        let is_decided = self.notebook.fact(board).settles(window).is_some();
        if is_decided || !self.asked.insert((board, alpha)) {
            return Ok(());
        }
        if let Some(passed) = position.play(Move::Pass) {
            return self.ask(passed, window.flipped().alpha);
        }
        if board.empties() <= MAX_LEAF_EMPTIES {
            let score = self.worker.search(board, Draft::Exact, Window::FULL)?;
            return self.notebook.write_range(board, score, score).map_err(|_| Aborted);
        }
        match self.expected_cut(Node::new(board, Draft::Selective(self.level), window))? {
            Some(square) => self.ask(after(position, square), window.flipped().alpha),
            None => {
                let moves = position.legal_moves().map(|turn| Square::first_of(turn.bit()));
                self.claim(position, alpha, moves.collect())
            }
        }
    }

    /// The move by which a selective search cuts a node off, if there is one. The node gets a note
    /// in any case, since facts are backed up only through noted positions.
    fn expected_cut(&mut self, node: Node) -> Result<Option<Square>, Aborted> {
        let recalled = self.notebook.recall(&node);
        match (recalled.score, recalled.best_move) {
            (Some(score), _) if score <= node.window.alpha => return Ok(None),
            (Some(_), Some(square)) if !self.is_refuted(&node, square) => return Ok(Some(square)),
            _ => {}
        }
        let state = self.worker.search_every_move(Node { expects_cut: true, ..node })?;
        let bounds = Bounds::of_search(node.window, state.best_score, state.best_move, 0);
        let note = Note { board: node.board, bounds, selectivity: Some(self.level) };
        self.notebook.write(note).map_err(|_| Aborted)?;
        Ok(bounds.best_move.filter(|&square| !self.is_refuted(&node, square)))
    }

    /// Whether the facts show that a move does not cut a node off.
    fn is_refuted(&self, node: &Node, square: Square) -> bool {
        let child = self.worker.kernel.play(node.board, square);
        -self.notebook.fact(child).lower <= node.window.alpha
    }

    /// Claims that those of `moves` that the facts leave open score at most `alpha`.
    fn claim(&mut self, position: Position, alpha: i32, moves: Vec<Square>) -> Result<(), Aborted> {
        let mut claim = Claim { position, alpha, moves: Vec::new() };
        let window = Window::above(alpha, Draft::Exact).flipped();
        for square in moves {
            let child = after(position, square).board();
            match self.notebook.fact(child).settles(window) {
                Some(reply) if -reply > alpha => return Ok(()),
                Some(_) => {}
                None => {
                    let cost = self.worker.size_of_a_cut(child, window.middle() / DISC);
                    claim.moves.push((square, cost));
                }
            }
        }
        self.claims.extend((!claim.moves.is_empty()).then_some(claim));
        self.worker.check_abort()
    }
}

fn after(position: Position, square: Square) -> Position {
    position.play(Move::Place(square)).expect("a search tries only legal moves")
}
