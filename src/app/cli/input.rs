//! The FILE arguments of a subcommand: files, standard input, and games typed in their place.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::complain;
use crate::board::Side;
use crate::notation::{self, Encoding, Hints, ReadError, Reader, Record, Warning, typed};

/// The argument that stands for standard input.
const STDIN_ARGUMENT: &str = "-";
/// The name of standard input in messages.
const STDIN_NAME: &str = "stdin";

// The side to move and the encoding, for input that does not state them.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct HintArguments {
    /// The side to move on boards that state none; a number after such a board is then its score
    #[arg(long, value_name = "black|white", help_heading = "Input")]
    side: Option<Side>,

    /// The encoding of input that is not UTF-8, such as shift_jis or windows-1251
    #[arg(long, value_name = "LABEL", help_heading = "Input")]
    encoding: Option<Encoding>,
}

impl From<HintArguments> for Hints {
    fn from(HintArguments { side, encoding }: HintArguments) -> Hints {
        Hints { side, encoding }
    }
}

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
#[error("{file}: {fault}")]
pub(super) struct InputError {
    pub file: Arc<str>,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("No such file, nor a game or position: {0}")]
    Typed(ReadError),
}

/// The records of the FILE arguments, in order; none, or `-`, is standard input. Each file is
/// opened when its turn comes, and one that cannot be read is a single failed entry. Warnings go to
/// stderr.
pub(super) fn entries(
    files: &[PathBuf],
    hints: HintArguments,
) -> impl Iterator<Item = Entry> + Send + use<> {
    let files = if files.is_empty() { vec![STDIN_ARGUMENT.into()] } else { rejoined(files) };
    let records = files.into_iter().flat_map(move |path| {
        let (file, records) = open(&path, hints.into());
        records.map(move |record| (Arc::clone(&file), record))
    });
    records.zip(1..).map(|((file, record), number)| {
        let record = record.map_err(|fault| InputError { file: Arc::clone(&file), fault });
        Entry { number, file, record }
    })
}

/// Fails if an argument names no file, and is no record either.
pub(super) fn refuse_missing(files: &[PathBuf], hints: HintArguments) -> anyhow::Result<()> {
    for path in rejoined(files) {
        let is_missing =
            text_of(&path).is_some_and(|text| typed::read(text, hints.into()).is_none());
        anyhow::ensure!(!is_missing, "{}: no such file", path.display());
    }
    Ok(())
}

/// Whether reading may have to wait for whoever writes the input, as with a pipe or a terminal.
pub(super) fn may_wait(files: &[PathBuf]) -> bool {
    files.is_empty()
        || files.iter().any(|path| path.as_os_str() == STDIN_ARGUMENT || !path.is_file())
}

/// Puts a blank before a board that begins with an empty square, which would pass for an option.
pub(super) fn guard_board(argument: OsString) -> OsString {
    let is_board = |text: &&str| text.starts_with('-') && typed::begins_like_a_board(text);
    let board = text_of(Path::new(&argument)).filter(is_board);
    board.map(|board| format!(" {board}").into()).unwrap_or(argument)
}

/// The records that an argument spells, unless it names a file or seems meant to. The reader's
/// warnings go to stderr.
pub(super) fn typed_records(path: &Path, hints: Hints) -> Option<Result<Vec<Record>, Fault>> {
    let text = text_of(path)?;
    let (records, warnings) = typed::read(text, hints)?;
    warnings.iter().for_each(|warning| warn(text, warning));
    Some(records.map_err(Fault::Typed))
}

/// The argument as text, if there is no such file.
fn text_of(path: &Path) -> Option<&str> {
    let is_absent =
        |error: io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename);
    let text = path.to_str().filter(|&text| text != STDIN_ARGUMENT);
    text.filter(|_| path.symlink_metadata().is_err_and(is_absent))
}

/// The arguments, with each game or board that was typed without quotes as one again.
fn rejoined(files: &[PathBuf]) -> Vec<PathBuf> {
    let is_typed =
        |path: &Path| text_of(path).and_then(|it| typed::read(it, Hints::default())).is_some();
    let mut joined = Vec::<PathBuf>::new();
    for path in files {
        let sequel = text_of(path).filter(|word| typed::is_sequel(word));
        match (joined.last_mut(), sequel) {
            (Some(last), Some(word)) if is_typed(last) => {
                last.as_mut_os_string().push(format!(" {word}"));
            }
            _ => joined.push(path.clone()),
        }
    }
    joined
}

type Records = Box<dyn Iterator<Item = Result<Record, Fault>> + Send>;

fn open(path: &Path, hints: Hints) -> (Arc<str>, Records) {
    if path.as_os_str() == STDIN_ARGUMENT {
        let reader = Reader::new(BufReader::new(io::stdin())).with_hints(hints);
        return (STDIN_NAME.into(), with_warnings(STDIN_NAME.into(), reader));
    }
    let name: Arc<str> = path.display().to_string().into();
    let records: Records = match typed_records(path, hints) {
        Some(Ok(records)) => Box::new(records.into_iter().map(Ok)),
        Some(Err(fault)) => Box::new(iter::once(Err(fault))),
        None => match notation::open(path) {
            Ok(reader) => with_warnings(Arc::clone(&name), reader.with_hints(hints)),
            Err(error) => Box::new(iter::once(Err(Fault::Read(error.into())))),
        },
    };
    (name, records)
}

fn with_warnings(name: Arc<str>, mut reader: Reader<impl BufRead + Send + 'static>) -> Records {
    Box::new(iter::from_fn(move || {
        let record = reader.next();
        reader.take_warnings().iter().for_each(|warning| warn(&name, warning));
        Some(record?.map_err(Fault::Read))
    }))
}

pub(super) fn warn(file: &str, warning: &Warning) {
    complain(&format!("warning: {file}: {warning}"));
}
