//! Walking through the review of a game.

use super::State;
use crate::app::tui::action::{Action, Direction};
use crate::review::{Review, ReviewedMove};

pub(in crate::app::tui) enum Reviewing {
    Running {
        done: usize,
    },
    /// The board stands before move number `step`, counted from 0, or else at the end.
    Ready {
        review: Review,
        step: usize,
    },
}

impl Reviewing {
    /// The move that was played in the position on the board.
    pub fn current(&self) -> Option<&ReviewedMove> {
        match self {
            Reviewing::Running { .. } => None,
            Reviewing::Ready { review, step } => review.moves.get(*step),
        }
    }
}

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
                    None => self.announce("You made no mistake that cost a disc."),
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
