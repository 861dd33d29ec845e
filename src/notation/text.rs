//! Telling, record by record, which notation a text is in.

use std::io::BufRead;

use super::characters::{fold, folded, is_gap, is_square};
use super::diagram::{self, Before};
use super::error::{Cause, Excerpt, Place, ReadError};
use super::lines::{LINE_TOO_LONG, Lines};
use super::plain::{self, Kind};
use super::record::Record;
use super::transcript::{self, Sequel};
use super::{fen, ggf, obf, pgn, sgf, tree};

/// A line with more digits and square characters than this was probably meant as a board.
const MAX_SQUARES_IN_PROSE: usize = 24;

/// One step of reading: a record, a fault, or `None` for text that is neither.
type Step = Result<Option<Record>, ReadError>;

/// What was read last, which decides the meaning of lines that are no record by themselves.
#[derive(Clone, Copy)]
enum Last {
    Nothing,
    Title,
    Diagram(Before),
    /// A result may follow on a line of its own.
    Moves,
    /// The lines that continue it belong to the same fault.
    FaultyMoves,
    /// A result and comments may follow.
    Pgn,
    Other,
}

pub(super) struct TextReader<R> {
    lines: Lines<R>,
    last: Last,
    games: u64,
    /// The first text that was skipped, until there is a record or a fault to show for the file.
    unexplained: Option<(Place, Excerpt)>,
    has_items: bool,
}

impl<R: BufRead> TextReader<R> {
    pub fn new(lines: Lines<R>) -> TextReader<R> {
        TextReader { lines, last: Last::Nothing, games: 0, unexplained: None, has_items: false }
    }

    pub fn read(&mut self) -> Result<Option<Record>, ReadError> {
        while let Some(line) = self.lines.peek()? {
            let is_blank = || line.text.chars().all(|character| is_gap(fold(character)));
            if !self.has_items && self.unexplained.is_none() && !is_blank() {
                self.unexplained =
                    Some((Place::Line(line.number), Excerpt::of(&folded(line.text))));
            }
            if let Some(item) = self.step().transpose() {
                (self.has_items, self.unexplained) = (true, None);
                return item.map(Some);
            }
        }
        match self.unexplained.take() {
            Some((place, text)) => Err(Cause::NoRecord(text).at(place)),
            None => Ok(None),
        }
    }

    fn step(&mut self) -> Step {
        let Some(line) = self.lines.peek()? else { return Ok(None) };
        let place = Place::Line(line.number);
        let may_be_pgn = matches!(self.last, Last::Nothing | Last::Title | Last::Pgn);
        if tree::opens_game(line.text) {
            let read =
                |text: String| if sgf::is_sgf(&text) { sgf::read(&text) } else { ggf::read(&text) };
            let game = tree::take_game(&mut self.lines)?.and_then(read);
            return self.count_game(game, Last::Other);
        }
        if pgn::opens_game(line.text) {
            let game = pgn::take_game(&mut self.lines)?;
            return self.count_game(game, Last::Pgn);
        }
        if may_be_pgn && pgn::opens_comment(line.text) {
            let is_closed = pgn::skip_comment(&mut self.lines)?;
            return if is_closed {
                Ok(None)
            } else {
                Err(Cause::Unclosed("a {comment}").at(place))
            };
        }
        if line.is_cut {
            self.lines.advance();
            self.last = Last::Other;
            return Err(LINE_TOO_LONG.at(place));
        }
        let text = plain::content(line.text).into_owned();
        let is_pgn_comment = may_be_pgn
            && line.text.trim_start().starts_with([';', '；'])
            && (matches!(self.last, Last::Pgn) || plain::is_title(&text));
        if is_pgn_comment || self.skips(&text) {
            self.lines.advance();
            return Ok(None);
        }
        self.read_plain(&text, place)
    }

    fn count_game(&mut self, game: Result<Record, Cause>, last: Last) -> Step {
        self.last = last;
        self.games += 1;
        let place = Place::Game(self.games);
        Ok(Some(Record { place: Some(place), ..game.map_err(|cause| cause.at(place))? }))
    }

    /// Whether a line is blank, the title, or the tail of the record before it.
    fn skips(&mut self, line: &str) -> bool {
        match self.last {
            _ if line.is_empty() => true,
            Last::Nothing if plain::is_title(line) => {
                self.last = Last::Title;
                true
            }
            Last::Moves | Last::Pgn => transcript::is_result(line),
            Last::FaultyMoves => transcript::is_result(line) || plain::is_continuation(line),
            _ => false,
        }
    }

    fn read_plain(&mut self, line: &str, place: Place) -> Step {
        let kind = plain::kind(line);
        let read = match kind {
            Kind::Diagram(_) => return self.read_diagram(),
            Kind::Board => obf::read(line),
            Kind::Fen => fen::read(line).map(|position| (position.into(), Sequel::Impossible)),
            Kind::Transcript => transcript::read(line),
            Kind::Other => Err(fault_in(line)),
        };
        self.lines.advance();
        let read = read.map_err(|cause| cause.at(place)).and_then(|(mut record, sequel)| {
            if sequel == Sequel::Possible {
                plain::play_continuations(&mut record.game, &mut self.lines)?;
            }
            Ok(Record { place: Some(place), ..record })
        });
        self.last = match &read {
            Ok(record) if record.game.moves().is_empty() => Last::Other,
            Ok(_) => Last::Moves,
            Err(_) if matches!(kind, Kind::Fen) => Last::Other,
            Err(_) => Last::FaultyMoves,
        };
        read.map(Some)
    }

    fn read_diagram(&mut self) -> Step {
        let before = if let Last::Diagram(before) = self.last { before } else { Before::NoDiagram };
        let step = diagram::take(&mut self.lines, before);
        self.last = match &step {
            Ok(Some(record)) => Last::Diagram(Before::Diagram(record.game.start().side_to_move())),
            Ok(None) => Last::Other,
            Err(_) => Last::Diagram(Before::FaultyDiagram),
        };
        step
    }
}

/// The most helpful thing to say about a line that is of no known kind.
fn fault_in(line: &str) -> Cause {
    let is_square_or_digit = |character: &char| is_square(*character) || character.is_ascii_digit();
    let squares = line.chars().filter(is_square_or_digit).count();
    let attempt = if plain::holds_square_name(line) {
        transcript::read(line).err()
    } else {
        (squares > MAX_SQUARES_IN_PROSE).then(|| obf::read(line).err()).flatten()
    };
    attempt.unwrap_or_else(|| Cause::expected("a board, a diagram, moves or a game", line))
}
