//! What can be wrong with a result file.

use std::io;
use std::path::{Path, PathBuf};

use crate::notation::ParseError;
use crate::util::edited::quotation;

/// With the line break. A real line is about 1.5 kB.
pub(super) const MAX_LINE_BYTES: usize = 8 << 20;

/// Displays as `FILE: line N: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}{cause}", path.display(), line.map_or(String::new(), |line| format!("line {line}: ")))]
pub(crate) struct ResultsError {
    path: PathBuf,
    line: Option<u64>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file exists; go on with --resume, or replace it with --overwrite")]
    Exists,
    #[error("another match is writing to the file")]
    Locked,
    #[error("only a regular file can be resumed")]
    NotRegular,
    #[error(transparent)]
    Ggf(#[from] ParseError),
    #[error("not a game written by `outflank match`")]
    Foreign,
    #[error("not a game written by `outflank match`: longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    TooLong,
    #[error("result format version {} is unknown to this release", quotation(.0))]
    Version(String),
    #[error("damaged match tag: {}", quotation(&.0.to_string()))]
    Tag(#[from] serde_json::Error),
    #[error("damaged match tag: the games, the shard or the hypotheses are out of range")]
    ImpossibleSettings,
    #[error("game {0} is not in the schedule")]
    NotScheduled(u32),
    #[error("the recorded ending does not fit the moves")]
    WrongEnding,
    #[error("game {0} has been counted already")]
    Repeated(u32),
    #[error("a game of another match: {}; `outflank tournament --report` pools matches", quotation(.0))]
    OtherMatch(String),
    #[error("cannot resume with different settings: {}", quotation(.0))]
    OtherSettings(String),
    #[error("{0}")]
    Rebuilt(String),
}

impl Cause {
    pub fn in_file(self, path: &Path) -> ResultsError {
        ResultsError { path: path.into(), line: None, cause: self }
    }

    pub fn at_line(self, path: &Path, number: u64) -> ResultsError {
        ResultsError { line: Some(number), ..self.in_file(path) }
    }
}
