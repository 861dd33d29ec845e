//! The detector: it tells, record by record, which notation a text is in.

use std::collections::VecDeque;
use std::io::BufRead;

use super::characters::{folded, trimmed};
use super::error::{Cause, Concern, Excerpt, Place, ReadError};
use super::json::{self, Json};
use super::lines::{LINE_TOO_LONG, Lines, MAX_RECORD};
use super::parentheses::{self, GameText};
use super::plain_reader::{Last, PlainReader};
use super::record::{Record, Step};
use super::table::{Table, Taken};
use super::{ggf, pgn, plain, sgf};
use crate::board::Side;

/// The most lines of prose above the header of a table that are its title.
const MAX_TITLE_LINES: usize = 8;
/// The lines of prose that head a game which an app has shared: the app's name, and the date.
const MESSAGE_HEADING_LINES: usize = 2;

pub(super) struct TextReader<R> {
    pub lines: Lines<R>,
    /// The side to move on a board that states none.
    side: Option<Side>,
    json: Json,
    table: Table,
    plain: PlainReader,
    games: u64,
    /// What is to be returned next. The faults of prose wait here, in case it turns out to be the
    /// title of a table or the heading of a message.
    queue: VecDeque<Result<Record, ReadError>>,
    /// Whether the queue holds only such faults, and reading may go on.
    holds_prose: bool,
    /// The line of prose that was read last, if no record has come since.
    last_prose: String,
    is_at_top: bool,
    /// The first text that was skipped, until there is a record or a fault to show for the file.
    unexplained: Option<(Place, Excerpt)>,
}

impl<R: BufRead> TextReader<R> {
    pub fn new(lines: Lines<R>, side: Option<Side>) -> TextReader<R> {
        TextReader {
            lines,
            side,
            json: Json::default(),
            table: Table::default(),
            plain: PlainReader::default(),
            games: 0,
            queue: VecDeque::new(),
            holds_prose: false,
            last_prose: String::new(),
            is_at_top: true,
            unexplained: None,
        }
    }

    pub fn read(&mut self) -> Step {
        while self.queue.is_empty() || self.holds_prose && self.lines.has_more_at_hand() {
            if let Some(item) = self.json.next_item(self.side).transpose() {
                self.add(item);
                continue;
            }
            let Some(line) = self.lines.peek()? else {
                self.drop_preface();
                break;
            };
            if self.is_at_top && self.unexplained.is_none() && !line.is_blank() {
                self.unexplained =
                    Some((Place::Line(line.number), Excerpt::of(&folded(line.text))));
            }
            if let Some(item) = self.step().transpose() {
                self.add(item);
            }
        }
        let unexplained = self.unexplained.take();
        (self.is_at_top, self.holds_prose) = (false, false);
        match self.queue.pop_front() {
            Some(item) => item.map(Some),
            None => self.json.finish().and(
                unexplained.map_or(Ok(None), |(place, text)| Err(Cause::NoRecord(text).at(place))),
            ),
        }
    }

    fn add(&mut self, mut item: Result<Record, ReadError>) {
        if let Ok(record) = &mut item {
            record.may_be_damaged = self.lines.has_had_damage;
        }
        if let Ok(Record { cut_variations: count @ 1.., place, .. }) = item {
            self.lines.warnings.add(place, Concern::CutVariations(count));
        }
        (self.is_at_top, self.holds_prose) = (false, false);
        self.drop_preface();
        self.last_prose.clear();
        self.queue.push_back(item);
    }

    /// Warns about comments in braces that no PGN game has followed.
    fn drop_preface(&mut self) {
        if !self.plain.preface.is_empty() {
            self.plain.preface.clear();
            self.lines.warnings.add(None, Concern::StrayComment);
        }
    }

