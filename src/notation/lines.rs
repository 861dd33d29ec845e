//! Bytes to lines of text, in bounded memory and without reading past the line asked for.

use std::io::{self, BufRead};

use super::error::Cause;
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// Bytes that are not UTF-8 are read as Latin-1.
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// What is left of the current line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub number: u64,
    /// Whether the line is too long, and goes on after `text`.
    pub is_cut: bool,
}

/// A cursor over lines that end in LF, CRLF or CR.
pub(super) struct Lines<R> {
    input: R,
    encoding: Encoding,
    bytes: Vec<u8>,
    text: String,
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
    pub fn new(input: R, encoding: Encoding) -> Lines<R> {
        Lines {
            input,
            encoding,
            bytes: Vec::new(),
            text: String::new(),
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
        let line = Line { text, number: self.number, is_cut: self.state == State::Cut };
        Ok((self.state != State::Ended).then_some(line))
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
        match self.encoding {
            Encoding::Utf8 => self.read_utf8(),
            Encoding::Utf16LittleEndian => self.read_utf16(u16::from_le_bytes),
            Encoding::Utf16BigEndian => self.read_utf16(u16::from_be_bytes),
        }
    }

    fn read_utf8(&mut self) -> io::Result<End> {
        let stop = loop {
            let end =
                read_line(&mut self.input, &mut self.bytes, MAX_LINE, Breaks::LineFeedOrReturn)?;
            let after_return = std::mem::replace(&mut self.after_return, end == End::Break(b'\r'));
            if !(after_return && end == End::Break(b'\n') && self.bytes.is_empty()) {
                break end;
            }
        };
        self.decode_utf8(stop);
        Ok(stop)
    }

    fn decode_utf8(&mut self, stop: End) {
        // A character that the limit cut in two is kept for the next piece.
        let broken_end = match stop {
            End::Limit => self.bytes.utf8_chunks().last().map_or(0, |last| last.invalid().len()),
            End::Break(_) | End::OfInput => 0,
        };
        let length = self.bytes.len() - broken_end;
        if let Ok(text) = str::from_utf8(&self.bytes[..length]) {
            self.text += text;
        } else {
            for chunk in self.bytes[..length].utf8_chunks() {
                self.text += chunk.valid();
                self.text.extend(chunk.invalid().iter().copied().map(char::from));
            }
        }
        self.bytes.drain(..length);
    }

    fn read_utf16(&mut self, unit_from: fn([u8; 2]) -> u16) -> io::Result<End> {
        let mut units = Vec::new();
        let stop = loop {
            self.bytes.clear();
            let unit = match *read_up_to(&mut self.input, 2, &mut self.bytes)? {
                [] => break End::OfInput,
                [first, second] => unit_from([first, second]),
                _ => char::REPLACEMENT_CHARACTER as u16,
            };
            let character = char::from_u32(unit.into());
            let after_return = std::mem::replace(&mut self.after_return, character == Some('\r'));
            match character {
                Some('\n') if after_return => {}
                Some('\n' | '\r') => break End::Break(b'\n'),
                _ => units.push(unit),
            }
            // Half of a surrogate pair is no character, and no place to cut.
            if units.len() > MAX_LINE + usize::from(character.is_none()) {
                break End::Limit;
            }
        };
        self.text += &String::from_utf16_lossy(&units);
        Ok(stop)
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
