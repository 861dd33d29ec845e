//! The classic players that need nothing but a name.

use std::sync::Arc;

use crate::eval::classic::Classic;
use crate::players::{AlphaBeta, Applet, AtRandom, Frey, Greedy, Minimax, Player, Smart};

/// Every classic player but `evolved`, which needs a genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClassicName {
    Random,
    Greedy,
    Frey,
    Smart,
    Minimax,
    Alphabeta,
    Applet,
}

impl ClassicName {
    /// Whether the player searches on the classic evaluator.
    pub fn evaluates(self) -> bool {
        matches!(self, ClassicName::Minimax | ClassicName::Alphabeta | ClassicName::Applet)
    }

    pub(super) fn player(self, weights: Classic) -> Arc<dyn Player> {
        match self {
            ClassicName::Random => Arc::new(AtRandom),
            ClassicName::Greedy => Arc::new(Greedy),
            ClassicName::Frey => Arc::new(Frey),
            ClassicName::Smart => Arc::new(Smart),
            ClassicName::Minimax => Arc::new(Minimax(weights)),
            ClassicName::Alphabeta => Arc::new(AlphaBeta(weights)),
            ClassicName::Applet => Arc::new(Applet(weights)),
        }
    }
}
