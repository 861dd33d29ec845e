//! The games of one match, gathered from its result files.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::entry::{self, Entry, LINE_START, MAX_LINE_BYTES};
use super::{Cause, ResultsError};
use crate::app::arena::played::Played;
use crate::app::arena::settings::{Settings, Shard};
use crate::app::arena::tally::Tally;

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
    pub shards: BTreeSet<Shard>,
    pub tally: Tally,
}

impl Archive {
    /// The settings that all games share, unless there is no game.
    pub fn settings(&self) -> Option<&Settings> {
        self.settings.as_ref()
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
            let at_line = |cause| ResultsError { path: path.into(), line: Some(number), cause };
            let line = next_line(&mut input).map_err(at_line)?;
            if line.is_empty() {
                break;
            }
            let is_terminated = line.ends_with(b"\n");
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
            whole_bytes += line.len() as u64;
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

/// A line with its line break, if it has one. Empty at the end of the file.
fn next_line(input: &mut impl BufRead) -> Result<Vec<u8>, Cause> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if length > MAX_LINE_BYTES { Err(Cause::TooLong) } else { Ok(line) }
}

fn is_cut_short(line: &str) -> bool {
    let begins_as_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
    begins_as_ours && !line.contains(";)")
}
