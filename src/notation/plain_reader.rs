//! Reading the notations that have no brackets: a line at a time, with an eye on the one before.

use std::io::BufRead;

use super::diagram::{self, Before};
use super::error::{Cause, Place};
use super::lines::Lines;
use super::plain::{self, Kind};
use super::record::{Record, Step};
use super::training::Scored;
use super::transcript::{self, Sequel};
use super::warning::Concern;
use super::{console, foreign, opening, problem, sensei};
use crate::board::Side;

/// What was read last, which decides the meaning of lines that are no record by themselves.
#[derive(Clone, Copy, Default)]
pub(super) enum Last {
    #[default]
    Nothing,
    Title,
    Diagram(Before),
    /// The lower edge of a diagram, after which Edax's console may chatter.
    DiagramEdge,
    /// The side of a three-line problem, whose title follows.
    ProblemSide,
    /// A result may follow on a line of its own.
    Moves,
    /// The lines that continue it belong to the same fault.
    FaultyMoves,
    /// A result and comments may follow.
    Pgn,
    Other,
}

#[derive(Default)]
pub(super) struct PlainReader {
    pub last: Last,
    /// Once the input has had one record of these kinds, it is worth waiting for the rest of the
    /// next.
    has_problems: bool,
    has_sensei_games: bool,
}

impl PlainReader {
    /// Whether a comment in braces, or after a semicolon, may stand here.
    pub fn may_be_in_pgn(&self) -> bool {
        matches!(self.last, Last::Nothing | Last::Title | Last::Pgn)
    }

    /// Whether this line is the title of a three-line problem, whatever else it looks like.
    pub fn takes_as_title(&mut self, line: &str) -> bool {
        let is_due = matches!(self.last, Last::ProblemSide);
        if is_due {
            self.last = Last::Other;
        }
        is_due && problem::is_title(line)
    }

    /// Takes the record that begins at the current line. `side` is for boards that state none.
    pub fn take(&mut self, lines: &mut Lines<impl BufRead>, side: Option<Side>) -> Step {
        let Some(line) = lines.peek()? else { return Ok(None) };
        let (place, text) = (Place::Line(line.number), plain::content(line.text).into_owned());
        if matches!(self.last, Last::Moves) && sensei::is_entry(line.text) {
            lines.warn(Concern::Late);
            lines.advance();
            self.has_sensei_games = true;
            return Ok(None);
        }
        let whole_line = foreign::spreadsheet_error(line.text).map(Err);
        if let Some(read) = whole_line.or_else(|| opening::read(line.text)) {
            lines.advance();
            self.last = Last::Other;
            return Record::at(place, read);
        }
        if self.skips(line.text, &text) {
            lines.advance();
            return Ok(None);
        }
        match plain::kind(&text) {
            Kind::Diagram(_) if foreign::bitboards(&text).is_none() => {
                self.take_diagram(lines, side)
            }
            kind => self.take_line(lines, &text, &kind, place, side),
        }
    }

    /// Whether a line is blank, a comment, the title, or the tail of the record before it.
    fn skips(&mut self, line: &str, text: &str) -> bool {
        let is_pgn_comment = || line.trim_start().starts_with([';', '；']);
        match self.last {
            _ if text.is_empty() || is_markdown_fence(text) => true,
            Last::Nothing | Last::Title if is_pgn_comment() && plain::is_title(text) => true,
            Last::Nothing | Last::Title if console::may_come_first(text) => true,
            Last::Nothing if plain::is_title(text) => {
                self.last = Last::Title;
                true
            }
            Last::Title => console::is_chatter(text) && plain::is_title(text),
            Last::Diagram(_) | Last::DiagramEdge => console::is_chatter(text),
            Last::Pgn => is_pgn_comment() || transcript::is_result(text),
            Last::Moves => transcript::is_result(text),
            Last::FaultyMoves => {
                transcript::is_result(text)
                    || plain::is_continuation(text)
                    || sensei::is_entry(line)
            }
            Last::Nothing | Last::ProblemSide | Last::Other => false,
        }
    }

    fn take_line(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        text: &str,
        kind: &Kind,
        place: Place,
        side: Option<Side>,
    ) -> Step {
        let read = plain::read_line(text, kind, side);
        if side.is_none() && Scored::of(text).is_some_and(|scored| scored.is_side()) {
            lines.warn(Concern::DigitForSide);
        }
        lines.advance();
        if let Some(discs) = problem::first_line(text)
            && let Some(side) = problem::take_side(lines, read.is_err(), self.has_problems)?
        {
            (self.last, self.has_problems) = (Last::ProblemSide, true);
            return Record::at(place, Ok(discs.with_side(side).into()));
        }
        self.last = if matches!(kind, Kind::Fen) { Last::Other } else { Last::FaultyMoves };
        let (mut record, sequel) = read.map_err(|cause: Cause| cause.at(place))?;
        if sequel == Sequel::Possible {
            plain::play_continuations(&mut record.game, lines)?;
        }
        let has_moves = !record.game.moves().is_empty();
        self.last = if has_moves { Last::Moves } else { Last::Other };
        if has_moves && sensei::take_entries(lines, &mut record.metadata, self.has_sensei_games)? {
            self.has_sensei_games = true;
        }
        Record::at(place, Ok(record))
    }

    fn take_diagram(&mut self, lines: &mut Lines<impl BufRead>, side: Option<Side>) -> Step {
        let before = if let Last::Diagram(before) = self.last { before } else { Before::NoDiagram };
        let step = diagram::take(lines, before, side);
        self.last = match &step {
            Ok(Some(record)) => Last::Diagram(Before::Diagram(record.game.start().side_to_move())),
            Ok(None) => Last::DiagramEdge,
            Err(_) => Last::Diagram(Before::FaultyDiagram),
        };
        step
    }
}

/// Text that is copied from a chat or a forum comes between these.
fn is_markdown_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic))
}
