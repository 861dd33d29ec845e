//! What a search is asked for, and when it must end.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::board::Bitboard;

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
    /// They must not be all of the moves.
    pub(crate) excluded: Bitboard,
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
