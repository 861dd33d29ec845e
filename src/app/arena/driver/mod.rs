//! An engine as the referee sees it, whichever protocol it speaks.

mod gtp;
mod launcher;
mod nboard;

use std::time::Duration;

pub(crate) use launcher::{Launcher, StartError};

use super::process::{Failure, Process, quoted};
use crate::board::{Move, Side};
use crate::game::Game;
use crate::player::Level;

/// What an engine says when asked to move. The referee decides whether it is legal.
#[derive(Debug, PartialEq)]
pub(super) enum Reply {
    /// With the margin that the engine expects, if it says.
    Move(Move, Option<f64>),
    Resign,
}

/// How one of our own levels is to play a game.
#[derive(Clone, Copy)]
pub(super) struct SeededLevel {
    pub level: Level,
    pub seed: u64,
}

/// The conversation with one engine. After a [`Failure`] its state is unknown: drop it.
pub(super) trait Driver: Send {
    /// Sets up a game after its opening, and waits until the engine is ready. One of our own levels
    /// is told its level and its seed, since its process may have played as another level before.
    fn begin(&mut self, game: &Game, side: Side, level: Option<SeededLevel>)
    -> Result<(), Failure>;

    /// Tells the moves that the engine has not seen, and asks for its own. It has a legal move.
    fn choose(&mut self, game: &Game, time_left: Option<Duration>) -> Result<Reply, Failure>;

    /// The engine's process, which times each request.
    fn process(&mut self) -> &mut Process;

    /// Lets the engine exit in good order.
    fn quit(self: Box<Self>);
}

/// The moves of a game from ply `first` on, each with the side that made it.
fn moves_from(game: &Game, first: usize) -> impl Iterator<Item = (Side, Move)> {
    let sides = game.positions().iter().map(|position| position.side_to_move());
    sides.zip(game.moves().iter().copied()).skip(first)
}

/// The move that an engine's word names.
fn move_of(word: &str) -> Result<Move, Failure> {
    let no_move = |_| Failure::Illegal(format!("answered {}, which is no move", quoted(word)));
    word.parse().map_err(no_move)
}
