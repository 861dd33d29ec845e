//! One game out of a file and back into one, as GTP and the terminal game load and save it.

use std::fs;
use std::io::{self, ErrorKind};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::notation::{self, Format, Hints, LeftOut, ReadError, Record, Warning};
use crate::util::storage::{create_atomically, is_same_file, refuse_irregular, write_atomically};

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct FileError {
    path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("the file exists")]
    Exists,
    #[error("it exists, and holds something other than one game")]
    NotOneGame,
    #[error("it would lose {0}; save under another name")]
    WouldLose(String),
    #[error("another program has changed it since it was loaded; save under another name")]
    Changed,
    #[error("the name must end in .ggf, .pgn, .sgf or .txt")]
    Extension,
    #[error("its folder does not exist")]
    NoFolder,
    #[error("no game or position")]
    Empty,
    #[error("there is no game {0}")]
    NoSuchGame(NonZeroUsize),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What saving does about a file that is already there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Keep,
    /// Where nobody can be asked, saving may cost an earlier save, but no collection of games and
    /// no other text.
    ReplaceOneGame,
    Replace,
}

/// One record of a file.
pub(crate) struct Loaded {
    pub record: Record,
    pub has_more: bool,
    pub warnings: Vec<Warning>,
}

/// The game with this number in a file of any notation.
pub(crate) fn load(path: &Path, number: NonZeroUsize, hints: Hints) -> Result<Loaded, FileError> {
    let read = || {
        refuse_irregular(path)?;
        let mut records = notation::open(path)?.with_hints(hints);
        let missing = if number.get() == 1 { Cause::Empty } else { Cause::NoSuchGame(number) };
        let record = records.nth(number.get() - 1).ok_or(missing)??;
        let warnings = records.take_warnings();
        Ok(Loaded { record, has_more: records.next().is_some(), warnings })
    };
    read().map_err(|cause| FileError { path: path.to_owned(), cause })
}

/// The file that a game was loaded from.
pub(crate) struct Source {
    path: PathBuf,
    /// What the file held when it was loaded or last saved.
    record: Record,
}

impl Source {
    pub fn new(path: &Path, record: &Record) -> Source {
        Source { path: path.to_owned(), record: record.clone() }
    }
}

/// A game to save, beside the record that it began as.
pub(crate) struct Saving<'a> {
    pub record: &'a Record,
    pub loaded: &'a Record,
    pub source: Option<&'a mut Source>,
    pub hints: Hints,
}

impl Saving<'_> {
    /// Writes the game in the notation that the file's extension names, and returns a warning if
    /// something was left out. The file that it was loaded from is replaced only without a loss.
    pub fn to(self, path: &Path, existing: Existing) -> Result<Option<String>, FileError> {
        self.write(path, existing).map_err(|cause| FileError { path: path.to_owned(), cause })
    }

    /// Refuses to replace the file that the game came from if that would lose anything but what
    /// the user has changed, and warns of what that change costs.
    fn check_source(
        &self,
        source: &Source,
        (format, left_out): (Format, &LeftOut),
        old: &Loaded,
    ) -> Result<Option<String>, Cause> {
        let loss = if old.has_more {
            Some("its other games".to_owned())
        } else if old.record != source.record {
            return Err(Cause::Changed);
        } else if self.loaded.tree.is_some() && !left_out.is_empty() {
            Some(format!("its {left_out}"))
        } else {
            format.loss_in_rewriting(&fs::read(&source.path)?, std::slice::from_ref(&old.record))
        };
        loss.map_or(Ok(()), |loss| Err(Cause::WouldLose(loss)))?;
        let (old, new) = (&old.record, self.record);
        let drops_moves = new.tree.is_none() && !new.game.moves().starts_with(old.game.moves());
        let drops_result = old.metadata.result.is_some() && new.metadata.result.is_none();
        let dropped = match (drops_moves, drops_result) {
            (true, true) => "the moves that were taken back, and the result",
            (true, false) => "the moves that were taken back",
            (false, true) => "the result",
            (false, false) => return Ok(None),
        };
        Ok(Some(format!("left out, since the game has changed: {dropped}")))
    }

    fn write(mut self, path: &Path, existing: Existing) -> Result<Option<String>, Cause> {
        let Saving { record, hints, .. } = self;
        let format = Format::of_game_file(path).ok_or(Cause::Extension)?;
        refuse_irregular(path)?;
        let left_out = format.left_out(record);
        let mut warning = left_out.warning(format);
        let source = self.source.take().filter(|source| is_same_file(&source.path, path));
        if existing != Existing::Keep && path.exists() {
            let old = load(path, NonZeroUsize::MIN, hints).map_err(|error| error.cause);
            let is_one_game = matches!(old, Ok(Loaded { has_more: false, .. }) | Err(Cause::Empty));
            if existing == Existing::ReplaceOneGame && !is_one_game {
                return Err(Cause::NotOneGame);
            }
            match (&source, &old) {
                (None, _) | (_, Err(Cause::Empty)) => {}
                (Some(source), Ok(old)) => {
                    warning = self.check_source(source, (format, &left_out), old)?.or(warning);
                }
                (Some(_), Err(_)) => return Err(Cause::Changed),
            }
        }
        let text = record.unless_damaged(format.write(record) + "\n")?;
        let written = match existing {
            Existing::Keep => create_atomically(path, text.as_bytes()),
            Existing::ReplaceOneGame | Existing::Replace => write_atomically(path, text.as_bytes()),
        };
        if let (Ok(()), Some(source)) = (&written, source) {
            source.record = load(path, NonZeroUsize::MIN, hints).map_err(|it| it.cause)?.record;
        }
        written.map(|()| warning).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Cause::Exists,
            ErrorKind::NotFound => Cause::NoFolder,
            // The full message would name the temporary file.
            ErrorKind::PermissionDenied => io::Error::from(error.kind()).into(),
            _ => error.into(),
        })
    }
}
