//! Games into files and out of them.

use std::cmp::Reverse;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::notation::{self, Format, Hints, ReadError, Record, Warning};
use crate::util::storage::{create_atomically, refuse_irregular, write_atomically};

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct FileError {
    path: PathBuf,
    pub(super) cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("the file exists")]
    Exists,
    #[error("the name must end in .ggf, .pgn, .sgf or .txt")]
    Extension,
    #[error("its folder does not exist")]
    NoFolder,
    #[error("no game or position")]
    Empty,
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What saving does about a file that is already there.
#[derive(Clone, Copy)]
pub(super) enum Existing {
    Keep,
    Replace,
}

/// The first record of a file.
pub(super) struct Loaded {
    pub record: Record,
    pub has_more: bool,
    pub warnings: Vec<Warning>,
}

/// Writes the record in the notation that the file's extension names.
pub(super) fn save(path: &Path, record: &Record, existing: Existing) -> Result<(), FileError> {
    let write = || {
        let text = Format::of_game_file(path).ok_or(Cause::Extension)?.write(record) + "\n";
        let text = record.unless_damaged(text)?;
        refuse_irregular(path)?;
        let written = match existing {
            Existing::Keep => create_atomically(path, text.as_bytes()),
            Existing::Replace => write_atomically(path, text.as_bytes()),
        };
        written.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Cause::Exists,
            ErrorKind::NotFound => Cause::NoFolder,
            // The full message would name the temporary file.
            kind => io::Error::from(kind).into(),
        })
    };
    write().map_err(|cause| FileError { path: path.to_owned(), cause })
}

pub(super) fn load(path: &Path, hints: Hints) -> Result<Loaded, FileError> {
    let read = || {
        refuse_irregular(path)?;
        let mut records = notation::open(path)?.with_hints(hints);
        let record = records.next().ok_or(Cause::Empty)??;
        let warnings = records.take_warnings();
        Ok(Loaded { record, has_more: records.next().is_some(), warnings })
    };
    read().map_err(|cause| FileError { path: path.to_owned(), cause })
}

/// Saves a game in the current folder when there is no asking for a name, and returns the name.
pub(crate) fn rescue(record: &Record) -> Result<String, FileError> {
    let name = unused_name();
    save(Path::new(&name), record, Existing::Keep).map(|()| name)
}

/// The first of `outflank-1.ggf`, `outflank-2.ggf` and so on that the current folder lacks.
pub(super) fn unused_name() -> String {
    let mut names = (1_u64..).map(|number| format!("outflank-{number}.ggf"));
    names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default()
}

/// The files of the current folder that are named like games, newest first.
pub(super) fn game_files() -> Vec<String> {
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| Format::of_game_file(Path::new(name)).is_some())
        .collect();
    names.sort_by_cached_key(|name| {
        Reverse(fs::metadata(name).and_then(|metadata| metadata.modified()).ok())
    });
    names
}

/// The path for a typed name, in which no shell has replaced `~`.
pub(super) fn typed_path(name: &str) -> PathBuf {
    match (name.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}
