//! The classic players that need nothing but a name.

use std::sync::Arc;

use crate::eval::classic::Classic;
use crate::player::classic::{AlphaBeta, Applet, AtRandom, Frey, Greedy, Minimax, Smart, Strategy};

/// Every classic player but `evolved`, which needs a genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClassicPlayer {
    Random,
    Greedy,
    Frey,
    Smart,
    Minimax,
    Alphabeta,
    Applet,
}

impl ClassicPlayer {
    pub const ALL: [ClassicPlayer; 7] = [
        ClassicPlayer::Random,
        ClassicPlayer::Greedy,
        ClassicPlayer::Frey,
        ClassicPlayer::Smart,
        ClassicPlayer::Minimax,
        ClassicPlayer::Alphabeta,
        ClassicPlayer::Applet,
    ];

    /// What the user calls the player, and its way of playing in a few words.
    pub const fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            ClassicPlayer::Random => ("random", "plays any legal move"),
            ClassicPlayer::Greedy => ("greedy", "flips the most discs"),
            ClassicPlayer::Frey => ("frey", "follows a fixed ranking of the squares"),
            ClassicPlayer::Smart => ("smart", "frey, with a look at the last 12 moves"),
            ClassicPlayer::Minimax => ("minimax", "a plain search on the classic evaluator"),
            ClassicPlayer::Alphabeta => ("alphabeta", "the same moves as minimax, sooner"),
            ClassicPlayer::Applet => ("applet", "alphabeta, with variety and an exact ending"),
        }
    }

    /// Whether the player searches on the classic evaluator.
    pub fn evaluates(self) -> bool {
        matches!(self, ClassicPlayer::Minimax | ClassicPlayer::Alphabeta | ClassicPlayer::Applet)
    }

    pub(in crate::player) fn strategy(self, weights: Classic) -> Arc<dyn Strategy> {
        match self {
            ClassicPlayer::Random => Arc::new(AtRandom),
            ClassicPlayer::Greedy => Arc::new(Greedy),
            ClassicPlayer::Frey => Arc::new(Frey),
            ClassicPlayer::Smart => Arc::new(Smart),
            ClassicPlayer::Minimax => Arc::new(Minimax(weights)),
            ClassicPlayer::Alphabeta => Arc::new(AlphaBeta(weights)),
            ClassicPlayer::Applet => Arc::new(Applet(weights)),
        }
    }
}
