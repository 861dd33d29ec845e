//! The games of one match or of many, gathered from result files.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::mem;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use super::entry::{self, Entry};
use super::error::{Cause, ResultsError};
use super::lines::{GameLines, Tail};
use crate::app::arena::build::rebuilt;
use crate::app::arena::played::Played;
use crate::app::arena::settings::{Contestant, Settings, Shard};
use crate::app::arena::tally::Match;
use crate::util::parallel;

/// More threads than these would only wait for their games to be counted.
const PARSERS: usize = 2;

/// Refuses any game that comes twice, and unless it is a pool, games of different matches.
#[derive(Default)]
pub(crate) struct Archive {
    pub matches: Vec<Match>,
    /// Where the matches with these two names and this seed are.
    places: HashMap<(String, String, u64), Vec<usize>>,
    shards: BTreeSet<Shard>,
    /// The most pairings that a tournament with this seed and so many games each has announced.
    pairings: HashMap<(u64, u32), u32>,
    is_pool: bool,
    /// Whether the games of one match may come from several builds of an engine.
    pub mixes_builds: bool,
}

impl Archive {
    pub fn pool() -> Archive {
        Archive { is_pool: true, ..Archive::default() }
    }

    /// The seed of the first game, unless there is none.
    pub fn seed(&self) -> Option<u64> {
        self.matches.first().map(|it| it.settings.seed)
    }

    /// How many games there would be if nothing were missing, not even a whole pairing.
    pub fn scheduled(&self) -> u64 {
        let (mut unbegun, mut games) = (self.pairings.clone(), 0);
        for Match { settings, tally, .. } in &self.matches {
            games += u64::from(if tally.is_decided() { tally.games() } else { settings.games });
            unbegun
                .entry((settings.seed, settings.games))
                .and_modify(|it| *it = it.saturating_sub(1));
        }
        let games_of = |((_, each), count): ((u64, u32), u32)| u64::from(each) * u64::from(count);
        unbegun.into_iter().map(games_of).fold(games, u64::saturating_add)
    }

    /// The matches to go on from, which came from `path`. It fails unless all games are of this
    /// shard and each match has the settings that `expected` gives it now, or says why it gives
    /// none.
    pub fn resume(
        self,
        path: &Path,
        shard: Shard,
        expected: impl Fn(&Settings) -> Result<Settings, String>,
    ) -> Result<Vec<Match>, ResultsError> {
        let refusal = |changes| Cause::OtherSettings(changes).in_file(path);
        for Match { settings: earlier, .. } in &self.matches {
            let settings = expected(earlier).map_err(refusal)?;
            if *earlier != settings {
                let changes = earlier.changes_in(&settings);
                let pairing = format!("in {} v {}, ", earlier.first.name, earlier.second.name);
                return Err(refusal(if self.is_pool { pairing + &changes } else { changes }));
            }
        }
        match self.shards.iter().find(|&&earlier| earlier != shard) {
            Some(earlier) => Err(refusal(format!("shard is {shard}, not {earlier}"))),
            None => Ok(self.matches),
        }
    }

    /// Adds the games of a file, and shows each to `visit`. Returns whether the file ends in part
    /// of a game, which is left out.
    pub fn read<E: From<ResultsError> + Send>(
        &mut self,
        path: &Path,
        visit: impl FnMut(&Settings, &Played) -> Result<(), E> + Send,
    ) -> Result<bool, E> {
        let file = File::open(path).map_err(|error| Cause::Io(error).in_file(path))?;
        Ok(self.read_from(&file, path, visit)?.has_lost_a_game())
    }

    pub(super) fn read_from<E: From<ResultsError> + Send>(
        &mut self,
        file: &File,
        path: &Path,
        mut visit: impl FnMut(&Settings, &Played) -> Result<(), E> + Send,
    ) -> Result<Tail, E> {
        let mut lines = GameLines::new(BufReader::new(file));
        // Parsing is most of the work, and needs no order.
        let parse = |(): &mut (), (number, line): &mut (u64, Result<String, Cause>)| {
            (*number, mem::replace(line, Ok(String::new())).and_then(|line| entry::read(&line)))
        };
        let count = |(number, entry): (u64, Result<Entry, Cause>)| {
            let counted = entry.and_then(|entry| self.add(entry));
            let counted = counted.map_err(|cause| cause.at_line(path, number).into());
            counted
                .and_then(|entry| visit(&entry.settings, &entry.played))
                .map_or_else(Break, Continue)
        };
        let error = parallel::stream(&mut lines, &mut [(); PARSERS], parse, count);
        let error = error.map_err(|error| Cause::Io(error).in_file(path))?;
        error.map_or(Ok(lines.tail.unwrap_or(Tail::Whole)), Err)
    }

    fn add(&mut self, entry: Entry) -> Result<Entry, Cause> {
        let place = self.place_of(&entry.settings)?;
        let Match { settings, tally, builds } = &mut self.matches[place];
        if tally.contains(entry.played.slot) {
            return Err(Cause::Repeated(entry.played.slot.number()));
        }
        for contestant in Contestant::BOTH {
            let merged = builds[contestant.index()].merge(&entry.builds[contestant.index()]);
            if let (Err(file), false) = (merged, self.mixes_builds) {
                return Err(Cause::Rebuilt(rebuilt(&settings.engine(contestant).name, &file)));
            }
        }
        tally.add(&entry.played);
        self.shards.insert(entry.shard);
        if let Some(count) = entry.pairings {
            let most =
                self.pairings.entry((entry.settings.seed, entry.settings.games)).or_default();
            *most = count.max(*most);
        }
        Ok(entry)
    }

    /// The place of the match with these settings, which is added if it is new.
    fn place_of(&mut self, settings: &Settings) -> Result<usize, Cause> {
        let Settings { first, second, seed, .. } = settings;
        let places =
            self.places.entry((first.name.clone(), second.name.clone(), *seed)).or_default();
        if let Some(&place) =
            places.iter().find(|&&place| self.matches[place].settings == *settings)
        {
            return Ok(place);
        }
        if let Some(only) = self.matches.first().filter(|_| !self.is_pool) {
            return Err(Cause::OtherMatch(only.settings.changes_in(settings)));
        }
        places.push(self.matches.len());
        self.matches.push(Match::new(settings.clone()));
        Ok(self.matches.len() - 1)
    }
}
