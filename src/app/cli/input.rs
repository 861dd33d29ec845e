//! Opening the files that a subcommand reads.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::notation::{self, ReadError, Reader, Record};

/// The argument that stands for standard input.
const STDIN_ARGUMENT: &str = "-";
/// The name of standard input in messages.
const STDIN_NAME: &str = "stdin";

/// A record of the input, or the failure to read one.
#[derive(Debug)]
pub(super) struct Entry {
    /// Counts from 1 through all files, bad records included.
    pub number: u64,
    pub file: Arc<str>,
    pub record: Result<Record, InputError>,
}

/// Displays as `FILE: line N: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {error}")]
pub(super) struct InputError {
    pub file: Arc<str>,
    pub error: ReadError,
}

/// The records of the FILE arguments, in order; none, or `-`, is standard input. Each file is opened
/// when its turn comes, and one that cannot be read is a single failed entry.
pub(super) fn entries(files: &[PathBuf]) -> impl Iterator<Item = Entry> + Send + use<> {
    let files = if files.is_empty() { vec![STDIN_ARGUMENT.into()] } else { files.to_vec() };
    let records = files.into_iter().flat_map(|path| {
        let (file, records) = open(&path);
        records.map(move |record| (Arc::clone(&file), record))
    });
    records.zip(1..).map(|((file, record), number)| {
        let record = record.map_err(|error| InputError { file: Arc::clone(&file), error });
        Entry { number, file, record }
    })
}

/// Whether reading may have to wait for whoever writes the input, as with a pipe or a terminal.
pub(super) fn may_wait(files: &[PathBuf]) -> bool {
    files.is_empty()
        || files.iter().any(|path| path.as_os_str() == STDIN_ARGUMENT || !path.is_file())
}

type Records = Box<dyn Iterator<Item = Result<Record, ReadError>> + Send>;

fn open(path: &Path) -> (Arc<str>, Records) {
    if path.as_os_str() == STDIN_ARGUMENT {
        return (STDIN_NAME.into(), Box::new(Reader::new(BufReader::new(io::stdin()))));
    }
    let records: Records = match notation::open(path) {
        Ok(reader) => Box::new(reader),
        Err(error) => Box::new(std::iter::once(Err(error.into()))),
    };
    (path.display().to_string().into(), records)
}
