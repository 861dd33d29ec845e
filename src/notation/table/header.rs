//! Cutting a line into cells, and telling a table's header from a title or a record.

use std::iter;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::notation::characters::fold;
use crate::notation::columns::{Column, Layout, Row, plain_name};

/// The separators of cells, in the order in which a header is tried with them.
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// A longer line is no header. This leaves room for a column for each square, and many more.
const MAX_HEADER_BYTES: usize = 64 << 10;
/// The names of columns that hold a move which is not to be played. A line with such a name is a
/// header, even if it has no column that can be read.
const NEVER_PLAYED: [&str; 2] = ["bestmove", "nextmove"];
/// More such names. They are also ordinary words, so they make a header only of a line with
/// separators.
const PLAIN_NEVER_PLAYED: [&str; 2] = ["move", "pv"];

/// A line that may name the columns below it.
pub(super) struct Header {
    pub text: String,
    pub width: usize,
    pub layout: Layout,
    /// Cuts the table's rows into cells.
    pub cells: Cells,
}

impl Header {
    /// The header on this line, if it names a board or the moves of a game among several columns.
    pub fn usable(line: &str) -> Option<Header> {
        // A quick test: every usable name but `obf` has an n, an r or an s, and boards and moves
        // have none.
        let may_have_name = |byte: u8| matches!(byte | 0x20, b'n' | b'r' | b's' | 0x80..);
        let is_parted = SEPARATORS.iter().any(|&it| line.contains(it)) || line.contains("ove");
        let names_obf = || line.contains("bf") || line.contains("BF");
        if !is_parted || !line.bytes().any(may_have_name) && !names_obf() || line.starts_with("//")
        {
            return None;
        }
        // NumPy writes its header as a comment, but any comment may mention a board or moves.
        let commented = line.trim_start_matches('\u{feff}').strip_prefix(['#', '%']);
        let commented =
            commented.filter(|rest| !rest.starts_with(SEPARATORS) && !rest.starts_with('"'));
        let line = commented.map_or(line, str::trim);
        // R parts its columns by blanks. Such a header matters only if it names a move that must
        // not be played; other rows can be read without it.
        let by_blanks = || Header::cut(line, ' ').filter(|it| it.has_any(&NEVER_PLAYED));
        Header::readings(line).chain(iter::once_with(by_blanks).flatten()).find(|header| {
            let has = |column| header.layout.place(column).is_some();
            let is_numpys =
                || has(Column::Board) && has(Column::Side) && !line.contains([' ', ';']);
            // A spreadsheet pads a title with empty cells.
            let is_padded_title = header.cells.iter().skip(1).all(str::is_empty);
            header.layout.is_usable()
                && !is_padded_title
                && (commented.is_none() || is_numpys() || header.has_any(&NEVER_PLAYED))
        })
    }

    /// The first line of a header that has a line break in one of its names.
    pub fn broken(line: &str) -> Option<Header> {
        let is_open = line.matches('"').count() % 2 == 1;
        Header::usable(&is_open.then(|| format!("{line}\""))?)
    }

    /// A line that names no usable column, cut as a header. It is one if rows of the same width
    /// follow.
    pub fn suspected(line: &str) -> Option<Header> {
        Header::readings(line)
            .max_by_key(|header| header.width)
            .or_else(|| Header::cut(line, ',').filter(|it| it.has_any(&NEVER_PLAYED)))
    }

    /// Whether one of its columns holds a move that is not to be played.
    pub fn names_a_move(&self) -> bool {
        self.has_any(&NEVER_PLAYED) || self.has_any(&PLAIN_NEVER_PLAYED)
    }

    fn has_any(&self, names: &[&str]) -> bool {
        self.cells.iter().any(|name| names.contains(&&*plain_name(name)))
    }

    /// The cells that were cut last, by column.
    pub fn row(&self) -> Row<'_> {
        self.layout.row(|index| self.cells.get(index))
    }

    fn readings(line: &str) -> impl Iterator<Item = Header> {
        let separators = SEPARATORS.into_iter().filter(|&separator| line.contains(separator));
        separators.filter_map(|separator| Header::cut(line, separator)).filter(|it| it.width > 1)
    }

    fn cut(line: &str, separator: char) -> Option<Header> {
        let mut cells = Cells::new(separator);
        (line.len() <= MAX_HEADER_BYTES && cells.begin(line)).then(|| Header {
            text: line.to_owned(),
            width: cells.count(),
            layout: Layout::of(cells.iter()),
            cells,
        })
    }
}

/// The cells of a row, as the parser of the `csv` crate cuts them. It is fed a line at a time,
/// since a quoted cell may hold line breaks.
pub(super) struct Cells {
    pub separator: char,
    parser: Reader,
    /// The contents of all cells, and where each one ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    is_in_quotes: bool,
}

impl Cells {
    /// The separator is an ASCII character.
    pub fn new(separator: char) -> Cells {
        let parser = ReaderBuilder::new().delimiter(separator as u8).build();
        Cells { separator, parser, bytes: Vec::new(), ends: Vec::new(), is_in_quotes: false }
    }

    /// Begins a row with a line that is not blank. False if a quoted cell goes on in the next line.
    pub fn begin(&mut self, line: &str) -> bool {
        self.parser.reset();
        self.bytes.clear();
        self.ends.clear();
        self.is_in_quotes = false;
        self.extend(line)
    }

    /// Adds the next line of a row that is not whole, and says whether it now is.
    pub fn extend(&mut self, mut line: &str) -> bool {
        let mut length = self.bytes.len();
        self.bytes.resize(length + line.len() + 1, 0);
        let separator = self.separator;
        while !line.is_empty() {
            // To the parser, a quote after a blank would be plain text.
            if !std::mem::take(&mut self.is_in_quotes) {
                line = line.trim_start_matches(|it| it != separator && fold(it) == ' ');
            }
            if line.is_empty() {
                break;
            }
            let (result, read, written) =
                self.parser.read_field(line.as_bytes(), &mut self.bytes[length..]);
            (line, length) = (&line[read..], length + written);
            if matches!(result, ReadFieldResult::Field { .. }) {
                self.ends.push(length);
            }
        }
        let (result, _, written) = self.parser.read_field(b"\n", &mut self.bytes[length..]);
        self.bytes.truncate(length + written);
        self.is_in_quotes = !matches!(result, ReadFieldResult::Field { .. });
        self.ends.extend((!self.is_in_quotes).then_some(length));
        !self.is_in_quotes
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let start =
            index.checked_sub(1).map_or(Some(0), |before| self.ends.get(before).copied())?;
        // Only quotes and separators were taken out of the text, so it is still UTF-8.
        str::from_utf8(&self.bytes[start..*self.ends.get(index)?]).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.count()).filter_map(|index| self.get(index))
    }
}
