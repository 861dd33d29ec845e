//! Choosing a square and playing it.

use super::State;
use crate::app::tui::input::{Action, Direction};
use crate::board::{Move, Square};
use crate::game::IllegalMove;

impl State {
    pub(super) fn act_on_board(&mut self, action: Action) {
        if let Action::Hover(square) = action {
            self.cursor = square;
            return;
        }
        let typed_column = self.turn.typed_column.take();
        match action {
            Action::Step(direction) => self.cursor = neighbour(self.cursor, direction),
            Action::Next | Action::Previous => self.cycle_cursor(action),
            Action::Confirm | Action::Place(_) if self.position().must_pass() => {
                self.play_for_person(Move::Pass);
            }
            Action::Confirm => self.place(self.cursor),
            Action::Place(square) => self.place(square),
            Action::Column(column) => self.turn.typed_column = Some(column),
            Action::Row(row) => match typed_column.and_then(|column| Square::new(column, row)) {
                Some(square) => self.place(square),
                None => self.refuse("Type the letter first, as in f5."),
            },
            _ => {}
        }
    }

    /// Moves the cursor to the next legal square, or for [`Action::Previous`] to the one before.
    pub(super) fn cycle_cursor(&mut self, action: Action) {
        let position = self.position();
        let is_legal = |square: &Square| position.play(Move::Place(*square)).is_some();
        let mut legal: Vec<Square> = Square::all().filter(is_legal).collect();
        let beyond = if action == Action::Previous {
            legal.reverse();
            legal.iter().find(|&&square| square < self.cursor)
        } else {
            legal.iter().find(|&&square| square > self.cursor)
        };
        self.cursor = *beyond.or(legal.first()).unwrap_or(&self.cursor);
    }

    fn place(&mut self, square: Square) {
        self.cursor = square;
        self.play_for_person(Move::Place(square));
    }

    pub(super) fn play_for_person(&mut self, turn: Move) {
        if self.is_opponents_turn() {
            self.refuse("It is not your turn.");
        } else {
            self.play(turn);
        }
    }

    pub(super) fn play(&mut self, turn: Move) {
        match self.study.play_as_main_line(turn) {
            Ok(()) => {
                self.notice = None;
                self.begin_turn();
                self.turn.follows_a_move = true;
                if self.position().is_over() {
                    self.remember_game();
                }
            }
            Err(IllegalMove::VoluntaryPass) => {
                self.refuse("You may pass only if you have no move.")
            }
            Err(IllegalMove::GameOver) => self.refuse("The game is over."),
            Err(reason) => self.refuse(format!("You cannot play {turn}: {reason}.")),
        }
    }
}

/// The cursor stops at the edge.
fn neighbour(square: Square, direction: Direction) -> Square {
    let (column, row) = (square.column(), square.row());
    let next = match direction {
        Direction::Up => Square::new(column, row.saturating_sub(1)),
        Direction::Down => Square::new(column, row + 1),
        Direction::Left => Square::new(column.saturating_sub(1), row),
        Direction::Right => Square::new(column + 1, row),
    };
    next.unwrap_or(square)
}
