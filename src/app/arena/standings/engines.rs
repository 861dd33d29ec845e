//! Who the engines of some matches are. A name is an engine.

use std::collections::BTreeMap;

use crate::app::arena::field::MAX_ENGINES;
use crate::app::arena::settings::{EngineSettings, Settings};
use crate::app::arena::tally::Match;

/// An engine whose rating is given, by its name or its command.
#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    pub engine: String,
    pub elo: f64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StandingsError {
    #[error("more than the limit of {MAX_ENGINES} engines")]
    TooMany,
    #[error("a match of {0} against an engine of the same name cannot be pooled")]
    SameName(String),
    #[error("--anchor: no engine is named {0}; the names are: {1}")]
    UnknownAnchor(String, String),
    #[error("--anchor: {0} is given twice")]
    RepeatedAnchor(String),
}

/// The engines in the order of their names, each with every set of settings that goes by that name.
pub(super) struct Engines<'a>(pub Vec<Vec<&'a EngineSettings>>);

impl<'a> Engines<'a> {
    pub fn of(matches: &'a [Match]) -> Result<Engines<'a>, StandingsError> {
        let mut by_name = BTreeMap::<&str, Vec<_>>::new();
        for Match { settings, .. } in matches {
            if settings.first.name == settings.second.name {
                return Err(StandingsError::SameName(settings.first.name.clone()));
            }
            for engine in [&settings.first, &settings.second] {
                let variants = by_name.entry(&engine.name).or_default();
                variants.extend((!variants.contains(&engine)).then_some(engine));
            }
        }
        let engines = Engines(by_name.into_values().collect());
        if engines.0.len() > MAX_ENGINES { Err(StandingsError::TooMany) } else { Ok(engines) }
    }

    pub fn name(&self, number: usize) -> &'a str {
        &self.0[number][0].name
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.0.binary_search_by_key(&name, |variants| &variants[0].name).ok()
    }

    /// The numbers of the first and the second engine of one of the matches.
    pub fn numbers_in(&self, settings: &Settings) -> [usize; 2] {
        [&settings.first, &settings.second].map(|it| self.number(&it.name).expect("all are listed"))
    }

    pub fn list(&self, numbers: impl IntoIterator<Item = usize>) -> String {
        numbers.into_iter().map(|number| self.name(number)).collect::<Vec<_>>().join(", ")
    }

    /// The fixed rating of each engine, if it has one.
    pub fn anchored(&self, anchors: &[Anchor]) -> Result<Vec<Option<f64>>, StandingsError> {
        let mut fixed = vec![None; self.0.len()];
        for Anchor { engine, elo } in anchors {
            let by_command =
                || self.0.iter().position(|it| it.iter().any(|it| it.command == *engine));
            let unknown =
                || StandingsError::UnknownAnchor(engine.clone(), self.list(0..self.0.len()));
            let number = self.number(engine).or_else(by_command).ok_or_else(unknown)?;
            if fixed[number].replace(*elo).is_some() {
                return Err(StandingsError::RepeatedAnchor(engine.clone()));
            }
        }
        Ok(fixed)
    }
}
