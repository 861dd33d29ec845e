//! Which games are played, in which order, and from which openings.

use rand::seq::SliceRandom;

use super::openings::Openings;
use super::played::Slot;
use super::settings::{Settings, Shard};
use crate::board::Position;
use crate::game::Game;
use crate::util::random::stream;

/// The games of a match or a tournament, or of one shard. A tournament is a match for each pairing.
/// A game's opening depends only on the seed and the game's number in its match.
pub(crate) struct Schedule {
    /// At least one. They differ only in their engines.
    pub matches: Vec<Settings>,
    pub shard: Shard,
    /// Shuffled and never empty. No opening comes again before all have been played.
    openings: Vec<Game>,
}

/// Games of one match that one job plays in a row.
pub(super) struct Assignment {
    /// The place of the match in the schedule.
    pub index: usize,
    pub slots: Vec<Slot>,
}

impl Schedule {
    pub fn new(matches: Vec<Settings>, shard: Shard, openings: Openings) -> Schedule {
        let mut openings = openings.into_games();
        openings.shuffle(&mut stream(matches[0].seed, 0));
        Schedule { matches, shard, openings }
    }

    /// How many games this shard has.
    pub fn games(&self) -> u64 {
        2 * self.pairs().count() as u64 * self.matches.len() as u64
    }

    /// This shard's games, in order. All matches play one opening before any plays the next, so a
    /// run that is stopped is fair. Where engines must be changed, a job plays both colours first.
    pub(super) fn assignments(&self) -> impl Iterator<Item = Assignment> + Send + use<> {
        let matches = self.matches.len();
        let games_in_a_row = if matches == 1 { 1 } else { 2 };
        let turns = self.pairs().flat_map(move |pair| (0..matches).map(move |index| (pair, index)));
        turns.flat_map(move |(pair, index)| {
            let assignment = |slots: &[Slot]| Assignment { index, slots: slots.to_vec() };
            Slot::both_of(pair).chunks(games_in_a_row).map(assignment).collect::<Vec<_>>()
        })
    }

    fn pairs(&self) -> impl Iterator<Item = u32> + Send + use<> {
        let shard = self.shard;
        (0..self.matches[0].games / 2).filter(move |&pair| shard.holds_pair(pair))
    }

    pub(super) fn opening(&self, slot: Slot) -> &Game {
        &self.openings[slot.pair() as usize % self.openings.len()]
    }

    pub fn has_set_up_positions(&self) -> bool {
        self.openings.iter().any(|opening| opening.start() != Position::START)
    }
}
