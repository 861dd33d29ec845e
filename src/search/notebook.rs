//! What a long solve must not lose: the results of its large subtrees.
//!
//! Unlike the table, a [`Notebook`] evicts nothing, and it passes every new [`Note`] on to whoever
//! keeps it beyond the process. A *fact* is a proven range of a score, and holds for ever. A
//! *guess* is the result of a selective search. It answers only selective searches, and otherwise
//! just says which move to try first.

use std::collections::HashMap;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, PoisonError, RwLock};

use super::draft::{Draft, Selectivity};
use super::endgame::MAX_LEAF_EMPTIES;
use super::node::{Node, Window};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Move, Square};
use crate::eval::{DISC, MAX_SCORE};

/// A proof of this many nodes, which take about half a second, is noted. A kill loses only the
/// smaller ones beside the line that was being searched.
const NODES_PER_FACT: u64 = 10_000_000;
/// A short solve, such as a job, also notes any proof that took one part in `PARTS_OF_A_SOLVE` of its
/// nodes so far. Otherwise finding the line of perfect play would repeat much of it.
const PARTS_OF_A_SOLVE: u64 = 30;
/// Every guess of this many nodes is noted, since it orders the moves of a proof that is many times
/// as large. No smaller search is noted at all.
const LEAST_NOTED_NODES: u64 = 250_000;

/// A range of scores for the mover, in hundredths of a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: i32,
    pub upper: i32,
    /// A move that achieves `lower`, if one is known.
    pub best_move: Option<Square>,
    /// The work that finding them took.
    pub nodes: u64,
}

impl Bounds {
    const NONE: Bounds = Bounds::between(-MAX_SCORE, MAX_SCORE);

    pub const fn between(lower: i32, upper: i32) -> Bounds {
        Bounds { lower, upper, best_move: None, nodes: 0 }
    }

    /// What a search with `window` has shown by its `score`.
    pub(super) fn of_search(window: Window, score: i32, best_move: Square, nodes: u64) -> Bounds {
        let (lower, upper) = window.bounds_shown_by(score);
        Bounds { lower, upper, best_move: (score > window.alpha).then_some(best_move), nodes }
    }

    /// The score to return, if these bounds make a search with `window` needless.
    pub(super) fn settles(self, window: Window) -> Option<i32> {
        window.settled_by(self.lower, self.upper)
    }

    /// What both say together, unless they contradict each other.
    fn and(self, other: Bounds) -> Option<Bounds> {
        let higher = std::cmp::max_by_key(other, self, |it| (it.lower, it.best_move.is_some()));
        let (upper, nodes) = (self.upper.min(other.upper), self.nodes.max(other.nodes));
        (higher.lower <= upper).then_some(Bounds { upper, nodes, ..higher })
    }

    fn says_the_same_as(self, other: Bounds) -> bool {
        Bounds { nodes: other.nodes, ..self } == other
    }
}

/// A fact, or with a `selectivity` a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    pub board: Board,
    pub bounds: Bounds,
    pub selectivity: Option<Selectivity>,
}

/// Two ranges that were both given as proven for one board, and have no score in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contradiction {
    pub board: Board,
    pub ranges: [Bounds; 2],
}

/// All that is noted of one board.
#[derive(Clone, Copy)]
struct Page {
    fact: Bounds,
    guess: Option<(Selectivity, Bounds)>,
    /// Whether there are facts about later positions, which the guess may not have known.
    is_guess_stale: bool,
    /// The nodes that the facts about this board and later ones have taken.
    work_done: u64,
}

const BLANK: Page = Page { fact: Bounds::NONE, guess: None, is_guess_stale: false, work_done: 0 };

/// What a notebook has to say to a search.
pub(super) struct Recollection {
    /// The search's result, if it is known.
    pub score: Option<i32>,
    pub best_move: Option<Square>,
}

