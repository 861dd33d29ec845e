//! Which games are played, in which order and from which openings, and which engines of a
//! tournament meet.

use std::collections::HashMap;
use std::path::Path;

use super::openings::Openings;
use super::played::Slot;
use super::results::{Archive, ResultsError};
use super::settings::{EngineSettings, Settings, Shard};
use super::tally::Match;
use crate::board::Position;
use crate::game::Game;
use crate::rating::shuffle_openings;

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
        shuffle_openings(&mut openings, matches[0].seed);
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

/// Rating a field takes time with the cube of its size.
pub(crate) const MAX_ENGINES: usize = 500;

/// From two to [`MAX_ENGINES`] engines, each with a name of its own.
pub(crate) struct Field {
    engines: Vec<EngineSettings>,
    /// Whether only the first engine meets the others.
    is_gauntlet: bool,
}

impl Field {
    /// A name that is taken gets a number, as in `edax (2)`.
    pub fn new(mut engines: Vec<EngineSettings>, is_gauntlet: bool) -> Option<Field> {
        if !(2..=MAX_ENGINES).contains(&engines.len()) {
            return None;
        }
        for index in 1..engines.len() {
            let (earlier, name) = (&engines[..index], &engines[index].name);
            let mut names =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
            engines[index].name = names.find(|name| earlier.iter().all(|it| it.name != *name))?;
        }
        Some(Field { engines, is_gauntlet })
    }

    /// The matches of the tournament, and how many of them are scheduled. `between` gives the
    /// settings for two engines, and a match that is in the archive goes on from its games there.
    /// After the scheduled matches come any stored ones between engines that a gauntlet does not
    /// pair.
    pub fn matches(
        &self,
        between: impl Fn(EngineSettings, EngineSettings) -> Settings,
        archive: Option<(Archive, &Path)>,
        shard: Shard,
    ) -> Result<(Vec<Match>, usize), ResultsError> {
        let engine = |earlier: &EngineSettings| {
            let found = self.engines.iter().find(|engine| engine.name == earlier.name);
            found
                .cloned()
                .ok_or_else(|| format!("the field lacks {}, which has played", earlier.name))
        };
        let expected =
            |earlier: &Settings| Ok(between(engine(&earlier.first)?, engine(&earlier.second)?));
        let resumed = archive.map(|(archive, path)| archive.resume(path, shard, expected));
        let mut earlier: Vec<_> =
            resumed.transpose()?.unwrap_or_default().into_iter().map(Some).collect();
        let names = |settings: &Settings| {
            in_order([&settings.first, &settings.second]).map(|it| it.name.clone())
        };
        let places: HashMap<_, _> =
            earlier.iter().flatten().map(|it| names(&it.settings)).zip(0..).collect();

        let mut matches = Vec::new();
        for [first, second] in self.pairings() {
            let settings = between(first.clone(), second.clone());
            let begun =
                places.get(&names(&settings)).and_then(|&place: &usize| earlier[place].take());
            matches.push(begun.unwrap_or_else(|| Match::new(settings)));
        }
        let scheduled = matches.len();
        matches.extend(earlier.into_iter().flatten());
        Ok((matches, scheduled))
    }

    /// Most pairings share an engine with the one before, so that engine can stay running.
    fn pairings(&self) -> impl Iterator<Item = [&EngineSettings; 2]> {
        let leaders = if self.is_gauntlet { 1 } else { self.engines.len() };
        self.engines.iter().enumerate().take(leaders).flat_map(|(index, one)| {
            self.engines[index + 1..].iter().map(move |other| in_order([one, other]))
        })
    }
}

/// Sorts two engines by name, so that a pairing is the same match however the field was listed.
fn in_order(mut engines: [&EngineSettings; 2]) -> [&EngineSettings; 2] {
    engines.sort_by_key(|engine| &engine.name);
    engines
}
