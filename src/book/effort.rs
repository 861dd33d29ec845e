//! How well a position of a book is searched: to a depth, or with a number of nodes.

use std::cmp::Ordering;
use std::fmt;

use crate::board::{Bitboard, Board, Position};
use crate::engine::Engine;
use crate::game::MAX_PLIES;
use crate::search::{BEST_FIRST_WORTH, Limits, empties_solved_at, nodes_for_depth};

/// The limit of a book's search. A greater effort is one that usually gives better scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Depth(u8),
    /// Two to this power for each scored move. A file so needs one byte for the number.
    Nodes {
        doublings: u8,
    },
}

impl Effort {
    /// The most nodes for one move. No search of that size would end within days.
    pub const MAX_NODES: u64 = 1 << 40;

    /// At least this many nodes for each scored move, of up to [`Effort::MAX_NODES`].
    pub fn of_nodes(nodes: u64) -> Effort {
        Effort::Nodes { doublings: nodes.next_power_of_two().ilog2() as u8 }
    }

    /// The work behind the score of one move, in depth-first nodes.
    pub fn work(self) -> f64 {
        match self {
            Effort::Depth(plies) => nodes_for_depth(plies),
            Effort::Nodes { doublings } => BEST_FIRST_WORTH * (1u64 << doublings) as f64,
        }
    }

    /// The greatest depth that usually takes no more work.
    pub fn depth(self) -> u8 {
        match self {
            Effort::Depth(plies) => plies,
            Effort::Nodes { .. } => {
                let is_paid_for = |&plies: &u8| nodes_for_depth(plies) <= self.work();
                (1..=MAX_PLIES).take_while(is_paid_for).last().unwrap_or(1)
            }
        }
    }

    /// Whether a search of the board is a proof. Nodes solve as many empties as their depth, so that
    /// the best lines end in proofs as soon.
    pub fn solves(self, board: Board) -> bool {
        board.empties() as u32 <= empties_solved_at(self.depth())
    }

    /// The limits of an engine's search that scores this many moves of a position, and leaves out
    /// the `excluded` ones.
    pub fn limits(
        self,
        engine: &Engine,
        position: &Position,
        moves: usize,
        excluded: Bitboard,
    ) -> Limits {
        let listing = Limits { multipv: moves.try_into().ok(), excluded, ..Limits::default() };
        let (Effort::Nodes { doublings }, false) = (self, self.solves(position.board())) else {
            return listing.within_depth(self.depth());
        };
        let limits = listing.within_nodes((moves as u64) << doublings);
        // A search that cannot be best first needs more nodes to do the work that is recorded.
        if engine.is_best_first(position, &limits) {
            limits
        } else {
            listing.within_nodes(moves as u64 * self.work() as u64)
        }
    }
}

impl Ord for Effort {
    /// No depth's work is a power of two, so only equal efforts compare as equal.
    fn cmp(&self, other: &Effort) -> Ordering {
        self.work().total_cmp(&other.work())
    }
}

impl PartialOrd for Effort {
    fn partial_cmp(&self, other: &Effort) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What follows the word "searched".
impl fmt::Display for Effort {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Effort::Depth(plies) => write!(formatter, "to depth {plies}"),
            Effort::Nodes { doublings } => {
                write!(formatter, "with {} nodes a move", 1u64 << doublings)
            }
        }
    }
}
