//! Result files: appending to one, and reading any number back.

mod archive;
mod entry;

use std::path::{Path, PathBuf};

use super::build::Build;
use super::played::Played;
use super::schedule::Schedule;
use crate::util::log_file::LogFile;
pub(crate) use archive::Archive;
use archive::Tail;
use entry::Cause;
pub(crate) use entry::ResultsError;

/// The file that a running match appends to. No other match can write to it meanwhile.
pub(crate) struct ResultFile {
    path: PathBuf,
    log: LogFile,
    ends_torn: bool,
}

impl ResultFile {
    /// Begins a file. One that exists is emptied if `overwrite` is set, and refused otherwise.
    pub fn create(path: &Path, overwrite: bool) -> Result<ResultFile, ResultsError> {
        let log = LogFile::create(path, overwrite).map_err(|it| Cause::Log(it).in_file(path))?;
        Ok(ResultFile { path: path.into(), log, ends_torn: false })
    }

    /// Opens a file, and reads its games into `archive`. A file that does not exist is not made.
    pub fn resume(path: &Path, archive: &mut Archive) -> Result<Option<ResultFile>, ResultsError> {
        let log = LogFile::resume(path).map_err(|cause| Cause::Log(cause).in_file(path))?;
        let Some(mut log) = log else { return Ok(None) };
        let tail = archive.read_from(log.contents(), path, |_, _| Ok::<(), ResultsError>(()))?;
        if let Tail::Damaged { good_bytes, lacks_break, .. } = tail {
            log.go_on_after(good_bytes, if lacks_break { "\n" } else { "" });
        }
        Ok(Some(ResultFile { path: path.into(), log, ends_torn: tail.has_lost_a_game() }))
    }

    /// Whether the file ends in part of a game, which will be played again.
    pub fn ends_torn(&self) -> bool {
        self.ends_torn
    }

    /// Adds a game of the match with this index.
    pub fn append(
        &mut self,
        schedule: &Schedule,
        index: usize,
        builds: &[Build; 2],
        played: &Played,
    ) -> Result<(), ResultsError> {
        let pairings = Some(schedule.matches.len() as u32).filter(|&count| count > 1);
        let line = entry::write(&schedule.matches[index], schedule.shard, pairings, builds, played);
        line.and_then(|line| Ok(self.log.append(&(line + "\n"))?))
            .map_err(|cause| cause.in_file(&self.path))
    }

    /// Waits until the games are on the disk.
    pub fn close(self) -> Result<(), ResultsError> {
        self.log.close().map_err(|error| Cause::Io(error).in_file(&self.path))
    }
}
