//! Reading result files: their lines up to any damage at the end, and the matches that they hold.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::mem;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use super::entry::{self, Cause, Entry, LINE_STARTS, MAX_LINE_BYTES, ResultsError};
use crate::app::arena::build::rebuilt;
use crate::app::arena::played::Played;
use crate::app::arena::settings::{Contestant, Settings, Shard};
use crate::app::arena::tally::Match;
use crate::util::lines::{Breaks, End, read_line};
use crate::util::parallel;

/// One thread counts the games, and it cannot keep up with more parsers than this.
const PARSERS: usize = 2;

/// The matches of some result files. It refuses a game that comes twice. Unless it is a pool, it
/// also refuses games of different matches.
#[derive(Default)]
pub(crate) struct Archive {
    pub matches: Vec<Match>,
    /// The indices in `matches`, by the names of the two engines and the seed.
    places: HashMap<(String, String, u64), Vec<usize>>,
    shards: BTreeSet<Shard>,
    /// The number of pairings of each tournament, by its seed and its number of games a pairing.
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

    /// The matches to resume, which were read from `path`. All their games must be of this shard,
    /// and each match must have the settings that `expected` now gives for it. An error of
    /// `expected` says why the match has no place in this run.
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

/// How a file ends.
#[derive(Clone, Copy)]
pub(super) enum Tail {
    Whole,
    /// A full disk or a power cut has damaged the end. Before the next game is appended, the file
    /// must be cut to `good_bytes`, and its last whole game may need a line break.
    Damaged {
        good_bytes: u64,
        lacks_break: bool,
        has_lost_a_game: bool,
    },
}

impl Tail {
    pub fn has_lost_a_game(self) -> bool {
        matches!(self, Tail::Damaged { has_lost_a_game: true, .. })
    }
}

/// Yields each line that is not blank with its number, and nothing after a fault.
pub(super) struct GameLines<R> {
    input: R,
    number: u64,
    good_bytes: u64,
    /// Known once the last line has been taken.
    pub tail: Option<Tail>,
}

impl<R: BufRead> GameLines<R> {
    pub fn new(input: R) -> GameLines<R> {
        GameLines { input, number: 0, good_bytes: 0, tail: None }
    }

    /// The text of the next line, which is empty if that holds no game.
    fn advance(&mut self) -> Result<String, Cause> {
        let (line, end) =
            next_line(&mut self.input).inspect_err(|_| self.tail = Some(Tail::Whole))?;
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}').trim();
        let (good_bytes, length) = (self.good_bytes, line.len() as u64);
        match end {
            LineEnd::Break => self.good_bytes += length + 1,
            LineEnd::Nothing if line.is_empty() => self.tail = Some(Tail::Whole),
            _ if is_cut_short(text) => {
                let has_lost_a_game = !text.is_empty() || end == LineEnd::Zeros;
                self.tail = Some(Tail::Damaged { good_bytes, lacks_break: false, has_lost_a_game });
                return Ok(String::new());
            }
            _ => {
                let good_bytes = good_bytes + length;
                self.tail =
                    Some(Tail::Damaged { good_bytes, lacks_break: true, has_lost_a_game: false });
            }
        }
        Ok(text.to_owned())
    }
}

impl<R: BufRead> Iterator for GameLines<R> {
    type Item = (u64, Result<String, Cause>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.tail.is_none() {
            self.number += 1;
            let line = self.advance();
            if !line.as_ref().is_ok_and(String::is_empty) {
                return Some((self.number, line));
            }
        }
        None
    }
}

/// What follows a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineEnd {
    Break,
    Nothing,
    /// NUL bytes up to the end of the file, which a power cut leaves in place of its last blocks.
    Zeros,
}

fn next_line(input: &mut impl BufRead) -> Result<(Vec<u8>, LineEnd), Cause> {
    let mut line = Vec::new();
    let end = read_line(input, &mut line, MAX_LINE_BYTES - 1, Breaks::LineFeed)?;
    let written = line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    match end {
        End::Break(_) => Ok((line, LineEnd::Break)),
        End::OfInput if written == line.len() => Ok((line, LineEnd::Nothing)),
        End::Limit => Err(Cause::TooLong),
        End::OfInput => Ok((line[..written].to_vec(), LineEnd::Zeros)),
    }
}

fn is_cut_short(line: &str) -> bool {
    let begins_as_ours =
        LINE_STARTS.iter().any(|start| line.starts_with(start) || start.starts_with(line));
    begins_as_ours && !line.contains(";)")
}
