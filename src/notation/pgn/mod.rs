//! PGN: tag lines such as `[Black "Name"]`, then numbered moves that may wrap anywhere.

mod moves;
mod termination;
mod write;

use std::io::{self, BufRead};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{anychar, char, space0};
use nom::combinator::{consumed, not, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};

use moves::{Movetext, outcome};
pub(super) use write::write;

use super::characters::{Parsed, fold, folded};
use super::error::Cause;
use super::lines::{LINE_TOO_LONG, Line, Lines, MAX_RECORD, RECORD_TOO_LONG};
use super::record::{Metadata, Record};
use super::tags::{Dialect, without_backslashes};
use super::{board, fen};
use crate::game::Game;

/// Enough characters to hold the key of a tag.
const OPENING_LENGTH: usize = 64;
/// Enough characters to hold a tag that is typed in full-width characters.
const FULL_WIDTH_TAG_LENGTH: usize = 1024;

/// `[Key "`, which is all it takes to tell PGN.
fn tag_start(input: &str) -> Parsed<'_, &str> {
    let key = take_while1(|character: char| character.is_ascii_alphanumeric() || character == '_');
    delimited((space0, char('['), space0), key, (space0, char('"'))).parse(input)
}

/// `[Key "value"]`. Programs write names unescaped, so only a quote before `]` closes the value.
fn tag(input: &str) -> Parsed<'_, (&str, &str)> {
    let end = || (char('"'), space0, char(']'));
    let character = alt((preceded(char('\\'), anychar), preceded(not(end()), anychar)));
    (tag_start, terminated(recognize(many0_count(character)), end())).parse(input)
}

fn without_leading_blanks(line: &str) -> &str {
    line.trim_start_matches(|character| fold(character).is_ascii_whitespace())
}

/// The key of the tag that begins this line.
fn opening_key(line: &str) -> Option<String> {
    let line = without_leading_blanks(line);
    line.chars().next().filter(|&first| fold(first) == '[')?;
    let start: String = line.chars().take(OPENING_LENGTH).map(fold).collect();
    tag_start(&start).ok().map(|(_, key)| key.to_owned())
}

pub(super) fn opens_game(line: &str) -> bool {
    opening_key(line).is_some()
}

#[derive(Default)]
struct GameText {
    metadata: Metadata,
    movetext: Movetext,
    first_key: Option<String>,
    has_start: bool,
    after_blank_line: bool,
    is_mid_line: bool,
    length: usize,
    /// The first fault. Reading goes on after it, to find the end of the game.
    fault: Option<Cause>,
}

/// Takes the game that opens the current line.
pub(super) fn take_game(lines: &mut Lines<impl BufRead>) -> io::Result<Result<Record, Cause>> {
    let mut game = GameText::default();
    while !game.movetext.is_closed()
        && let Some(line) = lines.peek()?
        && !game.ends_before(line.text)
    {
        let taken = game.read(line);
        game.is_mid_line = taken.is_some();
        match taken {
            Some(length) => lines.consume(length),
            None => lines.advance(),
        }
    }
    Ok(game.finish())
}

impl GameText {
    fn ends_before(&self, line: &str) -> bool {
        let Some(key) = opening_key(line) else { return false };
        let starts_over = self.first_key.as_ref() == Some(&key);
        if self.movetext.is_in_comment() {
            // A comment may quote a tag, but one that is never closed must not hide other games.
            !self.is_mid_line && (starts_over || self.after_blank_line)
        } else {
            self.movetext.has_begun || starts_over && self.after_blank_line
        }
    }

