//! One row of a table, cut into cells by `csv_core`, the parser of the `csv` crate.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::notation::characters::fold;

/// The cells of a row. It is fed a line at a time, since a quoted cell may hold line breaks.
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
