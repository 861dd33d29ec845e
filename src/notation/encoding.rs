//! Bytes to text. `encoding_rs` decodes; this file only chooses the label.
//!
//! | First of | Label |
//! |---|---|
//! | a byte order mark | its own |
//! | [`Reader::with_encoding`](super::Reader::with_encoding) | that one |
//! | two ASCII characters of 16 bits at the start | UTF-16 |
//! | an SGF game's `CA` | that one, for the game |
//! | a line that is valid UTF-8 | UTF-8 |
//! | any other line | Windows-1252, with a warning |

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::ParseError;
use super::warning::Concern;

/// A character encoding. It parses from any label that web browsers know, such as `shift_jis`,
/// `gbk`, `windows-1251` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UNICODE: Encoding = Encoding(UTF_8);
    /// The guess for what is not UTF-8. It gives every byte a character of its own.
    pub(super) const WESTERN: Encoding = Encoding(WINDOWS_1252);

    /// The encoding of a whole input that begins with these bytes, if it has one.
    pub(super) fn of_input(start: &[u8], given: Option<Encoding>) -> Option<Encoding> {
        let marked = encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| Encoding(encoding));
        marked.or(given).or(match start {
            [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(Encoding(UTF_16LE)),
            [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(Encoding(UTF_16BE)),
            _ => None,
        })
    }

    /// The encoding that a text names for itself. Its own brackets show that it extends ASCII.
    pub(super) fn declared(label: &str) -> Option<Encoding> {
        label.parse().ok().filter(|Encoding(encoding)| encoding.is_ascii_compatible())
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// The bytes that a text was decoded from.
    pub(super) fn encode(self, text: &str) -> Cow<'_, [u8]> {
        self.0.encode(text).0
    }

    /// A line in this encoding, and the one that it was really read in.
    pub(super) fn decode_line(self, bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
        match self.0.decode_without_bom_handling(bytes) {
            (_, true) if self == Encoding::UNICODE => {
                (Encoding::WESTERN.decode(bytes), Encoding::WESTERN)
            }
            (text, _) => (text, self),
        }
    }

    /// A warning, if decoding has had to replace bytes in this text.
    pub(super) fn concern_about(self, text: &str) -> Option<Concern> {
        let is_damaged = self != Encoding::UNICODE && text.contains(char::REPLACEMENT_CHARACTER);
        is_damaged.then(|| Concern::Replaced(self.0.name()))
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
