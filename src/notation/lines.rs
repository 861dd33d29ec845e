//! Bytes to lines of text, in bounded memory and without reading past the line asked for.

use std::io::{self, BufRead};

use super::characters::{fold, is_gap};
use super::encoding::Encoding;
use super::error::{Cause, Place};
use super::source::Source;
use super::warning::{Concern, Warnings};
use crate::util::lines::{Breaks, End, read_line};

pub(super) const MEBIBYTE: usize = 1 << 20;
/// A longer line comes in pieces of about this size.
pub(super) const MAX_LINE: usize = MEBIBYTE;
/// The longest GGF, PGN or SGF game.
pub(super) const MAX_RECORD: usize = 8 * MEBIBYTE;
/// How far the end of a refused line is looked for. In a device it may never come.
const MAX_SKIPPED: usize = 256 * MEBIBYTE;

pub(super) const LINE_TOO_LONG: Cause = Cause::TooLong("the line", MAX_LINE / MEBIBYTE);
pub(super) const RECORD_TOO_LONG: Cause = Cause::TooLong("the game", MAX_RECORD / MEBIBYTE);

/// What is left of the current line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub number: u64,
    /// Whether the line is too long, and goes on after `text`.
    pub is_cut: bool,
    /// The encoding that the line was read in.
    pub encoding: Encoding,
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
    /// Or else the one that the current game has declared.
    declared: Option<Encoding>,
    pub warnings: Warnings,
    /// The start of a character at which a long line was cut.
    bytes: Vec<u8>,
    text: String,
    text_encoding: Encoding,
    /// A line is decoded again at most once, or many games on it would take quadratic time.
    is_recoded: bool,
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
            text_encoding: Encoding::UNICODE,
            is_recoded: false,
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
        let line = Line { text, number, is_cut, encoding: self.text_encoding };
        Ok((self.state != State::Ended).then_some(line))
    }

    /// Whether the next line has begun to arrive. A record that is whole without it must not wait
    /// for it, since the writer of a pipe may in turn be waiting for the answer.
    pub fn has_more_at_hand(&mut self) -> bool {
        !self.may_wait || self.state != State::BetweenLines || self.input.has_text()
    }

    /// The next line that is not blank, for a record that may or may not go on. Unless it is
    /// expected to, only a line that is at hand.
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

    /// Reads the rest of the game that began on `first_line` in the encoding that it declares.
    /// False if that is not its own to choose, or comes too late.
    pub fn declare(&mut self, encoding: Encoding, first_line: u64) -> bool {
        let needs_recoding = encoding != self.text_encoding;
        if self.fixed.is_some()
            || encoding == Encoding::UNICODE
            || needs_recoding && self.is_recoded
        {
            return false;
        }
        self.declared = Some(encoding);
        self.warnings.withdraw(first_line, Concern::Guessed);
        if needs_recoding {
            let bytes = self.text_encoding.encode(&self.text[self.offset..]);
            (self.text, self.offset) = (encoding.decode(&bytes).into_owned(), 0);
            (self.text_encoding, self.is_recoded) = (encoding, true);
        }
        true
    }

    /// Ends the reach of a declared encoding, with the current line.
    pub fn end_game(&mut self) {
        self.declared = None;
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
        // Stays if reading fails, so that a failure ends the input.
        self.state = State::Ended;
        self.state = match self.read_piece()? {
            End::Limit => State::Cut,
            End::OfInput if is_new_line && self.text.is_empty() => State::Ended,
            End::Break(_) | End::OfInput => State::Whole,
        };
        Ok(())
    }

    fn read_piece(&mut self) -> io::Result<End> {
        let end = loop {
            let breaks = Breaks::LineFeedOrReturn;
            let end = read_line(&mut self.input, &mut self.bytes, MAX_LINE, breaks)?;
            let after_return = std::mem::replace(&mut self.after_return, end == End::Break(b'\r'));
            if !(after_return && end == End::Break(b'\n') && self.bytes.is_empty()) {
                break end;
            }
        };
        self.decode(end == End::Limit);
        Ok(end)
    }

    fn decode(&mut self, is_cut: bool) {
        let expected = self.declared.unwrap_or(Encoding::UNICODE);
        let length = if is_cut { expected.whole_characters(&self.bytes) } else { self.bytes.len() };
        let (text, encoding) = expected.decode_line(&self.bytes[..length]);
        let concern = match self.fixed {
            _ if encoding != expected => Some(Concern::Guessed),
            fixed => fixed.and_then(|fixed| fixed.concern_about(&text)),
        };
        self.text += &text;
        self.bytes.drain(..length);
        (self.text_encoding, self.is_recoded) = (encoding, false);
        if let Some(concern) = concern {
            self.warn(concern);
        }
    }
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
