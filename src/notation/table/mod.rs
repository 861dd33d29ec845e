//! Tables with a header: CSV with commas or semicolons, and TSV. The header decides what a cell is.

mod header;

use std::io::{self, BufRead};

use super::columns::{Column, Row};
use super::diagram_line::Part;
use super::error::{Cause, Concern, Excerpt, Place};
use super::lines::{Line, Lines, MAX_LINE, MEBIBYTE};
use super::plain::{self, Kind};
use super::record::{Record, Step};
use super::{foreign, opening};
use crate::board::Side;
use header::Header;

const NO_COLUMN: &str = "names no column of boards or of a game's moves, such as board or moves";
const TEXT_HEADING: [&str; 4] = ["record", "side", "empties", "move"];
const NO_BOARDS: &str =
    "this text of analyze or solve has no boards; give that command --format tsv or --format jsonl";
const LINE_BREAK: &str = "has a line break in a name";
const TWO_COLUMNS: &str = "names two columns for the board, the side or the moves";

/// The table that the input is in, if any. A line with no separator or opening quote is not a row
/// of it.
#[derive(Default)]
pub(super) struct Table {
    state: State,
    /// The number and the board of the last row, in our own output.
    last_record: String,
    ranks: Ranks,
}

/// Gathers the exact scores of a record from our own output, which has a row for each move.
#[derive(Default)]
struct Ranks {
    /// How many rows to wait for, as learned from earlier records. It is `None` until a record has
    /// had several, because the writer of a pipe may be waiting for the answer to a single row.
    usual: Option<usize>,
    /// Whether all rows of the last record were exact, so that a further one would have come too
    /// late.
    was_unbroken: bool,
}

impl Ranks {
    /// Takes the rows after a record's first, for as long as they are exact. A list with a gap
    /// could pass a worse move off as the next best.
    fn take(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        header: &mut Header,
        record: &mut Record,
    ) -> io::Result<()> {
        let identity =
            |row: Row<'_>| [Column::Record, Column::Board].map(|it| row.get(it).map(str::to_owned));
        let (first, moves) = (identity(header.row()), record.game.position().legal_moves().count());
        self.was_unbroken = true;
        while let count = record.scores.len()
            && count < moves
            && let Some(line) =
                lines.peek_optional(self.usual.is_some_and(|usual| count < usual))?
        {
            let is_next = header.cells.begin(line.text)
                && identity(header.row()) == first
                && header.row().get(Column::Rank) == Some(&(count + 1).to_string());
            if !is_next {
                self.usual = (count > 1).then_some(count);
                return Ok(());
            }
            if !header.row().exact_score().is_some_and(|scored| record.add_score(scored)) {
                self.was_unbroken = false;
                return Ok(());
            }
            lines.advance();
            self.usual = self.usual.filter(|&usual| usual > count).or(Some(usize::MAX));
        }
        Ok(())
    }
}

#[derive(Default)]
enum State {
    #[default]
    Outside,
    /// After a line that may be a title or a header, with its number. The next line decides.
    Suspected(Header, u64),
    Open(Header),
    Refused(Header),
    /// In the text that `analyze` and `solve` print for people.
    WithoutBoards,
}

/// What a line is to a table.
#[expect(clippy::large_enum_variant, reason = "it is only returned, once for each row")]
pub(super) enum Taken {
    Header,
    Step(Step),
    NotOurs,
}

