//! The opening book: searched positions, folded by symmetry, with their scores backed up.
//!
//! The book does not search. `growth` lists the [`Question`]s that are most worth asking, the
//! caller puts them to an engine, and [`Book::record`] takes the answers.

mod boards;
mod choice;
mod entry;
mod file;
mod growth;
#[cfg(test)]
mod tests;
mod value;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use crate::board::{Board, Move};
use boards::{children, position_of};
pub(crate) use choice::NEAR_EQUAL;
use entry::Entry;
pub(crate) use file::BookError;
pub(crate) use growth::Question;
pub(crate) use value::Contempt;
use value::Value;

/// Positions with the scores of their best moves. A move that leads to another of the positions
/// takes its value from there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Book {
    /// The depth of every search.
    depth: u8,
    /// By canonical board. A position in which a pass is forced is an entry like any other.
    entries: BTreeMap<Board, Entry>,
    /// The negamax value of each entry.
    values: HashMap<Board, Value>,
}

/// A move that the book knows, with its value for the side that makes it.
struct KnownMove {
    turn: Move,
    /// Canonical.
    child: Board,
    value: Value,
}

impl Book {
    /// An empty book, whose positions will be searched to this depth.
    pub fn new(depth: u8) -> Book {
        Book { depth, entries: BTreeMap::new(), values: HashMap::new() }
    }

    /// The book that comes with the program.
    pub fn built_in() -> Arc<Book> {
        static BOOK: LazyLock<Arc<Book>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../assets/opening.book");
            Arc::new(Book::from_bytes(bytes).expect("a test reads the built-in book"))
        });
        Arc::clone(&BOOK)
    }

    pub fn depth(&self) -> u8 {
        self.depth
    }

    /// The number of positions, up to symmetry.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    fn back_up_values(&mut self) {
        self.values.clear();
        for board in self.parents_first().into_iter().rev() {
            let values = self.known_moves(board).into_iter().map(|known| known.value);
            self.values.insert(board, values.fold(Value::WORST, Value::max));
        }
    }

    /// The entries, each before all that it leads to.
    fn parents_first(&self) -> Vec<Board> {
        let mut boards: Vec<Board> = self.entries.keys().copied().collect();
        boards.sort_by_cached_key(|&board| {
            (Reverse(board.empties()), !position_of(board).must_pass())
        });
        boards
    }

    /// The moves on any image of an entry's board that were scored or lead to another entry.
    fn known_moves(&self, board: Board) -> Vec<KnownMove> {
        let canonical = board.canonical();
        let Some(entry) = self.entries.get(&canonical) else { return Vec::new() };
        // Matched by where they lead, which holds under every symmetry.
        let scored: Vec<(Board, Value)> = entry.children(canonical).collect();
        let known = children(board).filter_map(|(turn, child)| {
            let linked = self.values.get(&child).map(|&value| -value);
            let searched = || scored.iter().find(|(it, _)| *it == child).map(|&(_, value)| value);
            Some(KnownMove { turn, child, value: linked.or_else(searched)? })
        });
        known.collect()
    }
}