    /// Takes what begins at the cursor. The order of the tests matters: the most distinct come
    /// first.
    fn step(&mut self) -> Step {
        let Some(line) = self.lines.peek()? else { return Ok(None) };
        let (number, place) = (line.number, Place::Line(line.number));
        if self.plain.takes_as_title(line.text)
            && !parentheses::opens_game(line.text)
            && !pgn::opens_game(line.text)
        {
            self.lines.advance();
            Ok(None)
        } else if self.json.claims(line.text) {
            self.json.take(&mut self.lines, self.side)
        } else if parentheses::opens_game(line.text) {
            let game =
                parentheses::take_game(&mut self.lines)?.and_then(|tree| self.read_tree(&tree));
            self.count_game(game, Last::Other)
        } else if pgn::opens_game(line.text) {
            let game = pgn::take_game(&mut self.lines, &std::mem::take(&mut self.plain.preface))?;
            self.count_game(game, Last::Pgn)
        } else if json::is_lone_brace(line.text) {
            self.lines.advance();
            match self.lines.peek_optional(true)? {
                Some(next) if json::begins_with_key(next.text) => {
                    self.json.take_object(&mut self.lines, "{\n", number, self.side)
                }
                _ if self.plain.may_be_in_pgn() => self.take_comment(place),
                _ => Err(Cause::expected("a JSON object", "{").at(place)),
            }
        } else if self.plain.may_be_in_pgn() && pgn::opens_comment(line.text) {
            self.take_comment(place)
        } else if line.is_cut {
            self.lines.advance();
            self.plain.last = Last::Other;
            Err(LINE_TOO_LONG.at(place))
        } else {
            self.take_row_or_line()
        }
    }

    fn take_row_or_line(&mut self) -> Step {
        match self.table.take(&mut self.lines, self.side, self.is_at_top)? {
            Taken::Header => {
                if self.is_at_top {
                    self.queue.clear();
                }
                self.plain.last = Last::Other;
                Ok(None)
            }
            Taken::Step(step) => step,
            Taken::NotOurs => self.take_line(),
        }
    }

    fn take_line(&mut self) -> Step {
        let may_be_heading = self.queue.len() < MAX_TITLE_LINES && !self.table.is_open();
        let line = self.lines.peek()?.map_or("", |line| line.text);
        // Telling prose is slow. Below the top, only a line with a label or a link can be a
        // heading.
        let has_words =
            self.is_at_top || memchr::memchr(b':', line.as_bytes()).is_some() || !line.is_ascii();
        let prose = (may_be_heading && has_words && plain::is_prose(line)).then(|| line.to_owned());
        match (self.plain.take(&mut self.lines, self.side), prose) {
            (Ok(Some(mut record)), _) if matches!(self.plain.last, Last::Message) => {
                self.queue.truncate(self.queue.len().saturating_sub(MESSAGE_HEADING_LINES));
                let date = self.last_prose.split_once([':', '：']).map(|(_, date)| trimmed(date));
                let is_date = |date: &&str| date.contains(char::is_numeric) && !date.contains("//");
                record.metadata.date = date.filter(is_date).map(str::to_owned);
                Ok(Some(record))
            }
            (step @ (Err(_) | Ok(None)), Some(prose)) => {
                self.holds_prose |= step.is_err();
                self.queue.extend(step.err().map(Err));
                if !trimmed(&prose).is_empty() {
                    self.last_prose = prose;
                }
                Ok(None)
            }
            (step, _) => step,
        }
    }

    fn read_tree(&self, tree: &GameText) -> Result<Record, Cause> {
        if sgf::is_sgf(&tree.text) { sgf::read(tree, self.side) } else { ggf::read(&tree.text) }
    }

    fn count_game(&mut self, game: Result<Record, Cause>, last: Last) -> Step {
        self.plain.last = last;
        self.games += 1;
        Record::at(Place::Game(self.games), game)
    }

    fn take_comment(&mut self, place: Place) -> Step {
        let comment = pgn::take_comment(&mut self.lines)?;
        let comment = comment.ok_or_else(|| Cause::Unclosed("a {comment}").at(place))?;
        // They are one comment of the game, which like the game has a limit.
        if self.plain.preface.len() < MAX_RECORD {
            let separator = if self.plain.preface.is_empty() { "" } else { "\n" };
            self.plain.preface.extend([separator, &comment]);
        }
        Ok(None)
    }
}
