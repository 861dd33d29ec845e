//! The games of one match, gathered from its result files.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::entry::{self, Entry, LINE_START};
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
    /// The last game lacks only its line break.
    Unterminated,
    /// A full disk or a power cut left part of a game after this many good bytes.
    Torn {
        whole_bytes: u64,
    },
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
        Ok(matches!(self.read_from(&file, path, visit)?, Tail::Torn { .. }))
    }

    pub(super) fn read_from<E: From<ResultsError>>(
        &mut self,
        file: &File,
        path: &Path,
        mut visit: impl FnMut(&Settings, &Played) -> Result<(), E>,
    ) -> Result<Tail, E> {
        let mut input = BufReader::new(file);
        let (mut whole_bytes, mut tail) = (0, Tail::Whole);
        for number in 1.. {
            let at_line = |cause: Cause| cause.at_line(path, number);
            let mut line = Vec::new();
            let end = read_line(&mut input, &mut line, MAX_LINE_BYTES - 1, Breaks::LineFeed);
            let is_terminated = match end.map_err(|error| at_line(error.into()))? {
                End::Break(_) => true,
                End::Limit => return Err(at_line(Cause::TooLong).into()),
                End::OfInput if line.is_empty() => break,
                End::OfInput => false,
            };
            match String::from_utf8_lossy(&line).trim() {
                "" => {}
                text if !is_terminated && is_cut_short(text) => {
                    return Ok(Tail::Torn { whole_bytes });
                }
                text => {
                    let entry = self.add(text).map_err(at_line)?;
                    visit(&entry.settings, &entry.played)?;
                }
            }
            whole_bytes += line.len() as u64 + u64::from(is_terminated);
            tail = if is_terminated { Tail::Whole } else { Tail::Unterminated };
        }
        Ok(tail)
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

fn is_cut_short(line: &str) -> bool {
    let begins_as_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
    begins_as_ours && !line.contains(";)")
}
