//! Bytes to lines of text, in bounded memory and without reading past the line asked for.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::characters::{fold, is_gap};
use super::encoding::{Encoding, Source};
use super::error::{Cause, Concern, Place, Warnings};
use crate::util::lines::{Breaks, End, read_line};

pub(super) const MEBIBYTE: usize = 1 << 20;
/// A longer line comes in pieces of about this size.
pub(super) const MAX_LINE: usize = MEBIBYTE;
/// The longest GGF, PGN or SGF game.
pub(super) const MAX_RECORD: usize = 8 * MEBIBYTE;
/// How far the end of a refused line is looked for. A device such as `/dev/zero` may never end its
/// line.
const MAX_SKIPPED: usize = 256 * MEBIBYTE;
/// How many lines after the first of an SGF game are searched for its `CA`, and how many bytes.
const MAX_ROOT_LINES: usize = 1000;
const MAX_ROOT_BYTES: usize = 64 << 10;

pub(super) const LINE_TOO_LONG: Cause = Cause::TooLong("the line", MAX_LINE / MEBIBYTE);
pub(super) const RECORD_TOO_LONG: Cause = Cause::TooLong("the game", MAX_RECORD / MEBIBYTE);

/// What is left of the current line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub number: u64,
    /// Whether the line is too long, and goes on after `text`.
    pub is_cut: bool,
    /// Whether the line had bytes that are not valid in its encoding.
    pub is_damaged: bool,
}

impl Line<'_> {
    /// Whether it has only blanks, or the separators of an empty row.
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(|character| is_gap(fold(character)))
    }
}

