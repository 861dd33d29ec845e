//! What the threads of a best-first search share.

use std::sync::atomic::AtomicBool;

use super::branch::Tree;
use crate::board::{Bitboard, Board};

/// The decision to search a board best first, which all threads follow until it is over.
pub(in crate::search) struct Plan<'a> {
    pub(super) tree: &'a Tree,
    pub(super) subject: Subject,
    pub(super) is_over: AtomicBool,
}

/// What a best-first search is asked about.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    /// Its mover has a move.
    pub board: Board,
    /// The moves that are not searched.
    pub excluded: Bitboard,
    /// How many of the other moves need a score of their own. The root's branch holds that many.
    pub lines: usize,
}

impl Subject {
    /// What the root is stored under. A search of only some moves gives those all its visits, which
    /// would make them the favourites of any later search. So its root lies apart, under a board that
    /// cannot occur: both sides hold the excluded squares.
    pub fn key(self) -> Board {
        let Subject { board: Board { mover, opponent }, excluded, .. } = self;
        Board { mover: mover | excluded, opponent: opponent | excluded }
    }
}
