//! The classic players that need nothing but a name.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{AlphaBeta, Applet, AtRandom, Frey, Greedy, Minimax, Smart, Strategy};
use crate::eval::classic::Classic;
use crate::notation::ParseError;

/// A well-known simple way to play, as an opponent for beginners and for learning agents.
///
/// It parses from, and displays as, its name in lower case. `docs/players.md` has each one's rules.
///
/// ```
/// use outflank::ClassicPlayer;
///
/// assert_eq!("frey".parse::<ClassicPlayer>()?, ClassicPlayer::Frey);
/// assert_eq!(ClassicPlayer::AlphaBeta.to_string(), "alphabeta");
/// # Ok::<(), outflank::notation::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClassicPlayer {
    /// Plays any legal move.
    Random,
    /// Flips the most discs.
    Greedy,
    /// Follows Peter Frey's fixed ranking of the squares.
    Frey,
    /// Like `Frey`, but from 12 empties it takes the move whose endings are the most often won.
    Smart,
    /// Searches every line to a fixed depth, on the classic evaluator.
    Minimax,
    /// Plays the same moves as `Minimax`, sooner.
    AlphaBeta,
    /// Like `AlphaBeta`, with a random choice between equal moves and an exact ending.
    Applet,
}

impl ClassicPlayer {
    pub(crate) const ALL: [ClassicPlayer; 7] = [
        ClassicPlayer::Random,
        ClassicPlayer::Greedy,
        ClassicPlayer::Frey,
        ClassicPlayer::Smart,
        ClassicPlayer::Minimax,
        ClassicPlayer::AlphaBeta,
        ClassicPlayer::Applet,
    ];

    /// What the user calls the player, and its way of playing in a few words.
    pub(crate) const fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            ClassicPlayer::Random => ("random", "plays any legal move"),
            ClassicPlayer::Greedy => ("greedy", "flips the most discs"),
            ClassicPlayer::Frey => ("frey", "follows a fixed ranking of the squares"),
            ClassicPlayer::Smart => ("smart", "frey, with a look at the last 12 moves"),
            ClassicPlayer::Minimax => ("minimax", "a plain search on the classic evaluator"),
            ClassicPlayer::AlphaBeta => ("alphabeta", "the same moves as minimax, sooner"),
            ClassicPlayer::Applet => ("applet", "alphabeta, with variety and an exact ending"),
        }
    }

    /// Whether the player searches on the classic evaluator.
    pub(crate) fn evaluates(self) -> bool {
        matches!(self, ClassicPlayer::Minimax | ClassicPlayer::AlphaBeta | ClassicPlayer::Applet)
    }

    pub(in crate::player) fn strategy(self, weights: Classic) -> Arc<dyn Strategy> {
        match self {
            ClassicPlayer::Random => Arc::new(AtRandom),
            ClassicPlayer::Greedy => Arc::new(Greedy),
            ClassicPlayer::Frey => Arc::new(Frey),
            ClassicPlayer::Smart => Arc::new(Smart),
            ClassicPlayer::Minimax => Arc::new(Minimax(weights)),
            ClassicPlayer::AlphaBeta => Arc::new(AlphaBeta(weights)),
            ClassicPlayer::Applet => Arc::new(Applet(weights)),
        }
    }
}

impl fmt::Display for ClassicPlayer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name_and_description().0)
    }
}

impl FromStr for ClassicPlayer {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<ClassicPlayer, ParseError> {
        let choices = "random, greedy, frey, smart, minimax, alphabeta or applet";
        let found = ClassicPlayer::ALL.into_iter().find(|it| it.name_and_description().0 == name);
        found.ok_or_else(|| ParseError::expected(choices, name))
    }
}
