//! The file in which a solve keeps what it has proven.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::line::{self, Fault, MARK};
use crate::board::{Position, Side};
use crate::eval::DISC;
use crate::notation::board_string;
use crate::search::{Contradiction, Notebook};
use crate::util::clock::Instant;
use crate::util::lines::{Breaks, End, read_line};
use crate::util::threads::lock;

/// Longer text is read in pieces. A whole line has about 120 bytes.
const MAX_LINE_BYTES: usize = 1 << 16;
/// A file is taken for something else if none of this many first lines looks like one of ours.
const TELLING_LINES: u64 = 100;
/// A written line survives a kill at once, and a power cut once it is synced. A sync may take as
/// long as the work behind a line, so they are at least this far apart.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

/// Why a checkpoint cannot be used. It displays with the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct CheckpointError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a checkpoint of outflank")]
    Foreign,
    #[error("line {0}: written by a later release of outflank")]
    Unknown(u64),
    #[error("line {0}: its checksum is right, but no solve could have written it")]
    Impossible(u64),
    #[error("{}{}", .0.map(|line| format!("line {line}: ")).unwrap_or_default(), describe(.1))]
    Contradiction(Option<u64>, Contradiction),
}

fn describe(Contradiction { board, ranges }: &Contradiction) -> String {
    let board = board_string(&Position::from_board(*board, Side::Black));
    let [one, other] = ranges.map(|it| format!("from {} to {}", it.lower / DISC, it.upper / DISC));
    format!("bounds contradict each other: {board} X is proven to score {one}, and also {other}")
}

/// A file of proven bounds, which a solve starts from and appends to.
///
/// Its lines hold whatever the position that was solved, the evaluator and their order, so files
/// merge by concatenation. Any number of engines may use one checkpoint at once.
pub struct Checkpoint {
    path: PathBuf,
    pub(super) notebook: Notebook,
    appender: Arc<Mutex<Appender>>,
    damaged_lines: Vec<u64>,
}

struct Appender {
    file: File,
    /// The lines that could not be written yet, which are tried again with the next one.
    pending: String,
    /// Whether the file may end in part of a line.
    is_torn: bool,
    last_sync: Instant,
}

impl Appender {
    fn append(&mut self, line: &str) {
        let was_writable = self.pending.is_empty();
        self.pending += line;
        if let (Err(error), true) = (self.flush(SYNC_INTERVAL), was_writable) {
            log::warn!("cannot write the checkpoint, but will try again: {error}");
        }
    }

    fn flush(&mut self, sync_interval: Duration) -> io::Result<()> {
        if !self.pending.is_empty() {
            let text = if self.is_torn { "\n" } else { "" }.to_owned() + &self.pending;
            self.is_torn = true;
            self.file.write_all(text.as_bytes())?;
            (self.pending, self.is_torn) = (String::new(), false);
        }
        if self.last_sync.elapsed() >= sync_interval {
            self.file.sync_data()?;
            self.last_sync = Instant::now();
        }
        Ok(())
    }
}

impl Checkpoint {
    /// Reads a checkpoint, or begins one if the file does not exist.
    pub fn open(path: impl AsRef<Path>) -> Result<Checkpoint, CheckpointError> {
        let path = path.as_ref();
        Checkpoint::read(path).map_err(|cause| CheckpointError { path: path.to_owned(), cause })
    }

    fn read(path: &Path) -> Result<Checkpoint, Cause> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Cause::Foreign);
        }
        let file = File::options().append(true).create(true).open(path)?;
        let appender =
            Appender { file, pending: String::new(), is_torn: false, last_sync: Instant::now() };
        let appender = Arc::new(Mutex::new(appender));
        let keeper = Arc::clone(&appender);
        let notebook = Notebook::new(move |note| lock(&keeper).append(&line::write(note)));
        let mut checkpoint =
            Checkpoint { path: path.to_owned(), notebook, appender, damaged_lines: Vec::new() };
        checkpoint.take_in(BufReader::new(File::open(path)?))?;
        checkpoint.notebook.back_up().map_err(|found| Cause::Contradiction(None, found))?;
        Ok(checkpoint)
    }

    fn take_in(&mut self, mut input: impl BufRead) -> Result<(), Cause> {
        let (mut number, mut pieces, mut looks_like_ours) = (1, 0, false);
        loop {
            let mut bytes = Vec::new();
            let end = read_line(&mut input, &mut bytes, MAX_LINE_BYTES, Breaks::LineFeed)?;
            let text = String::from_utf8_lossy(&bytes);
            // A power cut leaves zeros, and an editor may add a byte order mark.
            let text =
                text.trim_matches(|it: char| it.is_whitespace() || "\0\u{feff}".contains(it));
            let is_over = end == End::OfInput;
            looks_like_ours |=
                line::looks_like_ours(text) || is_over && pieces == 0 && line::is_a_stub(text);
            self.take_line(number, text)?;
            pieces += 1;
            if !looks_like_ours
                && !self.damaged_lines.is_empty()
                && (is_over || pieces >= TELLING_LINES)
            {
                return Err(Cause::Foreign);
            }
            if is_over {
                lock(&self.appender).is_torn = !bytes.is_empty();
                return Ok(());
            }
            number += u64::from(end != End::Limit);
        }
    }

    /// A torn line runs into the first of the next file, so each mark begins a new record.
    fn take_line(&mut self, number: u64, mut text: &str) -> Result<(), Cause> {
        while !text.is_empty() {
            let next = text.match_indices(MARK).map(|it| it.0).find(|&index| index > 0);
            let record;
            (record, text) = text.split_at(next.unwrap_or(text.len()));
            match line::read(record) {
                Ok(note) => {
                    let read = self.notebook.read(note);
                    read.map_err(|found| Cause::Contradiction(Some(number), found))?;
                }
                Err(Fault::Damaged) if self.damaged_lines.last() == Some(&number) => {}
                Err(Fault::Damaged) => self.damaged_lines.push(number),
                Err(Fault::Unknown) => return Err(Cause::Unknown(number)),
                Err(Fault::Impossible) => return Err(Cause::Impossible(number)),
            }
        }
        Ok(())
    }

    /// The numbers of the lines, from 1, that were skipped for a wrong checksum. What they held is
    /// proven again where it is needed.
    pub fn damaged_lines(&self) -> &[u64] {
        &self.damaged_lines
    }

    /// Fails if a search has contradicted the file, so that its result does not hold.
    pub(super) fn check(&self) -> Result<(), CheckpointError> {
        let cause = self.notebook.contradiction().map(|found| Cause::Contradiction(None, found));
        cause.map_or(Ok(()), |cause| Err(CheckpointError { path: self.path.clone(), cause }))
    }

    /// Waits until every line is on the disk. It fails if one could not be written.
    pub fn sync(&self) -> Result<(), CheckpointError> {
        let synced = lock(&self.appender).flush(Duration::ZERO);
        synced.map_err(|error| CheckpointError { path: self.path.clone(), cause: error.into() })
    }
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Checkpoint").field("path", &self.path).finish_non_exhaustive()
    }
}
