//! What the state asks of the engine, and what comes back.

use std::sync::Arc;

use super::opponent::Opponent;
use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::game::Game;
use crate::review::{Review, Settings};
use crate::search::{Analysis, Limits, Stop};

/// Hints deepen on the screen up to this depth.
const HINT_DEPTH: u8 = 14;
/// A little lighter than `outflank review`, because a person is waiting.
const REVIEW_DEPTH: u8 = 10;
const REVIEW_SOLVE_FROM: u32 = 18;

#[derive(Clone, PartialEq)]
pub(super) enum Job {
    /// The opponent's move, with the number of the random stream to draw from.
    Reply {
        position: Position,
        opponent: Arc<Opponent>,
        stream: u64,
    },
    Hints(Position),
    Review(Game),
}

#[derive(Debug, PartialEq)]
pub(super) enum Report {
    Reply(Move),
    Hints(Analysis),
    MovesReviewed(usize),
    Review(Review),
}

impl Job {
    /// Does the job, and returns its last report.
    pub fn run(
        &self,
        engine: &mut Engine,
        stop: &Stop,
        mut progress: impl FnMut(Report),
    ) -> Report {
        // What the hints left in the table would make the opponent stronger than its limits.
        engine.clear();
        match self {
            Job::Reply { position, opponent, stream } => {
                let mut player = opponent.player.for_record(*stream);
                let analysis = player.choose(engine, position, &opponent.limits, stop);
                Report::Reply(analysis.best_move().unwrap_or(Move::Pass))
            }
            Job::Hints(position) => {
                let limits = Limits::depth(HINT_DEPTH).for_all_moves();
                let show = |step: &Analysis| progress(Report::Hints(step.clone()));
                Report::Hints(engine.search_with(position, &limits, stop, show))
            }
            Job::Review(game) => {
                let settings =
                    Settings { limits: Limits::depth(REVIEW_DEPTH), solve_from: REVIEW_SOLVE_FROM };
                let count = |done, _: &Position| progress(Report::MovesReviewed(done));
                Report::Review(engine.review_with(&game.clone().into(), &settings, stop, count))
            }
        }
    }
}
