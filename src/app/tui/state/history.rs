//! The moves on the board, and those that were taken back.

use crate::board::{Move, Side};
use crate::game::{Game, IllegalMove};

pub(super) struct History {
    game: Game,
    /// Legal from the game's position on, the next one last.
    undone: Vec<Move>,
    /// The game as it began or was last saved, which is no loss to leave.
    kept: Game,
}

impl History {
    pub fn new(game: Game) -> History {
        History { kept: game.clone(), game, undone: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn play(&mut self, turn: Move) -> Result<(), IllegalMove> {
        self.game.play(turn)?;
        if self.undone.pop() != Some(turn) {
            self.undone.clear();
        }
        Ok(())
    }

    /// Takes back all but the first `count` moves.
    pub fn rewind(&mut self, count: usize) {
        while self.game.moves().len() > count {
            self.undone.extend(self.game.undo());
        }
    }

    /// Goes back to before the last disc that `side` placed. Stopping at a pass would offer
    /// nothing.
    pub fn undo(&mut self, side: Side) -> bool {
        self.last_disc_of(side).map(|index| self.rewind(index)).is_some()
    }

    /// Goes forward to where `side` next places a disc.
    pub fn redo(&mut self, side: Side) -> bool {
        let before = self.undone.len();
        while let Some(&turn) = self.undone.last()
            && self.play(turn).is_ok()
        {
            let position = self.game.position();
            if position.side_to_move() == side && position.can_place(side) {
                break;
            }
        }
        self.undone.len() < before
    }

    pub fn mark_saved(&mut self) {
        self.kept = self.game.clone();
    }

    /// Whether leaving now would lose a move that somebody chose. The opponent's answer to a saved
    /// or new game does not count, because it comes again.
    pub fn has_unsaved_moves(&self, person: Side) -> bool {
        let pairs = self.game.moves().iter().zip(self.kept.moves());
        let shared = pairs.take_while(|(played, kept)| played == kept).count();
        self.game.moves().len() > shared + 1
            || self.last_disc_of(person).is_some_and(|index| index >= shared)
    }

    fn last_disc_of(&self, side: Side) -> Option<usize> {
        let mut moves = self.game.moves().iter().zip(self.game.positions());
        moves.rposition(|(&turn, before)| turn != Move::Pass && before.side_to_move() == side)
    }
}
