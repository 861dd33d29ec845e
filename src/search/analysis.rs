//! What a search found, how sure it is, and how that serialises. `docs/analysis.md` describes the
//! keys of the JSON, which are a promise.

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::draft::{Draft, Selectivity};
use super::{Expectation, Goal, Limits};
use crate::board::{Move, Position, Side};
use crate::eval::Score;
use crate::notation::board_string;

/// How far a score can be trusted. It serialises as the text that it displays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certainty {
    /// An estimate from a search this many plies deep. A search under a time or node limit may
    /// follow some lines much further than others, and then gives their mean depth.
    Depth(u8),
    /// An estimate from a search to the end of the game that skipped unlikely lines. Each skip
    /// was right with about this probability, in percent.
    Selective(u8),
    /// An estimate from the opening book. The position itself was searched this many plies deep,
    /// and so, for the most part, were the book's positions after it, whose scores are backed up.
    Book(u8),
    /// The sign is proven: the mover wins or loses by at least this much, or draws.
    WinLossDraw,
    /// It is proven that the score is this or higher.
    LowerBound,
    /// It is proven that the score is this or lower.
    UpperBound,
    /// Proven, with a line that runs to the end of the game and ends on this score. A game that is
    /// forced to end early, such as in a wipe-out, is proven by a search of a few plies.
    Exact,
}

impl Certainty {
    /// That of a score that a search of this draft gave, and that no proof backs.
    pub(super) fn of_estimates(draft: Draft) -> Certainty {
        let [.., most_careful] = Selectivity::ALL;
        match draft {
            Draft::Plies(depth) => Certainty::Depth(depth),
            Draft::Selective(level) => Certainty::Selective(level.percent()),
            Draft::Exact => Certainty::Selective(most_careful.percent()),
        }
    }
}

impl fmt::Display for Certainty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Certainty::Depth(plies) => formatter.pad(&format!("depth {plies}")),
            Certainty::Selective(percent) => formatter.pad(&format!("selective {percent}%")),
            Certainty::Book(_) => formatter.pad("book"),
            Certainty::WinLossDraw => formatter.pad("win/loss/draw"),
            Certainty::LowerBound => formatter.pad("lower bound"),
            Certainty::UpperBound => formatter.pad("upper bound"),
            Certainty::Exact => formatter.pad("exact"),
        }
    }
}

/// A move with its score and the play expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The move itself.
    pub first_move: Move,
    /// The score for the side that makes the move.
    pub score: Score,
    /// How far the score can be trusted. The last line of a search is exact only if it is also
    /// proven that no move off the list is better.
    pub certainty: Certainty,
    /// Legal moves and passes, starting with `first_move`.
    pub moves: Vec<Move>,
}

impl Line {
    /// The line that plays `lead_in` and then `rest`. `score` is for the side that is to move
    /// after `lead_in`, which must not be empty.
    pub(crate) fn through(
        lead_in: &[Move],
        score: Score,
        certainty: Certainty,
        rest: &[Move],
    ) -> Line {
        let (score, certainty) = match certainty {
            _ if lead_in.len().is_multiple_of(2) => (score, certainty),
            Certainty::LowerBound => (-score, Certainty::UpperBound),
            Certainty::UpperBound => (-score, Certainty::LowerBound),
            _ => (-score, certainty),
        };
        Line { first_move: lead_in[0], score, certainty, moves: [lead_in, rest].concat() }
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.certainty == Certainty::Exact
    }
}

/// The result of a search, or its state while it runs.
///
/// It serialises to what `outflank analyze --format jsonl` prints, less the record's number and its
/// [opening](crate::Game::opening):
///
/// ```
/// use outflank::{Engine, Limits, Options, Position};
///
/// let analysis = Engine::new(Options::default())?.search(&Position::START, &Limits::depth(4));
/// let json = serde_json::to_value(&analysis)?;
/// assert_eq!(json["side"], "X");
/// assert_eq!(json["certainty"], "depth 4");
/// assert_eq!(json["move"], json["pv"][0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The position that was searched.
    pub position: Position,
    /// The score of the position for the side to move.
    pub score: Score,
    /// How far the score can be trusted. Each line has its own certainty, which may differ.
    pub certainty: Certainty,
    /// The best moves, best first. A forced pass is the one entry; a finished game has none.
    pub lines: Vec<Line>,
    /// The lowest and highest score that are still possible, as far as has been proven.
    pub bounds: (Score, Score),
    /// Plies searched, not counting passes: the number of empties for a search to the end, and
    /// otherwise as in [`Certainty::Depth`].
    pub depth: u8,
    /// Positions searched or evaluated.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// Whether [`Limits::multipv`] was set, so that the JSON lists the lines even if there is one.
    pub(crate) lists_moves: bool,
    /// The size of the whole search, if it is to end in a proof and has gone far enough to tell.
    pub(crate) expectation: Option<Expectation>,
}

impl Analysis {
    /// The move to play, unless the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.first_move)
    }

    /// The expected play from here, starting with the best move.
    pub fn principal_variation(&self) -> &[Move] {
        self.lines.first().map_or(&[], |line| &line.moves)
    }

    /// Whether the score is the proven result of perfect play.
    pub fn is_exact(&self) -> bool {
        self.certainty == Certainty::Exact
    }

    /// Whether the position and every move that `limits` ask for are proven: exactly, or as far as
    /// the goal demands. A selective search only has to have reached its level.
    pub(crate) fn is_proven_for(&self, limits: &Limits) -> bool {
        let suffices = |certainty| match (certainty, limits.goal) {
            (Certainty::Exact, _) | (Certainty::WinLossDraw, Goal::WinLossDraw) => true,
            (Certainty::LowerBound | Certainty::UpperBound, Goal::Window(_)) => true,
            (Certainty::Selective(percent), Goal::Selective(level)) => percent >= level.percent(),
            _ => false,
        };
        let moves = limits.moves_in(&self.position).len();
        let wanted = moves.min(limits.multipv.map_or(1, NonZeroUsize::get));
        suffices(self.certainty)
            && self.lines.iter().all(|line| suffices(line.certainty))
            && self.lines.len() >= wanted
    }

    /// The time taken, to the microsecond, since further digits are noise.
    pub(crate) fn seconds(&self) -> f64 {
        self.elapsed.as_micros() as f64 / 1e6
    }
}

#[derive(Serialize)]
struct AnalysisObject<'a> {
    board: String,
    side: Side,
    #[serde(flatten)]
    best: LineObject<'a>,
    bounds: (Score, Score),
    depth: u8,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [Line]>,
}

#[derive(Serialize)]
struct LineObject<'a> {
    /// None once the game is over.
    r#move: Option<Move>,
    score: Score,
    exact: bool,
    certainty: Certainty,
    pv: &'a [Move],
}

impl LineObject<'_> {
    fn new(score: Score, certainty: Certainty, pv: &[Move]) -> LineObject<'_> {
        let exact = certainty == Certainty::Exact;
        LineObject { r#move: pv.first().copied(), score, exact, certainty, pv }
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = AnalysisObject {
            board: board_string(&self.position),
            side: self.position.side_to_move(),
            best: LineObject::new(self.score, self.certainty, self.principal_variation()),
            bounds: self.bounds,
            depth: self.depth,
            nodes: self.nodes,
            seconds: self.seconds(),
            moves: self.lists_moves.then_some(&self.lines),
        };
        object.serialize(serializer)
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        LineObject::new(self.score, self.certainty, &self.moves).serialize(serializer)
    }
}

impl Serialize for Certainty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
