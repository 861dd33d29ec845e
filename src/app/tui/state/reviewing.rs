//! Walking through the review of a game.

use super::{Reviewing, State};
use crate::app::tui::input::{Action, Direction};

impl State {
    pub(super) fn toggle_review(&mut self) {
        if self.game().moves().is_empty() {
            self.refuse("There are no moves to review.");
        } else if self.turn.review.take().is_none() {
            self.turn.review = Some(Reviewing::Running { done: 0 });
        }
    }

    pub(super) fn browse(&mut self, action: Action) {
        if action == Action::Cancel {
            self.turn.review = None;
        }
        let Some(Reviewing::Ready { review, step }) = &mut self.turn.review else { return };
        let (current, end) = (*step, review.moves.len());
        match action {
            Action::Step(Direction::Left | Direction::Up) => *step = current.saturating_sub(1),
            Action::Step(Direction::Right | Direction::Down) => *step = end.min(current + 1),
            Action::First => *step = 0,
            Action::Last => *step = end,
            Action::Pick(index) => *step = end.min(index),
            Action::Next | Action::Previous => {
                match review.next_mistake(current, self.person, action == Action::Previous) {
                    Some(index) => *step = index,
                    None => self.announce("You made no mistake."),
                }
            }
            Action::Confirm if current < end => {
                self.study.go_to_move(current);
                self.begin_turn();
            }
            _ => {}
        }
    }
}
