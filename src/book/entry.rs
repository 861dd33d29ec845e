//! What the book knows about one position: the result of its search, and its negamax value.
//!
//! The book keeps boards without colours, and one canonical board for all eight symmetries.

use std::ops::Neg;

use super::Effort;
use crate::board::{Bitboard, Board, Move, Position, Side};
use crate::eval::{MAX_SCORE, Score};
use crate::search::{Analysis, Certainty};

/// The result of one search of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The best moves on the canonical board, best first. There is at least one.
    pub scored: Vec<(Move, Score)>,
    /// The limit that the search was given.
    pub effort: Effort,
    /// Whether the scores are proven.
    pub is_solved: bool,
    /// The shard that added the position, counted from 0, until the shards are merged.
    pub shard: Option<u16>,
}

impl Entry {
    /// The result of a search that has left out the `kept` moves.
    pub fn new(analysis: &Analysis, effort: Effort, kept: Bitboard) -> Entry {
        let lines = &analysis.lines;
        Entry {
            scored: lines.iter().map(|line| (line.first_move, line.score)).collect(),
            effort,
            is_solved: kept == 0
                && analysis.is_exact()
                && lines.iter().all(|line| line.certainty == Certainty::Exact),
            shard: None,
        }
    }

    /// Adds the scores that an older entry has for the `kept` moves, which this search left out.
    pub fn keep(&mut self, old: &Entry, kept: Bitboard) {
        self.scored.extend(old.scored.iter().filter(|(turn, _)| turn.bit() & kept != 0));
        self.scored.sort_by_key(|&(_, score)| -score);
    }

    /// It is greater for a board than for all that the board leads to. Only a pass keeps the number
    /// of empties.
    pub fn height(&self, board: Board) -> (i32, bool) {
        (board.empties(), self.scored[0].0 == Move::Pass)
    }

    /// What one of its scores is worth to the mover.
    pub fn value_of(&self, score: Score) -> Value {
        if self.is_solved && score == Score::default() { Value::DRAW } else { score.into() }
    }

    /// Whether it comes from a better search than `other`: a proof, a larger one, or a wider one.
    /// The scores break ties, so that the order in which books are merged does not matter.
    pub fn is_better_than(&self, other: &Entry) -> bool {
        let rank = |entry: &Entry| {
            let proven_moves = if entry.is_solved { entry.scored.len() } else { 0 };
            (proven_moves, entry.effort, entry.scored.len())
        };
        let content = |&(turn, score): &(Move, Score)| (score, code_of(turn));
        let by_content = || self.scored.iter().map(content).cmp(other.scored.iter().map(content));
        rank(self).cmp(&rank(other)).then_with(by_content).is_gt()
    }
}

/// The number of a pass in a book file. Lower numbers are squares.
pub(super) const PASS: u8 = 64;

pub(super) fn code_of(turn: Move) -> u8 {
    match turn {
        Move::Place(square) => square.index() as u8,
        Move::Pass => PASS,
    }
}

/// The book knows no colours, so any will do.
pub(super) fn position_of(board: Board) -> Position {
    Position::from_board(board, Side::Black)
}

/// The canonical board after a move, if that is legal.
pub(super) fn child_of(board: Board, turn: Move) -> Option<Board> {
    Some(position_of(board).play(turn)?.board().canonical())
}

/// Each legal move, or the forced pass, with the canonical board after it.
pub(super) fn children(board: Board) -> impl Iterator<Item = (Move, Board)> {
    board.successors().map(|(turn, child)| (turn, child.canonical()))
}

/// What a proven draw counts for Black, in hundredths of a disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Contempt(i32);

impl Contempt {
    pub fn new(hundredths: i32) -> Option<Contempt> {
        (-MAX_SCORE..=MAX_SCORE).contains(&hundredths).then_some(Contempt(hundredths))
    }
}

/// The mover's negamax score under every contempt at once, in hundredths of a disc.
///
/// Negamax only ever picks the score of one leaf. Its result is therefore the worth of a draw,
/// clamped between the result if draws lost and the result if they won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value {
    if_draws_lose: i32,
    if_draws_win: i32,
}

impl Value {
    pub const WORST: Value = Value { if_draws_lose: -MAX_SCORE, if_draws_win: -MAX_SCORE };
    const DRAW: Value = Value { if_draws_lose: -MAX_SCORE, if_draws_win: MAX_SCORE };

    /// The inverse of [`Value::extremes`].
    pub fn between(lowest: Score, highest: Score) -> Option<Value> {
        let (if_draws_lose, if_draws_win) = (lowest.hundredths(), highest.hundredths());
        (lowest <= highest).then_some(Value { if_draws_lose, if_draws_win })
    }

    pub fn extremes(self) -> [Score; 2] {
        [self.if_draws_lose, self.if_draws_win].map(Score::from_hundredths)
    }

    /// The value of having the choice between two.
    pub fn max(self, other: Value) -> Value {
        Value {
            if_draws_lose: self.if_draws_lose.max(other.if_draws_lose),
            if_draws_win: self.if_draws_win.max(other.if_draws_win),
        }
    }

    pub fn score(self, mover: Side, Contempt(for_black): Contempt) -> Score {
        let draw = if mover == Side::Black { for_black } else { -for_black };
        Score::from_hundredths(draw.clamp(self.if_draws_lose, self.if_draws_win))
    }

    /// In hundredths of a disc, without contempt.
    pub fn neutral(self) -> i32 {
        self.score(Side::Black, Contempt::default()).hundredths()
    }
}

impl From<Score> for Value {
    fn from(score: Score) -> Value {
        Value { if_draws_lose: score.hundredths(), if_draws_win: score.hundredths() }
    }
}

impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        Value { if_draws_lose: -self.if_draws_win, if_draws_win: -self.if_draws_lose }
    }
}
