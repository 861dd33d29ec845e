//! The opening book: searched positions, folded by symmetry, with their scores backed up.
//!
//! This file looks moves up and picks one to play, and `advice` weighs the book against a search.
//! `entry` is what is known about one position, `effort` is how well it was searched, and
//! `file` holds all of them in little space. To change a book, `builder` unpacks it into a `graph`,
//! which names the searches that are most worth making, and has engines make them.

mod advice;
#[cfg(feature = "cli")]
mod builder;
mod effort;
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

use crate::board::{Board, Move, Position};
use crate::eval::Score;
use crate::search::{Certainty, Line};
use crate::util::random::Random;
pub(crate) use advice::from_lines;
#[cfg(feature = "cli")]
pub(crate) use builder::{BuildError, Builder, Searchers};
pub(crate) use effort::Effort;
pub(crate) use entry::Contempt;
use entry::{Entry, Value, child_of, children};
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
    /// Those with estimates, by the effort of their search.
    pub by_effort: BTreeMap<Effort, usize>,
    pub proven: usize,
}

impl Book {
    /// An empty book, whose positions will be searched with this effort.
    pub(crate) fn new(effort: Effort) -> Book {
        Book { packed: Packed::new(Header { effort, evaluator: None }, std::iter::empty()) }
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
    /// A search that is limited by nodes counts as the depth that it is at least as good as.
    pub fn depth(&self) -> u8 {
        self.effort().depth()
    }

    /// The limit of the searches of new positions.
    pub(crate) fn effort(&self) -> Effort {
        self.packed.header.effort
    }

    /// The number of positions, up to symmetry.
    pub fn size(&self) -> usize {
        self.packed.size
    }

    /// Its positions, each in one of its eight images.
    pub(crate) fn boards(&self) -> Result<Vec<Board>, BookError> {
        self.packed.entries().map(|entry| Ok(entry?.0)).collect()
    }

    pub(crate) fn census(&self) -> Census {
        let mut census = Census::default();
        for effort in self.packed.efforts() {
            *effort.map_or(&mut census.proven, |it| census.by_effort.entry(it).or_default()) += 1;
        }
        census
    }

    /// The moves that the book knows, best first, each with its best line. No score counts as
    /// proven, since negamax mixes the results of many searches. The certainty is
    /// [`Certainty::Book`].
    pub fn lines(&self, position: &Position) -> Vec<Line> {
        self.lines_with(position, Contempt::default(), usize::MAX)
    }

    /// The same for no more than `count` moves.
    pub(crate) fn lines_with(
        &self,
        position: &Position,
        contempt: Contempt,
        count: usize,
    ) -> Vec<Line> {
        let moves = self.known_moves(position, contempt);
        let lines = moves.iter().take(count).map(KnownMove::short_line);
        lines.map(|line| self.continued(position, line, contempt)).collect()
    }

    /// One of the moves less than a positive `margin` behind the best; the closer, the likelier.
    /// Its line holds only that move, until it is [continued](Book::continued).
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
        let picked = moves.iter().find(|known| {
            ticket -= weight(known);
            ticket < 0
        });
        picked.map(KnownMove::short_line)
    }

    /// A line of one move, followed by the best moves to the end of the book. That takes many times
    /// the look-ups of choosing the move, so it is only for lines that someone will see.
    pub(crate) fn continued(
        &self,
        position: &Position,
        mut line: Line,
        contempt: Contempt,
    ) -> Line {
        let Some(mut position) = position.play(line.first_move) else { return line };
        let mut next = self.find(position.board().canonical());
        while let Some(found) = next {
            // The position's value is that of its best move, so later moves need no look-up.
            let value = found.value.score(position.side_to_move(), contempt);
            let best = self.moves_of(&position, &found, contempt).find(|it| it.score >= value);
            let Some(best) = best else { break };
            line.moves.push(best.turn);
            position = position.play(best.turn).expect("a known move is legal");
            next = best.child;
        }
        line
    }

    fn find(&self, canonical: Board) -> Option<Found> {
        self.packed.find(canonical).map(|(entry, value)| Found { canonical, entry, value })
    }

    /// The moves that were scored or lead to another position of the book, best first.
    fn known_moves(&self, position: &Position, contempt: Contempt) -> Vec<KnownMove> {
        let found = self.find(position.board().canonical());
        found.map_or_else(Vec::new, |found| self.ranked_moves_of(position, &found, contempt))
    }

    /// The same for a position that has been found already.
    fn ranked_moves_of(
        &self,
        position: &Position,
        found: &Found,
        contempt: Contempt,
    ) -> Vec<KnownMove> {
        let mut moves: Vec<_> = self.moves_of(position, found, contempt).collect();
        moves.sort_by_key(|known| Reverse(known.score));
        moves
    }

    /// The same in the order of their squares. Each is looked up only when it is asked for.
    fn moves_of(
        &self,
        position: &Position,
        Found { canonical, entry, .. }: &Found,
        contempt: Contempt,
    ) -> impl Iterator<Item = KnownMove> {
        // Moves are matched by where they lead, which holds under every symmetry.
        let scored: Vec<_> =
            entry.scored.iter().map(|it| (child_of(*canonical, it.0), it.1)).collect();
        children(position.board()).filter_map(move |(turn, board)| {
            let child = self.find(board);
            let value = match &child {
                Some(child) => -child.value,
                None => entry.value_of(scored.iter().find(|it| it.0 == Some(board))?.1),
            };
            let score = value.score(position.side_to_move(), contempt);
            Some(KnownMove { turn, score, effort: entry.effort, child })
        })
    }
}

/// The result of a look-up, which is passed on so that the position need not be looked up again.
struct Found {
    canonical: Board,
    entry: Entry,
    value: Value,
}

struct KnownMove {
    turn: Move,
    /// For the side that makes the move.
    score: Score,
    /// That of the search of the position before the move.
    effort: Effort,
    /// The position after the move, if that is in the book.
    child: Option<Found>,
}

impl KnownMove {
    /// The line that consists of this move alone.
    fn short_line(&self) -> Line {
        let KnownMove { turn, score, effort, .. } = *self;
        Line {
            first_move: turn,
            score,
            certainty: Certainty::Book(effort.depth()),
            moves: vec![turn],
        }
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Book");
        fields.field("depth", &self.depth()).field("size", &self.size()).finish_non_exhaustive()
    }
}