pub(crate) struct Notebook {
    pages: RwLock<HashMap<Board, Page>>,
    /// No smaller position is looked up, which spares nearly all nodes the lock.
    fewest_empties: AtomicI32,
    keep: Box<dyn Fn(&Note) + Send + Sync>,
    contradiction: OnceLock<Contradiction>,
    /// The least work that a search notes.
    pub least_nodes: u64,
}

impl Notebook {
    /// An empty notebook that shows each new note to `keep`.
    pub fn new(keep: impl Fn(&Note) + Send + Sync + 'static) -> Notebook {
        Notebook {
            pages: RwLock::default(),
            fewest_empties: AtomicI32::new(i32::MAX),
            keep: Box::new(keep),
            contradiction: OnceLock::new(),
            least_nodes: LEAST_NOTED_NODES,
        }
    }

    /// Takes in a note that is already kept, and says whether it adds anything. Call
    /// [`Notebook::back_up`] after the last one.
    pub fn read(&self, Note { board, bounds, selectivity }: Note) -> Result<bool, Contradiction> {
        let mut pages = self.pages.write().unwrap_or_else(PoisonError::into_inner);
        let page = pages.entry(board).or_insert(BLANK);
        // The solver's leaves are proven sooner than they are looked up.
        self.fewest_empties.fetch_min(board.empties().max(MAX_LEAF_EMPTIES + 1), Relaxed);
        let Some(level) = selectivity else {
            let old = page.fact;
            let contradiction = Contradiction { board, ranges: [old, bounds] };
            page.fact = (old.and(bounds))
                .ok_or_else(|| *self.contradiction.get_or_init(|| contradiction))?;
            return Ok(!page.fact.says_the_same_as(old));
        };
        let guess = match page.guess {
            Some((old_level, _)) if old_level > level => return Ok(false),
            // Selective searches can contradict each other; the newer one then stands alone.
            Some((old_level, old)) if old_level == level => {
                let alone = Bounds { nodes: old.nodes.max(bounds.nodes), ..bounds };
                old.and(bounds).filter(|_| !page.is_guess_stale).unwrap_or(alone)
            }
            _ => bounds,
        };
        page.is_guess_stale = false;
        let old = page.guess.replace((level, guess));
        Ok(!old.is_some_and(|old| old.0 == level && old.1.says_the_same_as(guess)))
    }

    /// Takes in a new result, and has it kept if it adds anything.
    pub(super) fn write(&self, note: Note) -> Result<(), Contradiction> {
        let is_empty = note.selectivity.is_none() && note.bounds.says_the_same_as(Bounds::NONE);
        if !is_empty && self.read(note)? {
            (self.keep)(&note);
        }
        Ok(())
    }

    /// The first contradiction that any note has met. No result that used this notebook holds then.
    pub fn contradiction(&self) -> Option<Contradiction> {
        self.contradiction.get().copied()
    }

    /// Works out, from the end of the game backward, what the facts about each noted board's
    /// children prove about that board. Facts from separate jobs so add up to a proof.
    pub fn back_up(&self) -> Result<(), Contradiction> {
        let pages = self.pages.read().unwrap_or_else(PoisonError::into_inner);
        let mut boards: Vec<Board> = pages.keys().copied().collect();
        drop(pages);
        boards.sort_unstable_by_key(|board| (board.empties(), *board));
        for board in boards.into_iter().filter(|&board| Portable.moves(board) != 0) {
            let (mut derived, mut is_stale) = (Bounds::between(-MAX_SCORE, -MAX_SCORE), false);
            for (turn, child) in board.successors() {
                let Page { fact, is_guess_stale, work_done, .. } = self.page(child);
                if let (Move::Place(square), true) = (turn, -fact.upper > derived.lower) {
                    (derived.lower, derived.best_move) = (-fact.upper, Some(square));
                }
                derived.upper = derived.upper.max(-fact.lower);
                derived.nodes = derived.nodes.saturating_add(work_done);
                is_stale |= is_guess_stale || fact != Bounds::NONE;
            }
            self.write(Note { board, bounds: derived, selectivity: None })?;
            let mut pages = self.pages.write().unwrap_or_else(PoisonError::into_inner);
            pages.entry(board).and_modify(|page| {
                page.is_guess_stale = is_stale || page.fact != Bounds::NONE;
                page.work_done = derived.nodes.max(page.fact.nodes);
            });
        }
        Ok(())
    }

