//! A file that one run appends whole records to, and that a later run can go on with.

use std::fs::{File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use super::sole_writer::open_as_sole_writer;

/// Why a log file cannot be opened or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LogError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file exists; go on with --resume, or replace it with --overwrite")]
    Exists,
    #[error("another run is writing to the file")]
    Locked,
    #[error("only a regular file can be resumed")]
    NotRegular,
}

/// No other run can write to the file while this lives.
pub(crate) struct LogFile {
    file: File,
    /// The length to cut the file to, and the text that completes its last record. It is mended
    /// only with the next record, so that a run that is refused changes nothing.
    repair: Option<(u64, &'static str)>,
}

impl LogFile {
    /// Begins a file. One that exists is emptied if `overwrite` is set, and refused otherwise.
    pub fn create(path: &Path, overwrite: bool) -> Result<LogFile, LogError> {
        // A link to a file that is yet to be made exists for `create_new`, but holds nothing.
        let must_be_new = !overwrite && (path.exists() || !path.is_symlink());
        let log = LogFile::open(path, File::options().create(true).create_new(must_be_new))?;
        if log.is_regular() {
            log.file.set_len(0)?;
        }
        Ok(log)
    }

    /// Opens a file to read it and then append to it. A file that does not exist is not made.
    pub fn resume(path: &Path) -> Result<Option<LogFile>, LogError> {
        match LogFile::open(path, File::options().read(true)) {
            Err(LogError::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Ok(log) if !log.is_regular() => Err(LogError::NotRegular),
            opened => opened.map(Some),
        }
    }

    fn open(path: &Path, options: &mut OpenOptions) -> Result<LogFile, LogError> {
        let file = open_as_sole_writer(path, options).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => LogError::Exists,
            _ => LogError::Io(error),
        })?;
        Ok(LogFile { file: file.ok_or(LogError::Locked)?, repair: None })
    }

    /// The file of a log that was resumed, to be read from its start.
    pub fn contents(&self) -> &File {
        &self.file
    }

    pub fn is_regular(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.is_file())
    }

    /// Has the next record go after the first `length` bytes and `ending`, in place of the rest.
    pub fn go_on_after(&mut self, length: u64, ending: &'static str) {
        self.repair = Some((length, ending));
    }

    /// Adds a record with a single write, so that it is safe once this returns, even from
    /// `kill -9`.
    pub fn append(&mut self, record: &str) -> io::Result<()> {
        let Some((length, ending)) = self.repair.take() else {
            return self.file.write_all(record.as_bytes());
        };
        // The file is not in append mode, in which Windows cannot shorten it.
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all([ending, record].concat().as_bytes())
    }

    /// Waits until the records are on the disk.
    pub fn close(mut self) -> io::Result<()> {
        // A run that had nothing left to do has not mended its file yet.
        self.append("")?;
        if self.is_regular() { self.file.sync_all() } else { Ok(()) }
    }
}
