//! Telling a table's header from a title or a record.

use super::cells::Cells;
use crate::notation::columns::{Column, Layout, Row, plain_name};

/// Where a line holds several of these, the first that makes it a header is its separator.
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// Room for a column for each square, and many more.
const MAX_HEADER_BYTES: usize = 64 << 10;
/// A line with one of these names is a header, even if it names nothing that can be read.
const NEVER_PLAYED: [&str; 2] = ["bestmove", "nextmove"];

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
        // Every such name has one of these letters, and boards and moves have none.
        let may_have_name = |byte: u8| matches!(byte | 0x20, b'n' | b'r' | b's' | 0x80..);
        if !SEPARATORS.iter().any(|&it| line.contains(it)) || !line.bytes().any(may_have_name) {
            return None;
        }
        // NumPy writes its header as a comment, but any comment may mention a board or moves.
        let commented = line.trim_start_matches('\u{feff}').strip_prefix(['#', '%']);
        let commented =
            commented.filter(|rest| !rest.starts_with(SEPARATORS) && !rest.starts_with('"'));
        Header::readings(commented.unwrap_or(line)).find(|header| {
            let has = |column| header.layout.place(column).is_some();
            let is_plain = header.cells.separator != ';' && has(Column::Board) && has(Column::Side);
            header.layout.is_usable() && (commented.is_none() || is_plain)
        })
    }

    /// The reading of a line that would be a header if rows of its width followed.
    pub fn suspected(line: &str) -> Option<Header> {
        Header::readings(line)
            .max_by_key(|header| header.width)
            .or_else(|| Header::cut(line, ',').filter(Header::names_a_move))
    }

    /// Whether one of its columns holds a move that is not to be played.
    pub fn names_a_move(&self) -> bool {
        self.cells.iter().any(|name| NEVER_PLAYED.contains(&&*plain_name(name)))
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
