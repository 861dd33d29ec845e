//! Which positions to search next: by drop-out expansion, or along a game.
//!
//! Drop-out expansion (Thomas Lincke, 2000) gives every line a cost for its length and for the
//! discs that its moves give away, and extends the cheapest. So good lines grow long, and an
//! opponent who wants to leave the book early must pay for it. Costs are in hundredths of a disc.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroUsize;

use super::Book;
use super::boards::{children, position_of};
use super::entry::Entry;
use crate::board::{Board, Position};
use crate::search::{ALWAYS_SOLVED_EMPTIES, Analysis, Limits};

/// The cost of one more move.
const PLY_COST: i32 = 40;
/// The book hardly ever plays a bad move itself, so its own errors cost this many times more.
const OWN_ERROR_WEIGHT: i32 = 3;
/// Games often begin with a few arbitrary moves. In so many plies...
const ARBITRARY_PLIES: i32 = 4;
/// ...either side's errors cost only one part in this many.
const ARBITRARY_DISCOUNT: i32 = 4;

/// A new position has this many moves scored, so that one is left when the best is extended.
const FIRST_WIDTH: usize = 2;
/// A round adds one position for every so many that the book has, up to [`MAX_ROUND`].
const POSITIONS_PER_ADDITION: usize = 32;
pub(super) const MAX_ROUND: usize = 64;
/// A game is followed to here, where every search is a proof.
const LAST_LEARNED_EMPTIES: u32 = ALWAYS_SOLVED_EMPTIES;

/// A search whose result the book wants.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    /// On the canonical board.
    pub position: Position,
    pub limits: Limits,
}

/// The cheapest way to a position, if the book plays the side to move and if it plays the other.
#[derive(Clone, Copy, Default)]
struct Costs {
    as_mover: i32,
    as_opponent: i32,
}

impl Book {
    /// The next round of searches toward a book of `size` positions; none once that is reached or
    /// no line can be extended. The rounds do not depend on `size`, which the last may overshoot.
    pub(crate) fn questions_toward(&self, size: usize) -> Vec<Question> {
        let unfinished = self.widenings();
        if !unfinished.is_empty() || self.size() >= size {
            return unfinished;
        }
        let round = (self.size() / POSITIONS_PER_ADDITION).clamp(1, MAX_ROUND);
        let cheapest = self.leaves_by_cost().into_iter().take(round);
        cheapest.map(|board| self.question(board, FIRST_WIDTH)).collect()
    }

    /// The next round of searches that takes in the positions of a game; none once that is done.
    pub(crate) fn questions_about(&self, positions: &[Position]) -> Vec<Question> {
        let new = self.new_positions(positions);
        if new.is_empty() { self.widenings() } else { new }
    }

    /// The searches of those positions that the book lacks.
    pub(super) fn new_positions(&self, positions: &[Position]) -> Vec<Question> {
        let mut seen = BTreeSet::new();
        positions
            .iter()
            .filter(|position| position.empties() >= LAST_LEARNED_EMPTIES && !position.is_over())
            .map(|position| position.board().canonical())
            .filter(|&board| !self.entries.contains_key(&board) && seen.insert(board))
            .map(|board| self.question(board, FIRST_WIDTH))
            .collect()
    }

    /// Takes in the results of searches that ran to their end.
    pub(crate) fn record(&mut self, answers: &[(Question, Analysis)]) {
        self.insert(answers);
        self.back_up_values();
    }

    /// The same without a pass over the whole book. Its values are stale until they are backed up.
    pub(super) fn insert(&mut self, answers: &[(Question, Analysis)]) {
        for (question, analysis) in answers {
            self.entries.insert(question.position.board(), Entry::from(analysis));
        }
    }

    /// Once all its scored moves are extended, a position needs more of them: their values may
    /// have sunk below that of a move the book has never heard of.
    pub(super) fn widenings(&self) -> Vec<Question> {
        let exhausted = self.entries.iter().filter(|&(&board, entry)| {
            !entry.is_solved
                && entry.children(board).all(|(child, _)| self.entries.contains_key(&child))
                && children(board).any(|(_, child)| !self.entries.contains_key(&child))
        });
        exhausted.map(|(&board, entry)| self.question(board, 2 * entry.scored.len())).collect()
    }

    /// The positions just outside the book, cheapest first.
    fn leaves_by_cost(&self) -> Vec<Board> {
        let start = Position::START.board();
        let mut costs = HashMap::from([(start.canonical(), Costs::default())]);
        for board in self.parents_first() {
            let Some(&here) = costs.get(&board) else { continue };
            if self.entries[&board].is_solved {
                continue;
            }
            let is_arbitrary = start.empties() - board.empties() < ARBITRARY_PLIES;
            for known in self.known_moves(board) {
                let error = self.values[&board].neutral() - known.value.neutral();
                let there = here.after_move(error, is_arbitrary);
                costs.entry(known.child).and_modify(|it| *it = it.min(there)).or_insert(there);
            }
        }
        let mut leaves: Vec<(i32, Board)> = costs
            .into_iter()
            .filter(|(board, _)| {
                !self.entries.contains_key(board) && !position_of(*board).is_over()
            })
            .map(|(board, costs)| (costs.as_mover.min(costs.as_opponent), board))
            .collect();
        leaves.sort_unstable();
        leaves.into_iter().map(|(_, board)| board).collect()
    }

    fn question(&self, board: Board, width: usize) -> Question {
        let limits = Limits { multipv: NonZeroUsize::new(width), ..Limits::depth(self.depth) };
        Question { position: position_of(board), limits }
    }
}

impl Costs {
    /// After a move that gives away `error`, when the roles have changed.
    fn after_move(self, error: i32, is_arbitrary: bool) -> Costs {
        let (own, other) = if is_arbitrary {
            (error / ARBITRARY_DISCOUNT, error / ARBITRARY_DISCOUNT)
        } else {
            (error * OWN_ERROR_WEIGHT, error)
        };
        Costs {
            as_mover: self.as_opponent + PLY_COST + other,
            as_opponent: self.as_mover + PLY_COST + own,
        }
    }

    fn min(self, other: Costs) -> Costs {
        Costs {
            as_mover: self.as_mover.min(other.as_mover),
            as_opponent: self.as_opponent.min(other.as_opponent),
        }
    }
}
