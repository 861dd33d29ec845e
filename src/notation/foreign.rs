//! Input that is not read, and is refused as what it is.

use super::characters::{folded, is_gap};
use super::error::Cause;
use crate::board::Side;
use crate::util::text::escaped;

const ARCHIVE: &str = "a compressed file; unpack it first";
const PICTURE: &str = "a picture or a PDF file; give the board or the moves as text";

/// How files of other kinds begin, with what to say about each.
pub(super) const SIGNATURES: [(&[u8], &str); 16] = [
    (
        b"PK\x03\x04",
        "a compressed file; unpack it first, or if it is a spreadsheet, save it as CSV",
    ),
    (b"\x1f\x8b", ARCHIVE),
    (b"BZh", ARCHIVE),
    (b"\xfd7zX", ARCHIVE),
    (b"7z\xbc\xaf", ARCHIVE),
    (b"\xd0\xcf\x11\xe0", "an old Excel or Word file; save it as CSV or text"),
    (b"PAR1\x15", "a Parquet table; export it as CSV"),
    (b"\x89PNG", PICTURE),
    (b"\xff\xd8\xff", PICTURE),
    (b"%PDF-", PICTURE),
    (b"XADEKOOB", "an opening book of Edax; other programs' books are not supported"),
    (b"DICUORAGE", "an opening book of Egaroucid; other programs' books are not supported"),
    (b"\x9e\x0a\x02\x0b", "an opening book of Zebra; other programs' books are not supported"),
    (b"outflank-book", "an outflank opening book, which holds no games; see `outflank book show`"),
    (b"outflank-network", "outflank's weights, which hold no games; give them to --weights"),
    (b"SQLite format 3", "an SQLite database; export its table as CSV"),
];

/// For a file that begins with a small binary number, as NTest's book does.
pub(super) const BINARY: &str = "a binary file that is not WTHOR, perhaps an opening book; other programs' books are not supported";

pub(super) const WIDE_TEXT: &str = "not UTF-8, and without a byte order mark; if it is UTF-16, give --encoding utf-16le or utf-16be";

/// Whether every other byte is zero, so that each line would be an error that hides the cause.
pub(super) fn has_wide_characters(start: &[u8]) -> bool {
    matches!(start, [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..])
}

/// The error values of spreadsheets are translated, and nearly all end in `?` or `!`. These
/// spellings of "not available" do not.
const NOT_AVAILABLE: [&str; 6] = ["N/A", "NV", "N/B", "N/D", "Н/Д", "SAKNAS"];
/// No error value is longer, even with quotes and blanks around it.
const MAX_ERROR_CHARACTERS: usize = 24;

/// The fault of a line or a cell that begins with a spreadsheet's error value. A board that begins
/// with `-` passes for a formula, and is saved as such a value.
pub(super) fn spreadsheet_error(text: &str) -> Option<Cause> {
    let text = text.trim_start_matches(|character| is_gap(character) || character == '\u{feff}');
    let start: String = text.strip_prefix('#')?.chars().take(MAX_ERROR_CHARACTERS).collect();
    let (value, rest) = start.split_at(start.find(is_gap).unwrap_or(start.len()));
    let is_capitals =
        |word: &str| word.len() > 1 && !word.contains(|it: char| it.is_ascii_lowercase());
    let is_error =
        value.strip_suffix(['?', '!']).is_some_and(is_capitals) || NOT_AVAILABLE.contains(&value);
    // A comment such as `#NOTE! see below` goes on in words.
    let next_word =
        rest.strip_prefix(' ').and_then(|rest| rest.split(is_gap).next()).unwrap_or_default();
    let is_prose = next_word.starts_with(char::is_alphabetic) && next_word.parse::<Side>().is_err();
    (is_error && !is_prose).then(|| Cause::SpreadsheetError(format!("#{}", escaped(value))))
}

/// The fault of a line that holds two 64-bit numbers, as programs print their bitboards.
pub(super) fn bitboards(line: &str) -> Option<Cause> {
    /// A bitboard with a disc in the centre has at least this many digits, in any order of bits.
    const MIN_DECIMAL_DIGITS: usize = 9;
    let is_bitboard = |word: &&str| {
        let word = word.trim_end_matches(['u', 'l', 'U', 'L']);
        let is_number = |digits, radix| u64::from_str_radix(digits, radix).is_ok();
        match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
            Some(digits) => is_number(digits, 16),
            None if word.len() == 16 => is_number(word, 16) && word.contains(['0', '9']),
            None if word.len() == 64 => is_number(word, 2),
            None => word.len() >= MIN_DECIMAL_DIGITS && is_number(word, 10),
        }
    };
    let line = folded(line);
    let words = line.split(|character: char| !character.is_ascii_alphanumeric());
    (words.filter(is_bitboard).count() == 2).then_some(Cause::Unsupported(
        "a pair of bitboards is not supported, since programs differ on the order of the bits; \
         write the 64 squares as X, O and -",
    ))
}
