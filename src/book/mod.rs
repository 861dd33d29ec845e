//! The opening book: searched positions, folded by symmetry, with their scores backed up.
//!
//! This file looks moves up and picks one to play, and `advice` weighs the book against a search.
//! `entry` is what is known about one position, and
//! `file` holds all of them in little space. To change a book, `builder` unpacks it into a `graph`,
//! which names the searches that are most worth making, and has engines make them.

mod advice;
#[cfg(feature = "cli")]
mod builder;
mod entry;
mod file;
mod graph;
mod names;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rand::Rng;

use crate::board::{Move, Position};
use crate::eval::Score;
use crate::search::{Certainty, Line};
use crate::util::random::Random;
pub(crate) use advice::from_lines;
#[cfg(feature = "cli")]
pub(crate) use builder::{BuildError, Builder, Searchers};
pub(crate) use entry::Contempt;
use entry::{child_of, children};
pub use file::BookError;
use file::{Contents, Header, Packed};
use graph::Graph;
pub(crate) use graph::{EXTENDING_PLY_COST, Growth, Shard};
pub(crate) use names::last_opening;

/// How far behind the best a book move may be at the start, in hundredths of a disc.
pub(crate) const NEAR_EQUAL: i32 = 125;
/// At full strength that margin narrows by this much with each ply, down to `LEAST_MARGIN`. The
/// first moves give the variety, while the losses of later ones would only add up.
const NARROWING_PER_PLY: i32 = 8;
const LEAST_MARGIN: i32 = 10;

/// How far behind the best a book move may be at full strength.
pub(crate) fn margin_in(position: &Position) -> i32 {
    let plies = Position::START.board().empties() - position.board().empties();
    (NEAR_EQUAL - NARROWING_PER_PLY * plies).max(LEAST_MARGIN)
}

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
    packed: Packed,
}

/// How many of a book's positions were searched how well.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    /// Those with estimates, by the depth of their search.
    pub by_depth: BTreeMap<u8, usize>,
    pub proven: usize,
}

impl Book {
    /// An empty book, whose positions will be searched to this depth.
    pub(crate) fn new(depth: u8) -> Book {
        Book { packed: Packed::new(Header { depth, evaluator: None }, std::iter::empty()) }
    }

    /// The book that comes with the program.
    pub fn built_in() -> Arc<Book> {
        static BOOK: LazyLock<Arc<Book>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../assets/opening.book").into();
            Arc::new(Book::parse(bytes).expect("a test reads the built-in book"))
        });
        Arc::clone(&BOOK)
    }

    /// The book in a file that `outflank book` has written.
    pub fn load(path: impl AsRef<Path>) -> Result<Book, BookError> {
        Book::parse(file::read(path.as_ref())?.into())
    }

    /// The same from the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Book, BookError> {
        Book::parse(bytes.to_vec().into())
    }

    fn parse(bytes: Cow<'static, [u8]>) -> Result<Book, BookError> {
        let packed = match file::parse(bytes)? {
            Contents::Packed(packed) => packed,
            Contents::Unpacked(header, entries) => Graph::new(header, entries).pack(),
        };
        Ok(Book { packed })
    }

    /// The contents of its file, in the current version.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.packed.bytes()
    }

    /// The depth to which new positions are searched. Each line has the depth of its own position.
    pub fn depth(&self) -> u8 {
        self.packed.header.depth
    }

    /// The number of positions, up to symmetry.
    pub fn size(&self) -> usize {
        self.packed.size
    }

    pub(crate) fn census(&self) -> Census {
        let mut census = Census::default();
        for depth in self.packed.depths() {
            *depth.map_or(&mut census.proven, |depth| census.by_depth.entry(depth).or_default()) +=
                1;
        }
        census
    }

    /// The moves that the book knows, best first, each with its best line. No score counts as
    /// proven, since negamax mixes the results of many searches. The certainty is
    /// [`Certainty::Book`].
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        self.lines_with(position, Contempt::default())
    }

    pub(crate) fn lines_with(&self, position: &Position, contempt: Contempt) -> Vec<Line> {
        let moves = self.known_moves(position, contempt).into_iter();
        moves.map(|known| self.line(position, known, contempt)).collect()
    }

    /// One of the moves less than a positive `margin` behind the best; the closer, the likelier.
    pub(crate) fn pick(
        &self,
        position: &Position,
        contempt: Contempt,
        margin: i32,
        random: &mut Random,
    ) -> Option<Line> {
        let moves = self.known_moves(position, contempt);
        let threshold = moves.first()?.score.hundredths() - margin;
        let weight = |known: &KnownMove| (known.score.hundredths() - threshold).max(0);
        let mut ticket = random.random_range(0..moves.iter().map(weight).sum::<i32>());
        let picked = moves.into_iter().find(|known| {
            ticket -= weight(known);
            ticket < 0
        });
        Some(self.line(position, picked?, contempt))
    }

    /// The moves that were scored or lead to another position of the book, best first.
    fn known_moves(&self, position: &Position, contempt: Contempt) -> Vec<KnownMove> {
        let canonical = position.board().canonical();
        let Some((entry, _)) = self.packed.find(canonical) else { return Vec::new() };
        // Moves are matched by where they lead, which holds under every symmetry.
        let scored: Vec<_> =
            entry.scored.iter().map(|it| (child_of(canonical, it.0), it.1)).collect();
        let known = children(position.board()).filter_map(|(turn, child)| {
            let value = match self.packed.find(child) {
                Some((_, value)) => -value,
                None => entry.value_of(scored.iter().find(|it| it.0 == Some(child))?.1),
            };
            let score = value.score(position.side_to_move(), contempt);
            Some(KnownMove { turn, score, depth: entry.depth })
        });
        let mut moves: Vec<_> = known.collect();
        moves.sort_by_key(|known| Reverse(known.score));
        moves
    }

    fn line(&self, position: &Position, known: KnownMove, contempt: Contempt) -> Line {
        let KnownMove { turn: first_move, score, depth } = known;
        let steps = std::iter::successors(Some((*position, first_move)), |(position, turn)| {
            let next = position.play(*turn)?;
            Some((next, self.known_moves(&next, contempt).first()?.turn))
        });
        let moves = steps.map(|(_, turn)| turn).collect();
        Line { first_move, score, certainty: Certainty::Book(depth), moves }
    }
}

struct KnownMove {
    turn: Move,
    /// For the side that makes the move.
    score: Score,
    /// That of the search of the position before the move.
    depth: u8,
}

impl fmt::Debug for Book {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Book");
        fields.field("depth", &self.depth()).field("size", &self.size()).finish_non_exhaustive()
    }
}
