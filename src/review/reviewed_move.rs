//! The verdict on one move.

use super::Loss;
use crate::board::{Position, Side};
use crate::eval::Score;
use crate::search::{Certainty, Line};

/// One move of a game, or one pass, beside the best there was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    /// Discs placed in the game, this one included. A pass has none.
    pub ply: Option<u32>,
    /// The move that was played, with its score and the best play after it.
    pub played: Line,
    /// The played move itself, unless another is better.
    pub best: Line,
}

impl ReviewedMove {
    /// Who made the move.
    pub fn side(&self) -> Side {
        self.position.side_to_move()
    }

    /// What the move cost.
    pub fn loss(&self) -> Loss {
        Loss::between(self.best.score, self.played.score)
    }

    /// How far the loss can be trusted: it is proven only if both scores are.
    pub fn certainty(&self) -> Certainty {
        if self.played.certainty == Certainty::Exact {
            self.best.certainty
        } else {
            self.played.certainty
        }
    }

    /// Whether the loss is proven.
    pub fn is_exact(&self) -> bool {
        self.certainty() == Certainty::Exact
    }

    /// One of this move's scores as Black sees it.
    pub(crate) fn for_black(&self, score: Score) -> Score {
        if self.side() == Side::Black { score } else { -score }
    }
}