    /// The page of any board. That of a finished game has its result, and that of a forced pass
    /// mirrors the board after it.
    fn page(&self, board: Board) -> Page {
        if Portable.moves(board) != 0 {
            let pages = self.pages.read().unwrap_or_else(PoisonError::into_inner);
            return pages.get(&board).copied().unwrap_or(BLANK);
        }
        if Portable.moves(board.passed()) == 0 {
            let result = board.final_margin() * DISC;
            return Page { fact: Bounds::between(result, result), ..BLANK };
        }
        let after @ Page { fact, .. } = self.page(board.passed());
        Page { fact: Bounds::between(-fact.upper, -fact.lower), guess: None, ..after }
    }

    /// What is proven of a board's score.
    pub(super) fn fact(&self, board: Board) -> Bounds {
        self.page(board).fact
    }

    /// Notes a proven range of any board, as one of the board after a forced pass if need be.
    pub(super) fn write_range(
        &self,
        board: Board,
        lower: i32,
        upper: i32,
    ) -> Result<(), Contradiction> {
        match (Portable.moves(board), Portable.moves(board.passed())) {
            (0, 0) => Ok(()),
            (0, _) => self.write_range(board.passed(), -upper, -lower),
            _ => {
                self.write(Note { board, bounds: Bounds::between(lower, upper), selectivity: None })
            }
        }
    }

    pub(super) fn guess(&self, board: Board) -> Option<(Selectivity, Bounds)> {
        self.page(board).guess
    }

    /// The nodes that earlier runs have spent on proving a board.
    pub(super) fn work_done(&self, board: Board) -> u64 {
        self.page(board).work_done
    }

    /// Whether a node is worth looking up.
    #[inline(always)]
    pub(super) fn may_know(&self, node: &Node) -> bool {
        node.draft.reaches_the_end() && node.board.empties() >= self.fewest_empties.load(Relaxed)
    }

    #[cold]
    pub(super) fn recall(&self, &Node { board, draft, window, .. }: &Node) -> Recollection {
        let Page { fact, guess, is_guess_stale, .. } = self.page(board);
        if let Some(score) = fact.settles(window) {
            return Recollection { score: Some(score), best_move: fact.best_move };
        }
        let is_good_enough = |level| !is_guess_stale && Draft::Selective(level) >= draft;
        // A score of 64 discs would pass for a proof, which a guess is not.
        let score = (guess.filter(|&(level, _)| is_good_enough(level)))
            .and_then(|(_, guess)| guess.settles(window).filter(|score| score.abs() < MAX_SCORE));
        let best_move = guess.and_then(|(_, guess)| guess.best_move).or(fact.best_move);
        Recollection { score, best_move }
    }

    /// Notes the result of a node's search, if that took long enough to be worth it. `all_nodes`
    /// are those of the thread so far.
    #[inline(always)]
    pub(super) fn offer(
        &self,
        node: &Node,
        bounds: Bounds,
        all_nodes: u64,
    ) -> Result<(), Contradiction> {
        let (selectivity, threshold) = match node.draft {
            Draft::Plies(_) => return Ok(()),
            Draft::Selective(level) => (Some(level), 0),
            Draft::Exact => (None, NODES_PER_FACT.min(all_nodes / PARTS_OF_A_SOLVE)),
        };
        if bounds.nodes < threshold.max(self.least_nodes) {
            return Ok(());
        }
        self.write(Note { board: node.board, bounds, selectivity })
    }
}
