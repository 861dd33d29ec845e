//! Telling a table's header from a title or a record.

use std::iter;

use super::cells::Cells;
use crate::notation::columns::{Column, Layout, Row, plain_name};

/// Where a line holds several of these, the first that makes it a header is its separator.
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// Room for a column for each square, and many more.
const MAX_HEADER_BYTES: usize = 64 << 10;
/// A line with one of these names is a header, even if it names nothing that can be read.
const NEVER_PLAYED: [&str; 2] = ["bestmove", "nextmove"];
/// So it is with one of these, which are also words of prose, if it has separators.
const PLAIN_NEVER_PLAYED: [&str; 2] = ["move", "pv"];

/// A line that may name the columns below it.
pub(super) struct Header {
    pub text: String,
    pub width: usize,
    pub layout: Layout,
    /// Cuts its rows.
    pub cells: Cells,
}

impl Header {
    /// The header on this line, if it names a board or the moves of a game among several columns.
    pub fn usable(line: &str) -> Option<Header> {
        // Every such name but `obf` has one of these letters, and boards and moves have none.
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
        // R parts its columns by blanks. Without a move among them, the rows need no header.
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

    /// The reading of a line that would be a header if rows of its width followed.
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