impl Table {
    /// Takes the current line if it is a header or a row. `is_at_top` before any record or fault.
    pub fn take(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        side: Option<Side>,
        is_at_top: bool,
    ) -> io::Result<Taken> {
        let Some(line) = lines.peek()?.filter(|line| !line.is_blank()) else {
            return Ok(Taken::NotOurs);
        };
        if let State::Open(header) = &mut self.state
            && (line.text.contains(header.cells.separator) || line.text.starts_with('"'))
        {
            return self.take_row(lines, side);
        }
        let taken = match Header::usable(line.text) {
            Some(header) => self.open(header, line.number),
            None if is_at_top && let Some(header) = Header::broken(line.text) => {
                self.refuse(header, line.number, LINE_BREAK)
            }
            None => self.judge(line, side, is_at_top),
        };
        if !matches!(taken, Taken::NotOurs) {
            lines.advance();
        }
        Ok(taken)
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open(_))
    }

    fn open(&mut self, header: Header, number: u64) -> Taken {
        if header.layout.is_ambiguous {
            return self.refuse(header, number, TWO_COLUMNS);
        }
        self.state = State::Open(header);
        Taken::Header
    }

    fn refuse(&mut self, header: Header, number: u64, why: &'static str) -> Taken {
        let cause = Cause::Header(Excerpt::in_full(&header.text), why);
        self.state = State::Refused(header);
        Taken::Step(Err(cause.at(Place::Line(number))))
    }

    /// Deals with headers that name no usable column. Rows that can be read in only one way, such
    /// as a board and its side, need none, and their header is a title like any other.
    fn judge(&mut self, line: Line<'_>, side: Option<Side>, is_at_top: bool) -> Taken {
        let fits = |header: &mut Header| {
            header.cells.begin(line.text) && header.cells.count() == header.width
        };
        if let State::Refused(header) = &mut self.state {
            return if fits(header) { Taken::Step(Ok(None)) } else { Taken::NotOurs };
        }
        if matches!(self.state, State::WithoutBoards) {
            return Taken::Step(Ok(None));
        }
        if !is_at_top || self.is_open() {
            return Taken::NotOurs;
        }
        if line.text.split_whitespace().take(TEXT_HEADING.len()).eq(TEXT_HEADING) {
            self.state = State::WithoutBoards;
            return Taken::Step(Err(Cause::Unsupported(NO_BOARDS).at(Place::Line(line.number))));
        }
        let text = plain::content(line.text);
        if text.is_empty() {
            return Taken::NotOurs;
        }
        if let State::Suspected(mut header, number) = std::mem::take(&mut self.state)
            && fits(&mut header)
            && !stands_alone(&text, side)
            && opening::read(line.text).is_none()
        {
            return self.refuse(header, number, NO_COLUMN);
        }
        // Building a parser of cells takes far longer than reading a game, so that comes last.
        let may_be_header = plain::is_title(&text) && !plain::holds_link(&text);
        match may_be_header.then(|| Header::suspected(line.text)).flatten() {
            Some(header) if header.names_a_move() => {
                return self.refuse(header, line.number, NO_COLUMN);
            }
            // A title that a spreadsheet has padded names only one thing.
            Some(header) if header.cells.iter().filter(|name| !name.is_empty()).count() > 1 => {
                self.state = State::Suspected(header, line.number);
            }
            _ => {}
        }
        Taken::NotOurs
    }

    fn take_row(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        side: Option<Side>,
    ) -> io::Result<Taken> {
        let (State::Open(header), Some(line)) = (&mut self.state, lines.peek()?) else {
            return Ok(Taken::NotOurs);
        };
        let (number, is_whole) = (line.number, header.cells.begin(line.text));
        let read = if is_comment(line.text, header, is_whole) {
            Ok(None)
        } else if is_whole {
            let read = read_row(header, side, &mut self.last_record);
            // Files that were joined have a header each.
            if read.is_err()
                && let Some(next) = Header::usable(line.text)
            {
                lines.advance();
                return Ok(self.open(next, number));
            }
            read
        } else {
            take_quoted_lines(lines, header)?
                .and_then(|()| read_row(header, side, &mut self.last_record))
        };
        lines.advance();
        let read = match read {
            Ok(Some(mut record))
                if !record.scores.is_empty() && header.layout.place(Column::Rank).is_some() =>
            {
                self.ranks.take(lines, header, &mut record)?;
                Ok(Some(record))
            }
            Ok(None) if self.ranks.was_unbroken && header.row().exact_score().is_some() => {
                lines.warn(Concern::Late);
                self.ranks.usual = Some(usize::MAX);
                Ok(None)
            }
            other => {
                self.ranks.was_unbroken = false;
                other
            }
        };
        let step = read.transpose().map_or(Ok(None), |read| Record::at(Place::Line(number), read));
        Ok(Taken::Step(step))
    }
}

/// Whether a row is a record without its header: a transcript, or a board with no move to play.
fn stands_alone(row: &str, side: Option<Side>) -> bool {
    let kind = plain::kind(row);
    matches!(kind, Kind::Diagram(Part::Header | Part::Row(Ok(_))))
        || plain::read_line(row, &kind, side)
            .is_ok_and(|(record, _)| !matches!(kind, Kind::Board) || record.game.moves().is_empty())
}

/// Whether a line of a table is a comment. If the first column is one that is not read, its cells
/// may begin with `#` or `%` too. A comment is then told by a blank after that mark, and by having
/// too few cells.
fn is_comment(line: &str, Header { layout, cells, width, .. }: &Header, is_whole: bool) -> bool {
    let Some(rest) = line.trim_start().strip_prefix(['#', '%']) else { return false };
    let reads_the_first = [Column::Board, Column::Side, Column::Moves].map(|it| layout.place(it));
    match reads_the_first.contains(&Some(0)) {
        true => foreign::spreadsheet_error(line).is_none(),
        false => rest.starts_with(' ') && is_whole && cells.count() < *width,
    }
}

/// Reads on to the line that closes a quoted cell.
fn take_quoted_lines(
    lines: &mut Lines<impl BufRead>,
    Header { cells, .. }: &mut Header,
) -> io::Result<Result<(), Cause>> {
    while cells.byte_count() <= MAX_LINE {
        lines.advance();
        match lines.peek()? {
            None => return Ok(Err(Cause::Unclosed("a quoted cell"))),
            Some(line) if has_stray_quote(line.text, cells.separator) => {
                let cause = format!(
                    "a quote is not closed, so the rows up to line {} are not read",
                    line.number
                );
                return Ok(Err(Cause::Described(cause)));
            }
            Some(line) if !line.is_cut && cells.extend(line.text) => return Ok(Ok(())),
            Some(line) if line.is_cut => break,
            Some(_) => {}
        }
    }
    Ok(Err(Cause::TooLong("a quoted cell", MAX_LINE / MEBIBYTE)))
}

/// Whether the quote that would close a cell is followed by more text, and so rather opens another.
fn has_stray_quote(line: &str, separator: char) -> bool {
    line.replace("\"\"", "").split_once('"').is_some_and(|(_, rest)| {
        !rest.trim_start_matches(' ').is_empty()
            && !rest.trim_start_matches(|it| it == ' ' && it != separator).starts_with(separator)
    })
}

/// The record in the header's current cells; there is none if the row only ranks another move of
/// `last_record`.
fn read_row(
    header: &Header,
    side: Option<Side>,
    last_record: &mut String,
) -> Result<Option<Record>, Cause> {
    let Header { cells, width, .. } = header;
    // A stray separator shifts the cells after it into the wrong columns.
    if (*width..cells.count()).any(|index| cells.get(index).is_some_and(|cell| !cell.is_empty())) {
        return Err(Cause::CellCount { found: cells.count(), expected: *width });
    }
    let row = header.row();
    if let [Some(number), Some(rank), Some(board)] =
        [Column::Record, Column::Rank, Column::Board].map(|column| row.get(column))
    {
        let record = format!("{number} {board}");
        if std::mem::replace(last_record, record) == *last_record && rank != "1" {
            return Ok(None);
        }
    }
    row.record(side).map(Some)
}
