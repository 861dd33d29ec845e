//! The games of one match, gathered from its result files.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::entry::{self, Entry, LINE_STARTS};
use super::error::{Cause, MAX_LINE_BYTES, ResultsError};
use crate::app::arena::played::Played;
use crate::app::arena::schedule::Schedule;
use crate::app::arena::settings::{Settings, Shard};
use crate::app::arena::tally::Tally;
use crate::util::lines::{Breaks, End, read_line};

/// How a file ends.
#[derive(Clone, Copy)]
pub(super) enum Tail {
    Whole,
    /// A full disk or a power cut has left something to mend before the next game: all after so
    /// many good bytes must go, and the last whole game may lack its line break.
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

/// Refuses games of different matches, and any game that comes twice.
#[derive(Default)]
pub(crate) struct Archive {
    settings: Option<Settings>,
    shards: BTreeSet<Shard>,
    pub tally: Tally,
}

impl Archive {
    /// The settings that all games share, unless there is no game.
    pub fn settings(&self) -> Option<&Settings> {
        self.settings.as_ref()
    }

    /// The tally to go on from. It fails unless all games so far, which came from `path`, belong to
    /// this schedule.
    pub fn resume(self, schedule: &Schedule, path: &Path) -> Result<Tally, ResultsError> {
        let Schedule { settings, shard, .. } = schedule;
        let Some(earlier) = self.settings else { return Ok(Tally::new(settings.sprt)) };
        let changes = match self.shards.iter().find(|&earlier| earlier != shard) {
            _ if earlier != *settings => earlier.changes_in(settings),
            Some(earlier) => format!("shard is {shard}, not {earlier}"),
            None => return Ok(self.tally),
        };
        Err(Cause::OtherSettings(changes).in_file(path))
    }

    /// Adds the games of a file, and shows each to `visit`. Returns whether the file ends in part
    /// of a game, which is left out.
    pub fn read<E: From<ResultsError>>(
        &mut self,
        path: &Path,
        visit: impl FnMut(&Settings, &Played) -> Result<(), E>,
    ) -> Result<bool, E> {
        let file = File::open(path).map_err(|error| Cause::Io(error).in_file(path))?;
        Ok(self.read_from(&file, path, visit)?.has_lost_a_game())
    }

    pub(super) fn read_from<E: From<ResultsError>>(
        &mut self,
        file: &File,
        path: &Path,
        mut visit: impl FnMut(&Settings, &Played) -> Result<(), E>,
    ) -> Result<Tail, E> {
        let mut input = BufReader::new(file);
        let (mut good_bytes, mut number) = (0, 0);
        loop {
            number += 1;
            let at_line = |cause: Cause| cause.at_line(path, number);
            let (line, end) = next_line(&mut input).map_err(at_line)?;
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}').trim();
            match end {
                Ending::Nothing if line.is_empty() => return Ok(Tail::Whole),
                Ending::Nothing | Ending::Zeros if is_cut_short(text) => {
                    let has_lost_a_game = !text.is_empty() || end == Ending::Zeros;
                    return Ok(Tail::Damaged { good_bytes, lacks_break: false, has_lost_a_game });
                }
                _ if text.is_empty() => {}
                _ => {
                    let entry = self.add(text).map_err(at_line)?;
                    visit(&entry.settings, &entry.played)?;
                }
            }
            good_bytes += line.len() as u64;
            if end != Ending::Break {
                return Ok(Tail::Damaged { good_bytes, lacks_break: true, has_lost_a_game: false });
            }
            good_bytes += 1;
        }
    }

    fn add(&mut self, line: &str) -> Result<Entry, Cause> {
        let entry = entry::read(line)?;
        let settings = self.settings.get_or_insert_with(|| {
            self.tally = Tally::new(entry.settings.sprt);
            entry.settings.clone()
        });
        if *settings != entry.settings {
            return Err(Cause::OtherMatch(settings.changes_in(&entry.settings)));
        }
        if self.tally.contains(entry.played.slot) {
            return Err(Cause::Repeated(entry.played.slot.number()));
        }
        self.shards.insert(entry.shard);
        self.tally.add(&entry.played);
        Ok(entry)
    }
}

/// What follows a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Break,
    Nothing,
    /// NUL bytes up to the end of the file, which a power cut leaves in place of its last blocks.
    Zeros,
}

fn next_line(input: &mut impl BufRead) -> Result<(Vec<u8>, Ending), Cause> {
    let mut line = Vec::new();
    let end = read_line(input, &mut line, MAX_LINE_BYTES - 1, Breaks::LineFeed)?;
    let written = line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    match end {
        End::Break(_) => Ok((line, Ending::Break)),
        End::OfInput if written == line.len() => Ok((line, Ending::Nothing)),
        End::Limit => Err(Cause::TooLong),
        End::OfInput => Ok((line[..written].to_vec(), Ending::Zeros)),
    }
}

fn is_cut_short(line: &str) -> bool {
    let begins_as_ours =
        LINE_STARTS.iter().any(|start| line.starts_with(start) || start.starts_with(line));
    begins_as_ours && !line.contains(";)")
}
