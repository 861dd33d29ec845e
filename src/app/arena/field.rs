//! The engines of a tournament, and the matches between them.

use std::collections::HashMap;
use std::path::Path;

use super::results::{Archive, ResultsError};
use super::settings::{EngineSettings, Settings, Shard};
use super::tally::Match;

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

    /// The matches to play, each with the settings that `between` gives its engines. Those that
    /// `archive` has from `path` go on from there. The count is of the scheduled ones, which come
    /// first; any others are earlier games between engines that a gauntlet does not pair.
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

    /// Most pairings share an engine with the one before, which so need not be started again.
    fn pairings(&self) -> impl Iterator<Item = [&EngineSettings; 2]> {
        let leaders = if self.is_gauntlet { 1 } else { self.engines.len() };
        self.engines.iter().enumerate().take(leaders).flat_map(|(index, one)| {
            self.engines[index + 1..].iter().map(move |other| in_order([one, other]))
        })
    }
}

/// By name, so that a pairing is the same match however the field was listed.
fn in_order(mut engines: [&EngineSettings; 2]) -> [&EngineSettings; 2] {
    engines.sort_by_key(|engine| &engine.name);
    engines
}