    /// Reads the line up to the next tag. Returns how much that was, unless it was all.
    fn read(&mut self, line: Line<'_>) -> Option<usize> {
        let text = without_leading_blanks(line.text);
        self.after_blank_line = text.is_empty();
        let outcome = match text.chars().next().map(fold) {
            _ if line.is_cut => Err(LINE_TOO_LONG),
            _ if self.length > MAX_RECORD => Err(RECORD_TOO_LONG),
            Some('%' | '#') if !self.movetext.is_in_comment() => Ok(None),
            Some('[') if !self.movetext.is_in_comment() && !self.movetext.has_begun => {
                self.read_tag(text).map(|rest| rest.map(|rest| line.text.len() - rest.len()))
            }
            _ => Ok(self.read_moves(line.text)),
        };
        let taken = outcome.unwrap_or_else(|cause| {
            self.fault.get_or_insert(cause);
            // Moves that were not read still mean that the next tag begins another game.
            self.movetext.has_begun |= !text.is_empty() && !text.starts_with('[');
            None
        });
        self.length += taken.unwrap_or(line.text.len());
        taken
    }

    /// Stops before a `[`, since it may begin the next game.
    fn read_moves(&mut self, line: &str) -> Option<usize> {
        let indent = line.len() - without_leading_blanks(line).len();
        let end = line.char_indices().find(|&(index, c)| index > indent && fold(c) == '[');
        let end = end.map(|(index, _)| index);
        let plain = folded(&line[..end.unwrap_or(line.len())]);
        self.movetext.read(&plain, &mut self.fault).continue_value().and(end)
    }

    /// Reads one tag, and returns the rest of the line if there is any. A value is kept as typed,
    /// unless the tag itself is in full-width characters.
    fn read_tag<'a>(&mut self, line: &'a str) -> Result<Option<&'a str>, Cause> {
        let rest = if let Ok((rest, (key, value))) = tag(line) {
            self.add_tag(key, value)?;
            rest
        } else {
            let plain: String = line.chars().take(FULL_WIDTH_TAG_LENGTH).map(fold).collect();
            let fault = |_| Cause::expected("a tag such as [Black \"Name\"]", line);
            let (_, (taken, (key, value))) = consumed(tag).parse(&plain).map_err(fault)?;
            self.add_tag(key, value)?;
            line.char_indices().nth(taken.chars().count()).map_or("", |(end, _)| &line[end..])
        };
        Ok(Some(rest).filter(|rest| !without_leading_blanks(rest).is_empty()))
    }

    fn add_tag(&mut self, key: &str, value: &str) -> Result<(), Cause> {
        self.first_key.get_or_insert_with(|| key.to_owned());
        let plain = folded(value);
        match (key.to_ascii_lowercase().as_str(), plain.trim()) {
            ("fen", "") | ("setup", _) => {}
            ("fen", text) => {
                let start = if fen::is_fen(text) {
                    fen::read(text, None)
                } else {
                    board::parse(text, None)
                }?;
                if std::mem::replace(&mut self.has_start, true)
                    && start != self.movetext.game.start()
                {
                    return Err(Cause::Inconsistent("two FEN tags give different starts"));
                }
                self.movetext.game = Game::new(start);
            }
            ("result", text) => self.metadata.result = self.metadata.result.or(outcome(text)),
            _ => Dialect::Pgn.keep(&mut self.metadata, key, &without_backslashes(value))?,
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Record, Cause> {
        if let Some(fault) = self.fault.or(self.movetext.unclosed()) {
            return Err(fault);
        }
        self.metadata.result = self.metadata.result.or(self.movetext.result);
        self.metadata.ending = self.metadata.tag(termination::KEY).and_then(termination::ending);
        let variations = self.movetext.variations();
        Ok(Record { metadata: self.metadata, variations, ..self.movetext.game.into() })
    }
}

/// Whether a `{...}` comment begins this line. A line of JSON is not to be skipped as one.
pub(super) fn opens_comment(line: &str) -> bool {
    let mut characters = without_leading_blanks(line).chars().map(fold);
    characters.next() == Some('{') && characters.next() != Some('"')
}

/// Skips a `{...}` comment between games. Returns whether it was closed before the next game.
pub(super) fn skip_comment(lines: &mut Lines<impl BufRead>) -> io::Result<bool> {
    while let Some(line) = lines.peek()?.filter(|line| !opens_game(line.text)) {
        if let Some((index, brace)) = line.text.char_indices().find(|&(_, c)| fold(c) == '}') {
            lines.consume(index + brace.len_utf8());
            return Ok(true);
        }
        lines.advance();
    }
    Ok(false)
}
