//! Which games are played, in which order, and from which openings.

use rand::seq::SliceRandom;

use super::openings::Openings;
use super::played::Slot;
use super::settings::{Settings, Shard};
use crate::board::Position;
use crate::game::Game;
use crate::util::random::stream;

/// A match, or one shard of it. A game's opening depends only on the seed and the game's number.
pub(crate) struct Schedule {
    pub settings: Settings,
    pub shard: Shard,
    /// Shuffled and never empty. No opening comes again before all have been played.
    openings: Vec<Game>,
}

impl Schedule {
    pub fn new(settings: Settings, shard: Shard, openings: Openings) -> Schedule {
        let mut openings = openings.into_games();
        openings.shuffle(&mut stream(settings.seed, 0));
        Schedule { settings, shard, openings }
    }

    /// This shard's games, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> + Send + use<> {
        let shard = self.shard;
        let pairs = (0..self.settings.games / 2).filter(move |&pair| shard.holds_pair(pair));
        pairs.flat_map(Slot::both_of)
    }

    pub(super) fn opening(&self, slot: Slot) -> &Game {
        &self.openings[slot.pair() as usize % self.openings.len()]
    }

    pub(super) fn has_set_up_positions(&self) -> bool {
        self.openings.iter().any(|opening| opening.start() != Position::START)
    }
}
