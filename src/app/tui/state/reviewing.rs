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
        let mistakes = (0..end).filter(|&index| {
            review.moves[index].side() == self.person && review.moves[index].is_mistake()
        });
        match action {
            Action::Step(Direction::Left | Direction::Up) => *step = current.saturating_sub(1),
            Action::Step(Direction::Right | Direction::Down) => *step = end.min(current + 1),
            Action::First => *step = 0,
            Action::Last => *step = end,
            Action::Pick(index) => *step = end.min(index),
            Action::Next | Action::Previous => {
                let mut mistakes: Vec<usize> = mistakes.collect();
                let split = mistakes.partition_point(|&index| index < current);
                mistakes.rotate_left(split);
                let mut others = mistakes.iter().filter(|&&index| index != current);
                let found = if action == Action::Next { others.next() } else { others.next_back() };
                match found.or(mistakes.first()) {
                    Some(&index) => *step = index,
                    None => self.announce("You made no mistake."),
                }
            }
            Action::Confirm if current < end => {
                self.history.rewind(current);
                self.begin_turn();
            }
            _ => {}
        }
    }
}