/// A cursor over lines that end in LF, CRLF or CR.
pub(super) struct Lines<R> {
    input: Source<R>,
    /// Whether a read can block, as on a pipe.
    may_wait: bool,
    /// The encoding of the whole input, if it has one.
    fixed: Option<Encoding>,
    /// The encoding that the current SGF game declares, if the input has no fixed one.
    declared: Option<Encoding>,
    pub warnings: Warnings,
    /// Whether any line so far had invalid bytes.
    pub has_had_damage: bool,
    /// The lines that were read ahead in search of `CA`, and are not decoded yet.
    ahead: VecDeque<(Vec<u8>, End)>,
    /// The start of a character at which a long line was cut.
    bytes: Vec<u8>,
    text: String,
    is_damaged: bool,
    /// How much of `text` has been consumed.
    offset: usize,
    number: u64,
    state: State,
    /// A line that ends in CR is returned at once, so the LF that may follow is skipped later.
    after_return: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    BetweenLines,
    Whole,
    Cut,
    /// The rest of a cut line is still to be thrown away.
    Abandoned,
    /// A terminal can go on after its end of input, so the end is remembered.
    Ended,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, encoding: Option<Encoding>, may_wait: bool) -> Lines<R> {
        Lines {
            input: Source::new(input, encoding),
            may_wait,
            fixed: encoding,
            declared: None,
            warnings: Warnings::default(),
            bytes: Vec::new(),
            text: String::new(),
            is_damaged: false,
            has_had_damage: false,
            ahead: VecDeque::new(),
            offset: 0,
            number: 0,
            state: State::BetweenLines,
            after_return: false,
        }
    }

    /// The current line, which is read now if it has not been yet.
    pub fn peek(&mut self) -> io::Result<Option<Line<'_>>> {
        self.skip_abandoned()?;
        if self.state == State::BetweenLines {
            self.text.clear();
            self.offset = 0;
            self.number += 1;
            self.extend()?;
        } else if self.state == State::Cut && self.text.len() - self.offset < MAX_LINE / 4 {
            self.text.drain(..self.offset);
            self.offset = 0;
            self.extend()?;
        }
        let text = &self.text[self.offset..];
        let (number, is_cut) = (self.number, self.state == State::Cut);
        let line = Line { text, number, is_cut, is_damaged: self.is_damaged };
        Ok((self.state != State::Ended).then_some(line))
    }

    /// Whether the next line has begun to arrive. A record that is whole without it must not wait
    /// for it, since the writer of a pipe may in turn be waiting for the answer.
    pub fn has_more_at_hand(&mut self) -> bool {
        !self.may_wait
            || !self.ahead.is_empty()
            || self.state != State::BetweenLines
            || self.input.has_text()
    }

    /// The next line that is not blank, for a record that may or may not go on. It waits for input
    /// only if the record `is_expected` to go on.
    pub fn peek_optional(&mut self, is_expected: bool) -> io::Result<Option<Line<'_>>> {
        while is_expected || self.has_more_at_hand() {
            match self.peek()? {
                Some(line) if line.is_blank() && !line.is_cut => self.advance(),
                _ => return Ok(self.peek()?.filter(|line| !line.is_cut)),
            }
        }
        Ok(None)
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Warns about the line that was read last.
    pub fn warn(&mut self, concern: Concern) {
        self.warnings.add(Some(Place::Line(self.number)), concern);
    }

    /// Whether the current line was decoded by the `CA` of an SGF game.
    pub fn is_declared(&self) -> bool {
        self.declared.is_some_and(|encoding| encoding != Encoding::UNICODE)
    }

    /// Ends the reach of a game's `CA`, unless another game goes on in the same line.
    pub fn end_game(&mut self) {
        if self.state != State::Cut && self.text[self.offset..].trim().is_empty() {
            self.declared = None;
        }
    }

    /// Moves past some bytes of the current line.
    pub fn consume(&mut self, length: usize) {
        self.offset += length;
    }

    /// Moves past the current line, however long it is.
    pub fn advance(&mut self) {
        self.state = match self.state {
            State::Whole => State::BetweenLines,
            State::Cut => State::Abandoned,
            other => other,
        };
    }

    fn skip_abandoned(&mut self) -> io::Result<()> {
        let mut pieces = 0..MAX_SKIPPED / MAX_LINE;
        while self.state == State::Abandoned {
            if pieces.next().is_none() {
                self.state = State::Ended;
                let (number, limit) = (self.number, MAX_SKIPPED / MEBIBYTE);
                let cause =
                    format!("line {number}: no end within {limit} MiB; the rest is not read");
                return Err(io::Error::other(cause));
            }
            self.text.clear();
            self.offset = 0;
            self.extend()?;
            self.advance();
        }
        Ok(())
    }

    fn extend(&mut self) -> io::Result<()> {
        let is_new_line = self.state == State::BetweenLines;
        // This state remains if reading fails, so that a failure ends the input.
        self.state = State::Ended;
        self.state = match self.read_piece(is_new_line)? {
            End::Limit => State::Cut,
            End::OfInput if is_new_line && self.text.is_empty() => State::Ended,
            End::Break(_) | End::OfInput => State::Whole,
        };
        Ok(())
    }

    fn read_piece(&mut self, is_new_line: bool) -> io::Result<End> {
        let mut bytes = std::mem::take(&mut self.bytes);
        let end = match self.ahead.pop_front() {
            Some((piece, end)) => {
                bytes.extend(piece);
                end
            }
            None => self.read_bytes(&mut bytes)?,
        };
        if is_new_line && self.fixed.is_none() && self.ahead.is_empty() && opens_root(&bytes) {
            self.declared = self.find_label(&bytes, end)?.or(self.declared);
        }
        let encoding = self.declared.unwrap_or(Encoding::UNICODE);
        let length =
            if end == End::Limit { encoding.whole_characters(&bytes) } else { bytes.len() };
        let (text, is_invalid) = encoding.decode(&bytes[..length]);
        // Input in any other fixed encoding has become UTF-8 already, and shows its faults only so.
        let transcoded = self.fixed.filter(|&fixed| fixed != Encoding::UNICODE);
        self.is_damaged =
            is_invalid || transcoded.is_some() && text.contains(char::REPLACEMENT_CHARACTER);
        self.text += &text;
        bytes.drain(..length);
        self.bytes = bytes;
        if self.is_damaged && !std::mem::replace(&mut self.has_had_damage, true) {
            self.warn(Concern::InvalidBytes(transcoded.unwrap_or(encoding).0.name()));
        }
        Ok(end)
    }

    fn read_bytes(&mut self, bytes: &mut Vec<u8>) -> io::Result<End> {
        loop {
            let end = read_line(&mut self.input, bytes, MAX_LINE, Breaks::LineFeedOrReturn)?;
            let after_return = std::mem::replace(&mut self.after_return, end == End::Break(b'\r'));
            if !(after_return && end == End::Break(b'\n') && bytes.is_empty()) {
                return Ok(end);
            }
        }
    }

    /// Looks for `CA` in the first line of a game, and in the lines after it up to the first move
    /// or the end of the game. It has to be known before any of them is decoded.
    fn find_label(&mut self, first_line: &[u8], mut end: End) -> io::Result<Option<Encoding>> {
        let mut length = 0;
        loop {
            let line = self.ahead.back().map_or(first_line, |(line, _)| line);
            let label = Encoding::declared_in(line);
            length += line.len();
            let is_last = !matches!(end, End::Break(_))
                || length > MAX_ROOT_BYTES
                || self.ahead.len() == MAX_ROOT_LINES
                || line.contains(&b')') && !line.trim_ascii_end().ends_with(b"]")
                || line.windows(3).any(|it| matches!(it, b";B[" | b";W["));
            if label.is_some() || is_last {
                return Ok(label);
            }
            let mut next = Vec::new();
            end = self.read_bytes(&mut next)?;
            self.ahead.push_back((next, end));
        }
    }
}

/// Whether a line begins as SGF does: with `(;`, or with `(` alone.
fn opens_root(line: &[u8]) -> bool {
    let rest = line.trim_ascii_start().strip_prefix(b"(").map(<[u8]>::trim_ascii_start);
    rest.is_some_and(|rest| matches!(rest, [] | [b';', ..]) && !rest.starts_with(b";GM[Othello]"))
}

/// Fills `bytes` up to `length`, or as far as the input goes.
pub(super) fn read_up_to<'a>(
    input: &mut impl BufRead,
    length: usize,
    bytes: &'a mut Vec<u8>,
) -> io::Result<&'a [u8]> {
    let missing = length.saturating_sub(bytes.len());
    io::Read::read_to_end(&mut io::Read::take(input, missing as u64), bytes)?;
    Ok(bytes)
}
