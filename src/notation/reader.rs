//! The one reader of every notation.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::{Path, PathBuf};

use super::error::{Cause, ReadError};
use super::lines::{Encoding, Lines, read_up_to};
use super::record::Record;
use super::text::TextReader;
use super::wthor::{self, Names, WthorReader};

/// How zip, gzip, bzip2 and xz files begin. Game collections are published in these.
const ARCHIVES: [&[u8]; 4] = [b"PK\x03\x04", b"\x1f\x8b", b"BZh", b"\xfd7zX"];

/// The records of a file or a stream, in whichever notations it holds.
///
/// A bad record is an `Err` item, and the records after it still follow. Memory does not grow with
/// the input, and a record is returned as soon as its end is known, so a pipe can be held open.
///
/// ```
/// use outflank::notation::{Place, Reader};
///
/// let mut records = Reader::new("f5f5\n(;GM[2];B[f5];W[d6])\n".as_bytes());
/// assert_eq!(records.next().unwrap().unwrap_err().place(), Some(Place::Line(1)));
/// assert_eq!(records.next().unwrap()?.game.moves().len(), 2);
/// assert!(records.next().is_none());
/// # Ok::<(), outflank::notation::ReadError>(())
/// ```
pub struct Reader<R> {
    state: State<R>,
}

enum State<R> {
    Unread { input: R, path: Option<PathBuf> },
    Text(TextReader<Rewound<R>>),
    Wthor(WthorReader<Rewound<R>>),
    Ended,
}

/// The input with the bytes put back that were taken to tell its kind.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

/// Opens a file of records. Unlike [`Reader::new`], this finds the name files beside WTHOR games.
pub fn open(path: impl AsRef<Path>) -> io::Result<Reader<BufReader<File>>> {
    let input = BufReader::new(File::open(&path)?);
    Ok(Reader { state: State::Unread { input, path: Some(path.as_ref().to_owned()) } })
}

impl<R: BufRead> Reader<R> {
    /// Reads nothing until the first record is asked for.
    pub fn new(input: R) -> Reader<R> {
        Reader { state: State::Unread { input, path: None } }
    }

    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        match &mut self.state {
            State::Text(reader) => reader.read(),
            State::Wthor(reader) => reader.read(),
            State::Ended => Ok(None),
            State::Unread { .. } => {
                if let State::Unread { input, path } =
                    std::mem::replace(&mut self.state, State::Ended)
                {
                    self.state = begin(input, path.as_deref())?;
                }
                self.read()
            }
        }
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reader").finish_non_exhaustive()
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// Tells the kind of input from its first bytes. It asks for more than two only if those two begin
/// no record in UTF-8, so it never keeps an answer waiting on a pipe.
fn begin<R: BufRead>(mut input: R, path: Option<&Path>) -> Result<State<R>, ReadError> {
    let mut start = Vec::new();
    match *read_up_to(&mut input, 2, &mut start)? {
        [] => return Ok(State::Ended),
        [first, second] if wthor::may_begin_with(first) || second == 0 => {
            let is_undated = first == 0 && second == 0;
            read_up_to(&mut input, if is_undated { wthor::HEADER_LENGTH } else { 4 }, &mut start)?;
        }
        [first, second] if ARCHIVES.iter().any(|mark| mark.starts_with(&[first, second])) => {
            read_up_to(&mut input, 4, &mut start)?;
        }
        _ => {}
    }
    if ARCHIVES.iter().any(|mark| start.starts_with(mark)) {
        return Err(Cause::Compressed.in_file());
    }
    let is_wthor = wthor::is_header(&start);
    // A byte order mark can stay: it is folded to a blank like any other invisible character.
    let encoding = match *start {
        [0xff, 0xfe] | [1..=0x7f, 0, 1..=0x7f, 0] => Encoding::Utf16LittleEndian,
        [0xfe, 0xff] | [0, 1..=0x7f, 0, 1..=0x7f] => Encoding::Utf16BigEndian,
        _ => Encoding::Utf8,
    };
    let input = Cursor::new(start).chain(input);
    Ok(if is_wthor {
        State::Wthor(WthorReader::new(input, path.map(Names::beside).unwrap_or_default()))
    } else {
        State::Text(TextReader::new(Lines::new(input, encoding)))
    })
}
