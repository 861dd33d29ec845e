//! The file of `--log`, which all engines and jobs share.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use crate::search::Stop;
use crate::util::threads::lock;

/// The length of a time such as `2026-01-31T12:00:00.000000Z`.
const TIME_BYTES: u64 = 27;

pub(crate) struct Log {
    path: PathBuf,
    /// Opened for the first line, so that a run that is refused leaves no empty log. The first
    /// error takes the place of the file.
    file: Mutex<Option<io::Result<File>>>,
    /// Raised by a failed write.
    stop: Stop,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct LogError {
    path: PathBuf,
    cause: String,
}

impl Log {
    /// Begins a log, or adds to one. Any other file that holds something is refused.
    pub fn open(path: &Path, stop: &Stop) -> Result<Log, LogError> {
        let check = || {
            let mut start = Vec::new();
            if path.is_file() {
                File::open(path)?.take(TIME_BYTES).read_to_end(&mut start)?;
            }
            if !start.is_empty()
                && humantime::parse_rfc3339(&String::from_utf8_lossy(&start)).is_err()
            {
                return Err(io::Error::other("it exists, and is not a log"));
            }
            Ok(())
        };
        let log =
            Log { path: path.into(), file: Mutex::new(check().err().map(Err)), stop: stop.clone() };
        log.check().map(|()| log)
    }

    /// Appends a whole line, after the time.
    pub(super) fn write(&self, entry: &str) {
        let mut file = lock(&self.file);
        let state =
            file.get_or_insert_with(|| File::options().append(true).create(true).open(&self.path));
        let line = format!("{} {entry}\n", humantime::format_rfc3339_micros(SystemTime::now()));
        if let Ok(file) = &mut *state
            && let Err(error) = file.write_all(line.as_bytes())
        {
            *state = Err(error);
        }
        if state.is_err() {
            self.stop.raise();
        }
    }

    /// Fails if any write has failed.
    pub fn check(&self) -> Result<(), LogError> {
        let error =
            |cause: &io::Error| LogError { path: self.path.clone(), cause: cause.to_string() };
        lock(&self.file).iter().try_for_each(|file| file.as_ref().map(drop).map_err(error))
    }
}
