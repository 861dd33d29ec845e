//! The detector: it tells, record by record, which notation a text is in.

use std::collections::VecDeque;
use std::io::BufRead;

use super::characters::folded;
use super::error::{Cause, Excerpt, Place, ReadError};
use super::json::{self, Json};
use super::lines::{LINE_TOO_LONG, Lines};
use super::plain_reader::{Last, PlainReader};
use super::record::{Record, Step};
use super::table::{Table, Taken};
use super::tree::{self, Tree};
use super::{ggf, pgn, plain, sgf};
use crate::board::Side;

/// So many lines of prose above the header of a table are its title.
const MAX_TITLE_LINES: usize = 8;

pub(super) struct TextReader<R> {
    pub lines: Lines<R>,
    /// The side to move on a board that states none.
    side: Option<Side>,
    json: Json,
    table: Table,
    plain: PlainReader,
    games: u64,
    /// What is to be returned next. At the top, faults wait here in case a header follows.
    queue: VecDeque<Result<Record, ReadError>>,
    is_at_top: bool,
    /// The first text that was skipped, until there is a record or a fault to show for the file.
    unexplained: Option<(Place, Excerpt)>,
}

impl<R: BufRead> TextReader<R> {
    pub fn new(lines: Lines<R>, side: Option<Side>) -> TextReader<R> {
        let (json, table, plain, queue) = Default::default();
        let (games, is_at_top, unexplained) = (0, true, None);
        TextReader { lines, side, json, table, plain, games, queue, is_at_top, unexplained }
    }

    pub fn read(&mut self) -> Step {
        while self.queue.is_empty() || self.is_at_top && self.lines.has_more_at_hand() {
            let Some(line) = self.lines.peek()? else { break };
            if self.is_at_top && self.unexplained.is_none() && !line.is_blank() {
                self.unexplained =
                    Some((Place::Line(line.number), Excerpt::of(&folded(line.text))));
            }
            if let Some(item) = self.step().transpose() {
                self.is_at_top = false;
                self.queue.push_back(item);
            }
        }
        let unexplained = self.unexplained.take();
        self.is_at_top = false;
        match self.queue.pop_front() {
            Some(item) => item.map(Some),
            None => self.json.finish().and(
                unexplained.map_or(Ok(None), |(place, text)| Err(Cause::NoRecord(text).at(place))),
            ),
        }
    }

    /// Takes what begins at the cursor. The order of the tests matters: the most distinct come
    /// first.
    fn step(&mut self) -> Step {
        let Some(line) = self.lines.peek()? else { return Ok(None) };
        let (number, place) = (line.number, Place::Line(line.number));
        if self.plain.takes_as_title(line.text)
            && !tree::opens_game(line.text)
            && !pgn::opens_game(line.text)
        {
            self.lines.advance();
            Ok(None)
        } else if self.json.claims(line.text) {
            self.json.take(&mut self.lines, self.side)
        } else if tree::opens_game(line.text) {
            let game = tree::take_game(&mut self.lines)?.and_then(|tree| self.read_tree(&tree));
            self.count_game(game, Last::Other)
        } else if pgn::opens_game(line.text) {
            let game = pgn::take_game(&mut self.lines)?;
            self.count_game(game, Last::Pgn)
        } else if json::is_lone_brace(line.text) {
            self.lines.advance();
            match self.lines.peek_optional(true)? {
                Some(next) if json::begins_with_key(next.text) => {
                    json::take_object(&mut self.lines, "{\n", number, self.side)
                }
                _ if self.plain.may_be_in_pgn() => self.skip_comment(place),
                _ => Err(Cause::expected("a JSON object", "{").at(place)),
            }
        } else if self.plain.may_be_in_pgn() && pgn::opens_comment(line.text) {
            self.skip_comment(place)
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
                self.queue.clear();
                self.plain.last = Last::Other;
                Ok(None)
            }
            Taken::Step(step) => step,
            Taken::NotOurs => {
                let may_be_title = self.is_at_top
                    && self.queue.len() < MAX_TITLE_LINES
                    && !self.table.is_open()
                    && self.lines.peek()?.is_some_and(|line| plain::is_prose(line.text));
                match self.plain.take(&mut self.lines, self.side) {
                    Err(fault) if may_be_title => {
                        self.queue.push_back(Err(fault));
                        Ok(None)
                    }
                    step => step,
                }
            }
        }
    }

    fn read_tree(&self, tree: &Tree) -> Result<Record, Cause> {
        if sgf::is_sgf(&tree.text) { sgf::read(tree, self.side) } else { ggf::read(&tree.text) }
    }

    fn count_game(&mut self, game: Result<Record, Cause>, last: Last) -> Step {
        self.plain.last = last;
        self.games += 1;
        Record::at(Place::Game(self.games), game)
    }

    fn skip_comment(&mut self, place: Place) -> Step {
        let is_closed = pgn::skip_comment(&mut self.lines)?;
        if is_closed { Ok(None) } else { Err(Cause::Unclosed("a {comment}").at(place)) }
    }
}
