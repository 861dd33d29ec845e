//! Reading boards, diagrams and transcripts a line at a time. What a line means can depend on the
//! record before it.

use std::io::{self, BufRead};

use super::caption::{self, Score};
use super::characters::is_square;
use super::diagram::{self, Before};
use super::diagram_line::Part;
use super::error::{Cause, Concern, Place, ReadError};
use super::lines::Lines;
use super::obf::Scored;
use super::plain::{self, Kind};
use super::record::{Record, Step};
use super::transcript::{self, Sequel};
use super::{board, diagram_line, foreign, opening, pgn};
use crate::board::Side;

/// The most lines that a board in brackets is spread over: its size, its rows and its side.
const MAX_BRACKETED_LINES: usize = 12;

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
    /// A transcript, whose result or names may still arrive.
    Moves,
    /// A game with a score line, as an app shares it. The prose above it was its heading.
    Message,
    /// Moves with a fault. The lines that continue them are skipped, so that there is only one
    /// error.
    FaultyMoves,
    /// A PGN game, which a result and comments may follow.
    Pgn,
    Other,
}

#[derive(Default)]
pub(super) struct PlainReader {
    pub last: Last,
    /// Whether the input has had a three-line problem, and a game of Sensei. After the first, the
    /// reader waits for the later lines of the next one, even on a pipe.
    has_problems: bool,
    has_sensei_games: bool,
    /// The comments in braces since the last record, which belong to a PGN game that follows.
    pub preface: String,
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
        is_due && is_problem_title(line)
    }

    /// Takes the record that begins at the current line. `side` is for boards that state none.
    pub fn take(&mut self, lines: &mut Lines<impl BufRead>, side: Option<Side>) -> Step {
        let Some(line) = lines.peek()? else { return Ok(None) };
        let (place, text) = (Place::Line(line.number), plain::content(line.text).into_owned());
        if matches!(self.last, Last::Moves) && self.is_late_caption(line.text, &text) {
            lines.warn(Concern::Late);
            lines.advance();
            return Ok(None);
        }
        let is_first = || transcript::first_number(&text).is_none_or(|number| number == 1);
        if transcript::is_annotated(&text) && is_first() {
            return self.take_movetext(lines, Record::default(), Sequel::Impossible, place);
        }
        let whole_line = foreign::spreadsheet_error(line.text).map(Err);
        if let Some(read) = whole_line.or_else(|| opening::read(line.text)) {
            lines.advance();
            self.last = Last::Other;
            let mut record = read.map_err(|cause| cause.at(place))?;
            self.take_caption(lines, &mut record, place)?;
            return Record::at(place, Ok(record));
        }
        if board::after_bracket(&text).is_some() {
            return self.take_bracketed(lines, text, place, side);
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

    /// Whether a line belongs to a transcript that was returned before the line arrived.
    fn is_late_caption(&mut self, line: &str, text: &str) -> bool {
        let is_entry = caption::is_entry(line);
        self.has_sensei_games |= is_entry;
        is_entry || transcript::is_result(text) || caption::score_line(line).is_some()
    }

    /// Whether a line is blank, a comment, the title, or the tail of the record before it.
    fn skips(&mut self, line: &str, text: &str) -> bool {
        let is_pgn_comment = || line.trim_start().starts_with([';', '；']);
        match self.last {
            _ if text.is_empty() || is_markdown_fence(text) => true,
            Last::Nothing | Last::Title if is_pgn_comment() && plain::is_title(text) => true,
            Last::Nothing | Last::Title if diagram_line::may_come_first(text) => true,
            Last::Nothing if plain::is_title(text) => {
                self.last = Last::Title;
                true
            }
            Last::Title => diagram_line::is_chatter(text) && plain::is_title(text),
            Last::Diagram(_) | Last::DiagramEdge => diagram_line::is_chatter(text),
            Last::Pgn => is_pgn_comment() || transcript::is_result(text),
            Last::FaultyMoves => {
                transcript::is_result(text)
                    || plain::is_continuation(text)
                    || caption::is_entry(line)
            }
            Last::Nothing | Last::ProblemSide | Last::Moves | Last::Message | Last::Other => false,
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
        let mut last_line = lines.number();
        if side.is_none() && Scored::of(text).is_some_and(|scored| scored.is_side()) {
            lines.warn(Concern::DigitForSide);
        }
        lines.advance();
        if let Some(discs) = problem_discs(text)
            && let Some(side) = take_problem_side(lines, read.is_err(), self.has_problems)?
        {
            (self.last, self.has_problems) = (Last::ProblemSide, true);
            return Record::at(place, Ok(discs.with_side(side).into()));
        }
        self.last = if matches!(kind, Kind::Fen) { Last::Other } else { Last::FaultyMoves };
        let (mut record, mut sequel) = read.map_err(|cause: Cause| cause.at(place))?;
        while sequel != Sequel::Impossible
            && let Some((number, text)) = plain::peek_content(lines)?
        {
            let goes_on = sequel.goes_on_in(&text, number > last_line + 1);
            let raw = lines.peek()?.map_or("", |line| line.text);
            // The number makes a line that begins with a move count as numbered moves.
            if pgn::opens_annotation(raw)
                || goes_on && transcript::is_annotated(&format!("1. {text}"))
            {
                return self.take_movetext(lines, record, sequel, place);
            }
            if !goes_on {
                break;
            }
            lines.advance();
            last_line = number;
            sequel = transcript::play_line(&mut record, &text, sequel)
                .map_err(|cause| cause.at(Place::Line(number)))?;
        }
        self.last = Last::Other;
        if !record.game.moves().is_empty() {
            self.take_caption(lines, &mut record, place)?;
        }
        Record::at(place, Ok(record))
    }

    /// Takes the lines after a transcript that give its result, its players and the like.
    fn take_caption(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        record: &mut Record,
        place: Place,
    ) -> Result<(), ReadError> {
        self.last = Last::Moves;
        if caption::take_score(lines, record)? == Some(Score::WithNames) {
            // What passed for the name of an opening was a label such as `Moves:`.
            record.metadata.tags.retain(|(key, _)| key != opening::TAG);
            self.last = Last::Message;
        } else if record.metadata.tags.is_empty() {
            self.has_sensei_games |= caption::take_entries(lines, record, self.has_sensei_games)?;
        } else {
            self.last = Last::Other;
        }
        if record.metadata.result.is_some_and(|result| result.contradicts(&record.game)) {
            lines.warnings.add(Some(place), Concern::ResultDiffers);
        }
        Ok(())
    }

    /// Takes moves with comments, marks or side lines, which are PGN without tags. `record` has the
    /// moves of any lines before the current one.
    fn take_movetext(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        record: Record,
        sequel: Sequel,
        place: Place,
    ) -> Step {
        self.last = Last::Pgn;
        let preface = std::mem::take(&mut self.preface);
        Record::at(place, pgn::take_movetext(lines, &record.game, sequel, &preface)?)
    }

    /// Takes a board as GGF's `BO` spells it, whose first line is `text`.
    fn take_bracketed(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        mut text: String,
        place: Place,
        side: Option<Side>,
    ) -> Step {
        lines.advance();
        self.last = Last::Other;
        for _ in 1..MAX_BRACKETED_LINES {
            if text.contains(']') {
                break;
            }
            let is_rest = |(_, line): &(u64, String)| !line.contains('[');
            let Some((_, line)) = plain::peek_content(lines)?.filter(is_rest) else { break };
            text.extend([" ", &line]);
            lines.advance();
        }
        Record::at(place, plain::read_line(&text, &Kind::Board, side).map(|(record, _)| record))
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

/// The discs, if a line could be the first of a three-line problem, as in the FFO's `.pos` files:
/// 64 squares, `Black` or `White`, and a title.
fn problem_discs(line: &str) -> Option<board::Discs> {
    (line.chars().count() == 64).then(|| board::bare(line)).flatten()
}

/// Takes the line with the side to move, if that comes next. `Black to move` counts only if the
/// side `is_needed`, because otherwise it may be the top of a diagram.
fn take_problem_side(
    lines: &mut Lines<impl BufRead>,
    is_needed: bool,
    is_expected: bool,
) -> io::Result<Option<Side>> {
    let side =
        match lines.peek_optional(is_expected)?.map(|line| plain::kind(&plain::content(line.text)))
        {
            Some(Kind::Diagram(Part::LoneSide(side))) => side,
            Some(Kind::Diagram(Part::Statement(side))) if is_needed => side,
            _ => return Ok(None),
        };
    lines.advance();
    Ok(Some(side))
}

/// Whether the line after the side is the title, which may say anything, and not the next record.
fn is_problem_title(line: &str) -> bool {
    let text = plain::content(line);
    let is_game = |(record, _): (Record, _)| record.game.moves().len() != 1;
    let others =
        text.chars().filter(|&character| character.is_alphabetic() && !is_square(character));
    let is_board = board::is_board(&text) && others.count() <= text.len() / 4;
    !is_board && !plain::read_line(&text, &plain::kind(&text), None).is_ok_and(is_game)
}
