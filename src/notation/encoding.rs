//! From bytes to text. `encoding_rs` decodes, and nothing is guessed: the encoding is that of a
//! byte order mark, or else the one that the user gives, or else that of an SGF game's `CA`, or
//! else UTF-8.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::{UTF_8, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::error::ParseError;

/// No label of an encoding is longer.
const MAX_LABEL: usize = 40;

/// A character encoding. It parses from any label that web browsers know, such as `shift_jis`,
/// `gbk`, `windows-1251` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UNICODE: Encoding = Encoding(UTF_8);
    /// What WTHOR's names are in. It is how browsers read Latin-1.
    pub(super) const WESTERN: Encoding = Encoding(WINDOWS_1252);

    /// The encoding of a whole input that begins with these bytes, if it has one.
    pub(super) fn of_input(start: &[u8], given: Option<Encoding>) -> Option<Encoding> {
        encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| Encoding(encoding)).or(given)
    }

    /// The encoding that SGF's `CA[label]` names in these bytes. They are searched and not parsed,
    /// because a byte of a name before the label may pass for a backslash or a bracket.
    pub(super) fn declared_in(bytes: &[u8]) -> Option<Encoding> {
        memchr::memmem::find_iter(bytes, b"CA[").find_map(|index| {
            let (before, value) = (&bytes[..index], &bytes[index + "CA[".len()..]);
            let length = value.iter().take(MAX_LABEL).position(|&byte| byte == b']')?;
            let encoding = encoding_rs::Encoding::for_label_no_replacement(&value[..length])?;
            let is_key = before.last().is_none_or(|last| b";] \t".contains(last));
            // The label itself was readable as ASCII, so no other kind of encoding can be right.
            (is_key && encoding.is_ascii_compatible()).then_some(Encoding(encoding))
        })
    }

    /// The text, with U+FFFD for each invalid sequence, and whether there was one.
    pub(super) fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        self.0.decode_without_bom_handling(bytes)
    }

    /// How much of a long line can be decoded before the rest has come: up to the last byte that is
    /// sure to begin a character.
    pub(super) fn whole_characters(self, bytes: &[u8]) -> usize {
        let begins_one = |byte: &u8| match self == Encoding::UNICODE {
            true => !(0x80..0xc0).contains(byte),
            false => *byte < b'0',
        };
        let last_half = bytes.len() / 2;
        bytes[last_half..].iter().rposition(begins_one).map_or(bytes.len(), |it| last_half + it)
    }
}

impl FromStr for Encoding {
    type Err = ParseError;

    fn from_str(label: &str) -> Result<Encoding, ParseError> {
        let expected = "an encoding such as utf-8, shift_jis, gbk or windows-1251";
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        found.map(Encoding).ok_or_else(|| ParseError::expected(expected, label))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0.name())
    }
}

/// An input in which line breaks are single bytes. It knows how much of it has arrived.
pub(super) struct Source<R> {
    bytes: Bytes<R>,
    /// What can be read without waiting.
    unread: usize,
}

enum Bytes<R> {
    Untouched(R),
    AsUtf8(Box<BufReader<DecodeReaderBytes<R, Vec<u8>>>>),
}

impl<R: BufRead> Source<R> {
    /// An input that has one encoding throughout comes out as UTF-8, and any other as it is.
    pub fn new(input: R, encoding: Option<Encoding>) -> Source<R> {
        let bytes = match encoding.filter(|&encoding| encoding != Encoding::UNICODE) {
            None => Bytes::Untouched(input),
            Some(Encoding(encoding)) => {
                let mut builder = DecodeReaderBytesBuilder::new();
                let decoder = builder.encoding(Some(encoding)).bom_sniffing(false).build(input);
                Bytes::AsUtf8(Box::new(BufReader::new(decoder)))
            }
        };
        Source { bytes, unread: 0 }
    }

    /// Whether more than blanks and line breaks has arrived.
    pub fn has_text(&mut self) -> bool {
        self.unread > 0 && self.fill_buf().is_ok_and(|bytes| !bytes.trim_ascii_start().is_empty())
    }
}

impl<R: BufRead> Bytes<R> {
    fn get(&mut self) -> &mut dyn BufRead {
        match self {
            Bytes::Untouched(input) => input,
            Bytes::AsUtf8(input) => input,
        }
    }
}

impl<R: BufRead> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl<R: BufRead> BufRead for Source<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.bytes.get().fill_buf().inspect(|bytes| self.unread = bytes.len())
    }

    fn consume(&mut self, length: usize) {
        self.unread -= length;
        self.bytes.get().consume(length);
    }
}
