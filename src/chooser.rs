//! Who answers a request for a move: the engine, or a classic player in its place.

use std::sync::Arc;

use crate::board::Position;
use crate::engine::Engine;
use crate::players::{self, Player};
use crate::random::{Random, stream};
use crate::search::{Analysis, Goal, Limits, Stop};

/// The engine by default.
#[derive(Clone, Default)]
pub(crate) struct Chooser(Option<StandIn>);

#[derive(Clone)]
struct StandIn {
    player: Arc<dyn Player>,
    seed: u64,
    random: Random,
}

impl Chooser {
    /// A classic player, whose random choices follow from `seed`.
    pub fn classic(player: impl Player + 'static, seed: u64) -> Chooser {
        Chooser(Some(StandIn { player: Arc::new(player), seed, random: stream(seed, 0) }))
    }

    pub fn is_engine(&self) -> bool {
        self.0.is_none()
    }

    /// The same chooser, with random choices that do not depend on those for any other record.
    pub fn for_record(&self, number: u64) -> Chooser {
        let reseed =
            |stand_in: StandIn| StandIn { random: stream(stand_in.seed, number), ..stand_in };
        Chooser(self.0.clone().map(reseed))
    }

    /// The limits if the user has set none. A classic player has a depth of its own.
    pub fn default_limits(&self, for_the_engine: Limits) -> Limits {
        if self.is_engine() { for_the_engine } else { Limits::default() }
    }

    /// Like [`Engine::search_with`]. A proof is always the engine's work, and only the engine
    /// reports progress.
    pub fn search(
        &mut self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Analysis {
        match &mut self.0 {
            Some(StandIn { player, random, .. }) if limits.goal == Goal::BestMove => {
                players::analyze(&**player, position.board(), limits, stop, random)
            }
            _ => engine.search_with(position, limits, stop, progress),
        }
    }
}
