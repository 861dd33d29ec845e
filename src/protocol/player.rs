//! Where moves are chosen and positions are valued, for every protocol.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::board::{Move, Position};
use crate::chooser::Chooser;
use crate::engine::Engine;
use crate::eval::Score;
use crate::search::{Analysis, Clock, Goal, Limits, Stop};

/// The time for a search that has neither a limit nor a clock.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// With no choice to make, a search serves only to put a rough score beside the move.
const FORCED_MOVE_DEPTH: u8 = 2;

/// The engine or a classic player, with the limits that the user has set.
pub(crate) struct Player {
    chooser: Chooser,
    engine: Engine,
    /// Depth, time and nodes only. The other fields belong to single requests.
    pub(super) limits: Limits,
}

/// A move to play, and what is known about it.
pub(super) struct Choice {
    /// A pass also if the game is over.
    pub turn: Move,
    pub score: Score,
    pub nodes: u64,
}

impl Player {
    pub fn new(chooser: Chooser, engine: Engine, limits: Limits) -> Player {
        Player { chooser, engine, limits }
    }

    /// Forgets earlier games, so that a game without time limits repeats.
    pub(super) fn start_game(&mut self) {
        self.engine.clear();
    }

    /// Chooses a move within the limits and the mover's clock.
    pub(super) fn choose(
        &mut self,
        position: &Position,
        clock: Option<Clock>,
        stop: &Stop,
    ) -> Choice {
        let limits = move_limits(&self.chooser, self.limits, position, clock);
        let analysis = self.chooser.search(&mut self.engine, position, &limits, stop, |_| {});
        let Analysis { score, certainty, nodes, elapsed, .. } = analysis;
        log::info!("{score} ({certainty}), {nodes} nodes in {elapsed:.3?}, {clock:.3?}");
        Choice { turn: analysis.best_move().unwrap_or(Move::Pass), score, nodes }
    }

    /// Scores the best `moves` moves. No clock applies, and to a proof no limit either.
    pub(super) fn analyze(
        &mut self,
        position: &Position,
        goal: Goal,
        moves: NonZeroUsize,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let limits = if goal == Goal::BestMove {
            or_default(&self.chooser, self.limits)
        } else {
            Limits::default()
        };
        let limits = Limits { goal, multipv: Some(moves), ..limits };
        self.chooser.search(&mut self.engine, position, &limits, stop, progress)
    }
}

fn move_limits(
    chooser: &Chooser,
    limits: Limits,
    position: &Position,
    clock: Option<Clock>,
) -> Limits {
    let limits = or_default(chooser, Limits { clock, ..limits });
    if position.legal_moves().count() > 1 {
        return limits;
    }
    let depth = limits.depth.map_or(FORCED_MOVE_DEPTH, |depth| depth.min(FORCED_MOVE_DEPTH));
    Limits { depth: Some(depth), ..limits }
}

fn or_default(chooser: &Chooser, limits: Limits) -> Limits {
    if limits == Limits::default() {
        chooser.default_limits(Limits::time(DEFAULT_TIME))
    } else {
        limits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_game, seeded};

    #[test]
    fn a_clock_replaces_the_default_time_but_not_the_users_limits() {
        let clock = Some(Clock::new(Duration::from_secs(300), Duration::ZERO));
        let limits = |set, clock| move_limits(&Chooser::default(), set, &Position::START, clock);
        let (none, depth) = (Limits::default(), Limits::depth(9));
        assert_eq!(limits(none, None), Limits::time(DEFAULT_TIME));
        assert_eq!(limits(none, clock), Limits { clock, ..none });
        assert_eq!(limits(depth, None), depth);
        assert_eq!(limits(depth, clock), Limits { clock, ..depth });
    }

    #[test]
    fn a_forced_move_gets_a_shallow_search() {
        let game = random_game(&mut seeded(1), 0);
        let is_forced = |position: &&Position| position.legal_moves().count() == 1;
        let forced = game.positions().iter().find(is_forced).unwrap();
        let limits = move_limits(&Chooser::default(), Limits::depth(30), forced, None);
        assert_eq!(limits.depth, Some(FORCED_MOVE_DEPTH));
    }
}
