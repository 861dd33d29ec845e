//! What one search found out about one position.

use super::boards::child_of;
use super::value::Value;
use crate::board::{Board, Move};
use crate::eval::Score;
use crate::search::{Analysis, Certainty};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The best moves on the canonical board, best first. There is at least one.
    pub scored: Vec<(Move, Score)>,
    /// Whether the scores are proven.
    pub is_solved: bool,
}

impl Entry {
    /// Where each scored move leads from the entry's board, and what it is worth to the mover.
    pub fn children(&self, board: Board) -> impl Iterator<Item = (Board, Value)> {
        self.scored.iter().filter_map(move |&(turn, score)| {
            let is_draw = self.is_solved && score == Score::default();
            Some((child_of(board, turn)?, if is_draw { Value::DRAW } else { score.into() }))
        })
    }
}

impl From<&Analysis> for Entry {
    fn from(analysis: &Analysis) -> Entry {
        let lines = &analysis.lines;
        Entry {
            scored: lines.iter().map(|line| (line.first_move, line.score)).collect(),
            is_solved: analysis.is_exact()
                && lines.iter().all(|line| line.certainty == Certainty::Exact),
        }
    }
}
