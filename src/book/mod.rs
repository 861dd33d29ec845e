//! The opening book: searched positions, folded by symmetry, with their scores backed up.
//!
//! `growth` lists the positions that are most worth a search, `builder` has engines search them,
//! and `choice` picks a move to play.

mod boards;
#[cfg(feature = "cli")]
mod builder;
mod choice;
mod entry;
mod file;
mod growth;
#[cfg(feature = "cli")]
mod saving;
#[cfg(test)]
mod tests;
mod value;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::board::{Board, Move};
use boards::{children, position_of};
pub(crate) use choice::NEAR_EQUAL;
use entry::Entry;
pub use file::BookError;
pub(crate) use growth::Question;
pub(crate) use value::Contempt;
use value::Value;
#[cfg(feature = "cli")]
pub(crate) use {builder::Builder, saving::SaveError};

/// An opening book: positions with the scores of their best moves, from the engine's own searches.
///
/// Give one to a [`Player`](crate::Player), or look a position up. `outflank book` makes and
/// extends them.
///
/// ```
/// use outflank::{Book, Game};
///
/// let book = Book::built_in();
/// let game: Game = "f5".parse()?;
/// for line in book.lines(&game.position()) {
///     println!("{} scores {}", line.first_move, line.score);
/// }
/// assert_eq!(book.lines(&game.position()).len(), 3);
/// # Ok::<(), outflank::notation::ReadError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Book {
    /// The depth of every search.
    depth: u8,
    /// By canonical board. A position in which a pass is forced is an entry like any other.
    entries: BTreeMap<Board, Entry>,
    /// The negamax value of each entry: a move that leads to another takes its value from there.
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
    pub(crate) fn new(depth: u8) -> Book {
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

    /// The depth to which its positions were searched.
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

impl fmt::Debug for Book {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Book");
        fields.field("depth", &self.depth).field("size", &self.size()).finish_non_exhaustive()
    }
}
