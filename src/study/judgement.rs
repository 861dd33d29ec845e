//! The engine's verdict on a move, in a form that can be sent and saved.

use serde::{Deserialize, Serialize};

use super::text::Text;
use crate::board::{Move, Position};
use crate::eval::Score;
use crate::review::ReviewedMove;
use crate::search::{Certainty, Line};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Judgement {
    pub position: Text<Position>,
    pub played: SavedLine,
    pub best: SavedLine,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SavedLine {
    first: Text<Move>,
    rest: Vec<Text<Move>>,
    hundredths: i16,
    #[serde(with = "SavedCertainty")]
    certainty: Certainty,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Certainty", rename_all = "snake_case")]
enum SavedCertainty {
    Depth(u8),
    Selective(u8),
    WinLossDraw,
    Exact,
}

impl Judgement {
    /// The position and the move that it is about.
    pub fn subject(&self) -> (Position, Move) {
        (self.position.0, self.played.first.0)
    }

    /// Whether this verdict scores its move by `next`, the verdict on the move after it.
    pub fn follows_from(&self, next: &Judgement) -> bool {
        i32::from(self.played.hundredths) == -i32::from(next.best.hundredths)
    }

    pub fn reviewed(&self, ply: Option<u32>) -> ReviewedMove {
        let best =
            if self.best.hundredths >= self.played.hundredths { &self.best } else { &self.played };
        ReviewedMove {
            position: self.position.0,
            ply,
            played: self.played.line(),
            best: best.line(),
        }
    }
}

impl SavedLine {
    pub fn of(line: &Line) -> SavedLine {
        SavedLine {
            first: Text(line.first_move),
            rest: line.moves.iter().skip(1).copied().map(Text).collect(),
            hundredths: line.score.hundredths() as i16,
            certainty: line.certainty,
        }
    }

    /// The rest of the line as the opponent sees it, if the line begins with `turn` and goes on.
    pub fn after(&self, turn: Move) -> Option<SavedLine> {
        let (first, rest) = self.rest.split_first().filter(|_| self.first.0 == turn)?;
        let hundredths = self.hundredths.saturating_neg();
        Some(SavedLine { first: *first, rest: rest.to_vec(), hundredths, ..*self })
    }

    pub fn line(&self) -> Line {
        Line {
            first_move: self.first.0,
            score: Score::from_hundredths(self.hundredths.into()),
            certainty: self.certainty,
            moves: [&self.first].into_iter().chain(&self.rest).map(|turn| turn.0).collect(),
        }
    }
}
