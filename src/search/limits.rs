//! What a search is asked for, and when it must end.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use serde::Serialize;

use super::Selectivity;
use crate::board::{Bitboard, Move, Position};
use crate::game::{Game, IllegalMove};
use crate::notation::ParseError;

/// The request for one search. The first limit reached ends it; with none, it runs until the
/// position is solved or a [`Stop`](super::Stop) is raised. A proven result, such as a forced
/// wipe-out, ends it too.
///
/// Whatever the limits, every move is looked at one ply deep and the last 12 empties are solved.
///
/// ```
/// use std::time::Duration;
/// use outflank::{Clock, Engine, Limits, Options, Position};
///
/// let mut limits = Limits::depth(6).for_all_moves();
/// limits.clock = Some(Clock::new(Duration::from_secs(300), Duration::from_secs(2)));
///
/// let analysis = Engine::new(Options::default())?.search(&Position::START, &limits);
/// assert_eq!(analysis.lines.len(), 4);
/// # Ok::<(), outflank::EngineError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Midgame depth in plies. A position is solved if that costs about as much as this depth.
    pub depth: Option<u8>,
    /// Time for this search.
    pub time: Option<Duration>,
    /// Positions searched or evaluated.
    pub nodes: Option<u64>,
    /// The mover's clock, of which the engine takes a share.
    pub clock: Option<Clock>,
    /// What the search should find out.
    pub goal: Goal,
    /// How many of the best moves get a score of their own. `None` means only the best.
    pub multipv: Option<NonZeroUsize>,
    /// Moves that the search treats as illegal, so that the result is that of the best other move.
    /// They count for nothing in a position that has no other move.
    pub(crate) excluded: Bitboard,
    /// Whether the caller needs the results of whole depths, which a best-first search lacks.
    pub(crate) is_depth_first: bool,
}

impl Limits {
    /// A search to this midgame depth.
    pub fn depth(plies: u8) -> Limits {
        Limits { depth: Some(plies), ..Limits::default() }
    }

    /// A search for this long.
    pub fn time(time: Duration) -> Limits {
        Limits { time: Some(time), ..Limits::default() }
    }

    /// A search that proves the exact score, however long that takes.
    pub fn solve() -> Limits {
        Limits { goal: Goal::Exact, ..Limits::default() }
    }

    /// The same request, with a score for every legal move.
    pub fn for_all_moves(self) -> Limits {
        Limits { multipv: Some(NonZeroUsize::MAX), ..self }
    }

    /// The same request for only some of the moves of `position`. The result's score and bounds are
    /// then those of the best of these moves.
    ///
    /// ```
    /// use outflank::{Engine, Game, Limits, Options};
    ///
    /// let position = "f5".parse::<Game>()?.position();
    /// let limits = Limits::depth(6).only_moves(&position, &["f4".parse()?])?;
    /// let analysis = Engine::new(Options::default())?.search(&position, &limits);
    /// assert_eq!(analysis.best_move(), Some("f4".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn only_moves(self, position: &Position, moves: &[Move]) -> Result<Limits, MovesError> {
        for &turn in moves {
            Game::new(*position).play(turn).map_err(|cause| MovesError::Illegal(turn, cause))?;
        }
        let others = position.legal_moves().filter(|turn| !moves.contains(turn));
        let excluded = others.map(Move::bit).sum();
        if moves.is_empty() { Err(MovesError::Empty) } else { Ok(Limits { excluded, ..self }) }
    }

    /// The legal moves that are to be searched.
    pub(crate) fn moves_in(&self, position: &Position) -> Vec<Move> {
        let (allowed, excluded): (Vec<_>, _) =
            position.legal_moves().partition(|turn| turn.bit() & self.excluded == 0);
        if allowed.is_empty() { excluded } else { allowed }
    }

    /// The same request, no deeper than this.
    pub(crate) fn within_depth(self, plies: u8) -> Limits {
        Limits { depth: Some(self.depth.map_or(plies, |own| own.min(plies))), ..self }
    }

    /// The same request, in no more nodes than this.
    pub(crate) fn within_nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(self.nodes.map_or(nodes, |own| own.min(nodes))), ..self }
    }

    /// Whether these limits set a strength that is meant to be the same on any machine at any time.
    pub(crate) fn are_repeatable(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }
}

/// What a search should find out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The best answer that the limits allow.
    #[default]
    BestMove,
    /// The proven margin. The depth limit is ignored.
    Exact,
    /// Proof of who wins, which is cheaper than by how much. The depth limit is ignored.
    WinLossDraw,
    /// Proof of the score if it lies inside the window, and otherwise only of a bound on that side.
    /// The depth limit is ignored.
    Window(ScoreWindow),
    /// A search to the end of the game that skips unlikely lines, and is never called exact. The
    /// depth limit is ignored.
    Selective(Selectivity),
}

/// Why [`Limits::only_moves`] refused its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MovesError {
    /// There were none.
    #[error("the list of moves to search is empty")]
    Empty,
    /// This one is not legal.
    #[error("{0} cannot be searched: {1}")]
    Illegal(Move, IllegalMove),
}

/// Two scores in discs, the lower one first. A search with this window proves that the score is at
/// most the low one, that it is at least the high one, or what it is between them.
///
/// It parses from `LOW,HIGH`, and serialises as a list of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ScoreWindow(i8, i8);

impl ScoreWindow {
    /// One disc beyond every score.
    const WIDEST: i32 = 65;

    /// The window from `low` to `high`, if they are in that order and within 65 discs of a draw.
    pub fn new(low: i32, high: i32) -> Option<ScoreWindow> {
        let is_valid = -ScoreWindow::WIDEST <= low && low < high && high <= ScoreWindow::WIDEST;
        is_valid.then_some(ScoreWindow(low as i8, high as i8))
    }

    /// The low score and the high one.
    pub fn discs(self) -> (i32, i32) {
        (self.0.into(), self.1.into())
    }
}

impl FromStr for ScoreWindow {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<ScoreWindow, ParseError> {
        let discs = |word: &str| word.trim().parse().ok();
        let window =
            text.split_once(',').and_then(|it| ScoreWindow::new(discs(it.0)?, discs(it.1)?));
        let expected = "LOW,HIGH: whole numbers of discs from -65 to 65, with LOW below HIGH";
        window.ok_or_else(|| ParseError::expected(expected, text))
    }
}

/// A player's clock as a move begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time that can be used without losing.
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// The player's moves, this one included, until the clock is refilled; `None` if it never is.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that must last the rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }
}
