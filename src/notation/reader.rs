//! The one reader of every notation.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::error::ReadError;
use super::lines::{Encoding, Lines};
use super::record::Record;
use super::text::TextReader;

/// The records of a file or a stream, in whichever notations it holds.
///
/// A bad record is an `Err` item, and the records after it still follow. Memory does not grow with
/// the input, and a record is returned as soon as its end is known, so a pipe can be held open.
pub struct Reader<R> {
    text: TextReader<R>,
}

/// Opens a file of records.
pub fn open(path: impl AsRef<Path>) -> io::Result<Reader<BufReader<File>>> {
    Ok(Reader::new(BufReader::new(File::open(path)?)))
}

impl<R: BufRead> Reader<R> {
    /// Reads nothing until the first record is asked for.
    pub fn new(input: R) -> Reader<R> {
        Reader { text: TextReader::new(Lines::new(input, Encoding::Utf8)) }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.text.read().transpose()
    }
}
