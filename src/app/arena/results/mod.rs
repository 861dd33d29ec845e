//! Result files: appending to one, and reading any number back.

mod archive;
mod entry;

use std::fs::{File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::build::Build;
use super::played::Played;
use super::schedule::Schedule;
use crate::util::sole_writer::open_as_sole_writer;
pub(crate) use archive::Archive;
use archive::Tail;
use entry::Cause;
pub(crate) use entry::ResultsError;

/// The file that a running match appends to. No other match can write to it meanwhile.
pub(crate) struct ResultFile {
    path: PathBuf,
    file: File,
    /// Mended only with the next game, so that a refused `--resume` changes nothing.
    tail: Tail,
}

impl ResultFile {
    /// Begins a file. One that exists is emptied if `overwrite` is set, and refused otherwise.
    pub fn create(path: &Path, overwrite: bool) -> Result<ResultFile, ResultsError> {
        let create = || {
            // A link to a file that is yet to be made exists for `create_new`, but holds nothing.
            let must_be_new = !overwrite && (path.exists() || !path.is_symlink());
            let file = open_locked(path, File::options().create(true).create_new(must_be_new))?;
            if is_regular(&file) {
                file.set_len(0)?;
            }
            Ok(ResultFile { path: path.into(), file, tail: Tail::Whole })
        };
        create().map_err(|cause: Cause| cause.in_file(path))
    }

    /// Opens a file, and reads its games into `archive`. A file that does not exist is not made.
    pub fn resume(path: &Path, archive: &mut Archive) -> Result<Option<ResultFile>, ResultsError> {
        let file = match open_locked(path, File::options().read(true)) {
            Err(Cause::Io(error)) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(file) if !is_regular(&file) => Err(Cause::NotRegular),
            opened => opened,
        };
        let file = file.map_err(|cause| cause.in_file(path))?;
        let tail = archive.read_from(&file, path, |_, _| Ok::<(), ResultsError>(()))?;
        Ok(Some(ResultFile { path: path.into(), file, tail }))
    }

    /// Whether the file ends in part of a game, which will be played again.
    pub fn ends_torn(&self) -> bool {
        self.tail.has_lost_a_game()
    }

    /// Adds a game of the match with this index, with a single write, so that it is safe once this
    /// returns, even from `kill -9`.
    pub fn append(
        &mut self,
        schedule: &Schedule,
        index: usize,
        builds: &[Build; 2],
        played: &Played,
    ) -> Result<(), ResultsError> {
        let pairings = Some(schedule.matches.len() as u32).filter(|&count| count > 1);
        let line = entry::write(&schedule.matches[index], schedule.shard, pairings, builds, played);
        line.and_then(|line| self.append_text(&(line + "\n")))
            .map_err(|cause| cause.in_file(&self.path))
    }

    fn append_text(&mut self, text: &str) -> Result<(), Cause> {
        let mut text = text.to_owned();
        if let Tail::Damaged { good_bytes, lacks_break, .. } =
            std::mem::replace(&mut self.tail, Tail::Whole)
        {
            self.file.set_len(good_bytes)?;
            text.insert_str(0, if lacks_break { "\n" } else { "" });
        }
        // Not append mode, in which Windows cannot shorten a file.
        if is_regular(&self.file) {
            self.file.seek(SeekFrom::End(0))?;
        }
        Ok(self.file.write_all(text.as_bytes())?)
    }

    /// Waits until the games are on the disk.
    pub fn close(mut self) -> Result<(), ResultsError> {
        // A match that had no game left to play has not mended its file yet.
        self.append_text("").map_err(|cause| cause.in_file(&self.path))?;
        let synced = if is_regular(&self.file) { self.file.sync_all() } else { Ok(()) };
        synced.map_err(|error| Cause::Io(error).in_file(&self.path))
    }
}

fn open_locked(path: &Path, options: &mut OpenOptions) -> Result<File, Cause> {
    let file = open_as_sole_writer(path, options).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Cause::Exists,
        _ => Cause::Io(error),
    })?;
    file.ok_or(Cause::Locked)
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}
