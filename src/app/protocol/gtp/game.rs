//! The game as GTP sees it: moves name their colour, and passes may be sent or left out.

use super::command::Refusal;
use super::reply::colour;
use crate::board::{Move, Position, Side};
use crate::game::Game;

/// A game, and what `undo` needs to take back one command at a time.
#[derive(Default)]
pub(super) struct GtpGame {
    game: Game,
    /// The length of the game before each accepted move. A move may have added two plies (a
    /// left-out pass first), or none (a pass out of turn or after the end).
    lengths: Vec<usize>,
}

impl GtpGame {
    /// Goes on from a game, each of whose moves and passes can be taken back.
    pub fn new(game: Game) -> GtpGame {
        GtpGame { lengths: (0..game.moves().len()).collect(), game }
    }

    pub fn as_game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> Position {
        self.game.position()
    }

    /// The position in which `side` is to place a disc, or `None` if it can only pass.
    pub fn position_for(&self, side: Side) -> Result<Option<Position>, Refusal> {
        let position = self.game.position();
        if !position.can_place(side) {
            Ok(None)
        } else if position.side_to_move() == side {
            Ok(Some(position))
        } else {
            position.play(Move::Pass).map(Some).ok_or(Refusal::OutOfTurn(colour(side.opponent())))
        }
    }

    /// Plays a move for `side`. A refused move changes nothing.
    pub fn play(&mut self, side: Side, turn: Move) -> Result<(), Refusal> {
        let (position, length) = (self.game.position(), self.game.moves().len());
        let can_place = self.position_for(side)?.is_some();
        if can_place == (turn == Move::Pass) {
            return Err(Refusal::IllegalMove);
        }
        if can_place || (position.side_to_move() == side && position.must_pass()) {
            self.game.play_after_forced_pass(turn).map_err(|_| Refusal::IllegalMove)?;
        }
        self.lengths.push(length);
        Ok(())
    }

    /// Takes back moves until at most `count` discs are placed.
    pub fn keep_discs(&mut self, count: usize) {
        let placed = |game: &Game| (game.start().empties() - game.position().empties()) as usize;
        while placed(&self.game) > count && self.undo().is_ok() {}
    }

    /// Takes back the last accepted move.
    pub fn undo(&mut self) -> Result<(), Refusal> {
        let length = self.lengths.pop().ok_or(Refusal::CannotUndo)?;
        while self.game.moves().len() > length {
            self.game.undo();
        }
        Ok(())
    }
}
