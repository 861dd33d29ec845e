//! The one reader of every notation.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::{Path, PathBuf};

use super::encoding::Encoding;
use super::error::{Cause, ReadError, Warning, Warnings};
use super::foreign;
use super::lines::{Lines, read_up_to};
use super::record::{Record, Step};
use super::selfplay::{self, GamesReader};
use super::text::TextReader;
use super::wthor::{self, Names, WthorReader};
use crate::board::Side;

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
    hints: Hints,
    /// For WTHOR games that have no path, beside which their names could be found.
    names: Names,
    /// The warnings about binary input. Those about text are kept with its lines.
    warnings: Warnings,
}

enum State<R> {
    Unread { input: R, path: Option<PathBuf>, may_wait: bool },
    Text(Box<TextReader<Rewound<R>>>),
    Wthor(WthorReader<Rewound<R>>),
    SelfPlay(GamesReader<Rewound<R>>),
    Ended,
}

/// The input with the bytes put back that were taken to tell its kind.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

/// What the user knows of an input that does not say so itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    pub side: Option<Side>,
    pub encoding: Option<Encoding>,
}

/// Opens a file of records. Unlike [`Reader::new`], this finds the name files beside WTHOR games.
pub fn open(path: impl AsRef<Path>) -> io::Result<Reader<BufReader<File>>> {
    let file = File::open(&path)?;
    let (path, may_wait) = (Some(path.as_ref().to_owned()), !file.metadata()?.is_file());
    Ok(Reader::of(State::Unread { input: BufReader::new(file), path, may_wait }))
}

impl<'a> Reader<&'a [u8]> {
    /// Reads what is already text, whatever encoding it names for itself.
    pub(crate) fn of_text(text: &'a str) -> Reader<&'a [u8]> {
        Reader::new(text.as_bytes()).with_encoding(Encoding::UNICODE)
    }
}

impl<R: BufRead> Reader<R> {
    /// Reads nothing until the first record is asked for.
    pub fn new(input: R) -> Reader<R> {
        Reader::of(State::Unread { input, path: None, may_wait: true })
    }

    fn of(state: State<R>) -> Reader<R> {
        Reader {
            state,
            hints: Hints::default(),
            names: Names::default(),
            warnings: Warnings::default(),
        }
    }

    /// Gives the side to move on boards that state none. A number after such a board is then its
    /// [`Record::score`]. Like the encoding, it counts only before the first record is read.
    ///
    /// ```
    /// use outflank::Side;
    /// use outflank::notation::Reader;
    ///
    /// let line = "---------------------------OX------XXX-------------------------- -1";
    /// let record = Reader::new(line.as_bytes()).with_side(Side::White).next().unwrap()?;
    /// assert_eq!((record.game.position().side_to_move(), record.score), (Side::White, Some(-1.0)));
    /// # Ok::<(), outflank::notation::ReadError>(())
    /// ```
    pub fn with_side(mut self, side: Side) -> Reader<R> {
        self.hints.side = Some(side);
        self
    }

    /// Gives the encoding of input that is not UTF-8. A byte order mark overrules it.
    pub fn with_encoding(mut self, encoding: Encoding) -> Reader<R> {
        self.hints.encoding = Some(encoding);
        self
    }

    pub(crate) fn with_hints(self, Hints { side, encoding }: Hints) -> Reader<R> {
        Reader { hints: Hints { side, encoding: self.hints.encoding.or(encoding) }, ..self }
    }

    pub(crate) fn with_wthor_names(self, names: Names) -> Reader<R> {
        Reader { names, ..self }
    }

    /// The warnings that have come up since the last call.
    ///
    /// ```
    /// let mut records = outflank::notation::Reader::new(&b"[Black \"Zo\xeb\"]\nf5 *"[..]);
    /// assert_eq!(records.next().unwrap()?.metadata.black.unwrap(), "Zo\u{fffd}");
    /// assert!(records.take_warnings()[0].to_string().contains("not valid UTF-8"));
    /// # Ok::<(), outflank::notation::ReadError>(())
    /// ```
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        match &mut self.state {
            State::Text(reader) => reader.lines.warnings.take(),
            _ => self.warnings.take(),
        }
    }

    fn read(&mut self) -> Step {
        match &mut self.state {
            State::Text(reader) => reader.read(),
            State::Wthor(reader) => reader.read(),
            State::SelfPlay(reader) => reader.read().inspect_err(|_| self.state = State::Ended),
            State::Ended => Ok(None),
            State::Unread { .. } => {
                if let State::Unread { input, path, may_wait } =
                    std::mem::replace(&mut self.state, State::Ended)
                {
                    self.state = self.begin(input, path.as_deref(), may_wait)?;
                }
                self.read()
            }
        }
    }

    /// Tells the kind of input from its first bytes.
    fn begin(
        &mut self,
        mut input: R,
        path: Option<&Path>,
        may_wait: bool,
    ) -> Result<State<R>, ReadError> {
        let start = telling_bytes(&mut input)?;
        let refusal = foreign::SIGNATURES.iter().find(|(mark, _)| start.starts_with(mark));
        let encoding = Encoding::of_input(&start, self.hints.encoding);
        let input = Cursor::new(start.clone()).chain(input);
        Ok(if start.is_empty() {
            State::Ended
        } else if let Some((_, what)) = refusal {
            return Err(Cause::Unsupported(what).in_file());
        } else if start == selfplay::MAGIC {
            State::SelfPlay(GamesReader::new(input)?)
        } else if wthor::is_header(&start) {
            let beside = path.map(|path| Names::beside(path, self.hints.encoding));
            let names = beside.unwrap_or_else(|| std::mem::take(&mut self.names));
            names.concern().into_iter().for_each(|concern| self.warnings.add(None, concern));
            State::Wthor(WthorReader::new(input, names))
        } else if encoding.is_none() && foreign::has_wide_characters(&start) {
            return Err(Cause::Unsupported(foreign::WIDE_TEXT).in_file());
        } else if matches!(*start, [1..=8, 0, 0, 0]) {
            return Err(Cause::Unsupported(foreign::BINARY).in_file());
        } else {
            // A byte order mark can stay: it is folded to a blank like any other invisible
            // character.
            let lines = Lines::new(input, encoding, may_wait);
            State::Text(Box::new(TextReader::new(lines, self.hints.side)))
        })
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

/// The first bytes. It asks for more than two only while they begin no line of text, so it never
/// keeps an answer waiting on a pipe.
fn telling_bytes(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if let [first, second] = *read_up_to(input, 2, &mut start)?
        && (wthor::may_begin_with(first) || second == 0)
    {
        let is_undated = first == 0 && second == 0;
        read_up_to(input, if is_undated { wthor::HEADER_LENGTH } else { 4 }, &mut start)?;
    }
    let marks = foreign::SIGNATURES.iter().map(|(mark, _)| *mark);
    let marks = marks.chain([&selfplay::MAGIC[..], "\u{feff}".as_bytes()]);
    let may_go_on = |start: &[u8]| {
        marks.clone().any(|mark| mark.len() > start.len() && mark.starts_with(start))
    };
    let mut length = 2;
    while start.len() == length && may_go_on(&start) {
        length += 1;
        read_up_to(input, length, &mut start)?;
    }
    Ok(start)
}
