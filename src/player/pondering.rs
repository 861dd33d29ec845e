//! Pondering under a depth or node limit.
//!
//! A table that pondering had filled would make the engine stronger than its limit. So it prepares
//! whole answers instead: for each move of the opponent, the very search that it would then make.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::board::Position;
use crate::engine::Engine;
use crate::player::Player;
use crate::search::{Analysis, Limits, Stop};

/// The opponent's moves are taken in the order of a search this deep.
const GUESSING_DEPTH: u8 = 6;

/// Finished searches of the positions that the opponent may leave.
#[derive(Default)]
pub(super) struct PonderedAnswers {
    limits: Limits,
    answers: HashMap<Position, Analysis>,
}

impl PonderedAnswers {
    /// Answers the opponent's moves in `position`, likeliest first, until `stop` is raised.
    pub fn fill(&mut self, engine: &mut Engine, position: &Position, limits: &Limits, stop: &Stop) {
        if self.limits != *limits {
            *self = PonderedAnswers { limits: *limits, answers: HashMap::new() };
        }
        let guess = Limits::depth(GUESSING_DEPTH).for_all_moves();
        let moves = engine.search_with(position, &guess, stop, |_| {}).lines;
        for next in moves.iter().filter_map(|line| position.play(line.first_move)) {
            if let Entry::Vacant(unanswered) = self.answers.entry(next) {
                let answer = Player::engine(0).choose(engine, &next, limits, stop);
                if stop.is_raised() {
                    return;
                }
                unanswered.insert(answer);
            }
        }
    }

    /// The answer for a position, if it is ready and the limits are still the same. The others are
    /// of no more use.
    pub fn take(&mut self, position: &Position, limits: &Limits) -> Option<Analysis> {
        std::mem::take(&mut self.answers).remove(position).filter(|_| self.limits == *limits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;
    use crate::testing::{random_game, seeded};

    #[test]
    fn only_a_finished_search_with_the_same_limits_is_an_answer() {
        let mut engine = Engine::new(Options { hash_megabytes: 1, ..Options::default() }).unwrap();
        let (position, stop) = (random_game(&mut seeded(1), 40).position(), Stop::default());
        let next = position.play(position.legal_moves().last().unwrap()).unwrap();
        let mut depth_of_answer = |asked| {
            let mut pondered = PonderedAnswers::default();
            pondered.fill(&mut engine, &position, &Limits::depth(5), &stop);
            pondered.take(&next, &Limits::depth(asked)).map(|answer| answer.depth)
        };
        assert_eq!([5, 4].map(&mut depth_of_answer), [Some(5), None]);
        stop.raise();
        assert_eq!(depth_of_answer(5), None);
    }
}
