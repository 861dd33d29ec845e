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
    pub const ALL: [ClassicName; 7] = [
        ClassicName::Random,
        ClassicName::Greedy,
        ClassicName::Frey,
        ClassicName::Smart,
        ClassicName::Minimax,
        ClassicName::Alphabeta,
        ClassicName::Applet,
    ];

    /// What the user calls the player, and its way of playing in a few words.
    pub const fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            ClassicName::Random => ("random", "plays any legal move"),
            ClassicName::Greedy => ("greedy", "flips the most discs"),
            ClassicName::Frey => ("frey", "follows a fixed ranking of the squares"),
            ClassicName::Smart => ("smart", "frey, with a look at the last 12 moves"),
            ClassicName::Minimax => ("minimax", "a plain search on the classic evaluator"),
            ClassicName::Alphabeta => ("alphabeta", "the same moves as minimax, sooner"),
            ClassicName::Applet => ("applet", "alphabeta, with variety and an exact ending"),
        }
    }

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
