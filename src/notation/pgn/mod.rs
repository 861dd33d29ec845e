//! PGN: tag lines such as `[Black "Name"]`, then numbered moves that may wrap anywhere. The tags
//! may be missing.

mod moves;
mod write;

use std::io::{self, BufRead};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{anychar, char, space0};
use nom::combinator::{consumed, not, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};

use moves::Movetext;
pub(super) use write::{termination, write};

use super::characters::{Parsed, fold, folded, without_leading_blanks};
use super::error::Cause;
use super::lines::{LINE_TOO_LONG, Line, Lines, MAX_RECORD, RECORD_TOO_LONG};
use super::record::{Metadata, Outcome, Record, TERMINATION};
use super::tags::{Dialect, without_backslashes};
use super::transcript::{self, Sequel};
use super::{board, fen, parentheses};
use crate::game::Game;

/// Enough characters to hold the key of a tag.
const OPENING_LENGTH: usize = 64;
/// Enough characters to hold a tag that is typed in full-width characters.
const FULL_WIDTH_TAG_LENGTH: usize = 1024;

/// `[Key "`, which is enough to recognise PGN.
fn tag_start(input: &str) -> Parsed<'_, &str> {
    let key = take_while1(|character: char| character.is_ascii_alphanumeric() || character == '_');
    delimited((space0, char('['), space0), key, (space0, char('"'))).parse(input)
}

/// `[Key "value"]`. Programs write names unescaped, so only a quote before `]` closes the value.
fn tag(input: &str) -> Parsed<'_, (&str, &str)> {
    let end = || (char('"'), space0, char(']'));
    // After an invalid byte, a backslash is the second half of a character in Shift_JIS or Big5.
    let damaged = terminated(char(char::REPLACEMENT_CHARACTER), (char('\\'), peek(end())));
    let character = alt((damaged, preceded(char('\\'), anychar), preceded(not(end()), anychar)));
    (tag_start, terminated(recognize(many0_count(character)), end())).parse(input)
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
    /// The value of the `Result` tag, which means nothing without the moves.
    result: Option<String>,
    /// Without tags, only the moves show where the game ends.
    is_untagged: bool,
    after_blank_line: bool,
    is_mid_line: bool,
    length: usize,
    /// The first fault. Reading goes on after it, to find the end of the game.
    fault: Option<Cause>,
}

/// Takes the game whose first tag opens the current line. `preface` has the comments before it.
pub(super) fn take_game(
    lines: &mut Lines<impl BufRead>,
    preface: &str,
) -> io::Result<Result<Record, Cause>> {
    let movetext = Movetext::after(preface, &Game::default(), Sequel::Impossible);
    take(lines, GameText { movetext, ..GameText::default() })
}

/// Takes a game that has no tags, from the current line on. It has begun with the moves of `game`
/// if its first lines passed for a transcript.
pub(super) fn take_movetext(
    lines: &mut Lines<impl BufRead>,
    game: &Game,
    sequel: Sequel,
    preface: &str,
) -> io::Result<Result<Record, Cause>> {
    let movetext = Movetext::after(preface, game, sequel);
    take(lines, GameText { movetext, is_untagged: true, ..GameText::default() })
}

fn take(lines: &mut Lines<impl BufRead>, mut game: GameText) -> io::Result<Result<Record, Cause>> {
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
        let Some(key) = opening_key(line) else {
            let may_end = self.is_untagged && self.length > 0 && self.movetext.unclosed().is_none();
            return may_end && !self.goes_on_in(line);
        };
        let starts_over = self.first_key.as_ref() == Some(&key);
        if self.movetext.is_in_comment() {
            // A comment may quote a tag, but one that is never closed must not hide other games.
            !self.is_mid_line && (starts_over || self.after_blank_line)
        } else {
            self.movetext.has_begun || starts_over && self.after_blank_line
        }
    }

    /// Whether a line belongs to a game without tags, outside any comment or side line.
    fn goes_on_in(&self, line: &str) -> bool {
        let text = folded(line);
        let text = text.trim();
        let sequel = self.movetext.sequel;
        text.is_empty()
            || text.starts_with([';', '%'])
            || opens_annotation(line)
            || text.split(' ').next().is_some_and(transcript::is_result)
            || sequel.goes_on_in(text, self.after_blank_line)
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
            _ => Ok(self.movetext.read(line.text, &mut self.fault)),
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
                    && start != self.movetext.builder.main_line().start()
                {
                    return Err(Cause::Inconsistent("two FEN tags give different starts"));
                }
                self.movetext.builder.set_start(start);
            }
            ("result", text) => {
                self.result = self.result.take().or(Outcome::typed(text).map(|_| text.to_owned()))
            }
            _ => Dialect::Pgn.keep(&mut self.metadata, key, &without_backslashes(value))?,
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Record, Cause> {
        if let Some(fault) = self.fault.or(self.movetext.unclosed()) {
            return Err(fault);
        }
        let game = self.movetext.builder.main_line();
        let tagged = self.result.and_then(|text| Outcome::typed_for(game, &text));
        self.metadata.result = tagged.or(self.movetext.result);
        self.metadata.ending = self.metadata.tag(TERMINATION).and_then(write::ending);
        Ok(Record { metadata: self.metadata, ..self.movetext.builder.finish() })
    }
}

/// Whether a `{...}` comment begins this line. A line of JSON is not to be skipped as one.
pub(super) fn opens_comment(line: &str) -> bool {
    let mut characters = without_leading_blanks(line).chars().map(fold);
    characters.next() == Some('{') && characters.next() != Some('"')
}

/// Whether a comment, a mark or a side line begins this line, as in moves that are wrapped.
pub(super) fn opens_annotation(line: &str) -> bool {
    match without_leading_blanks(line).chars().next().map(fold) {
        Some('$' | '!' | '?') => true,
        Some('(') => !parentheses::opens_game(line) && !transcript::is_result(&folded(line)),
        _ => opens_comment(line),
    }
}

/// Takes a `{...}` comment between games. Returns its text, unless the next game begins before it
/// is closed. Its opening brace may have been consumed.
pub(super) fn take_comment(lines: &mut Lines<impl BufRead>) -> io::Result<Option<String>> {
    let mut text = String::new();
    while let Some(line) = lines.peek()?.filter(|line| !opens_game(line.text)) {
        let brace = line.text.char_indices().find(|&(_, character)| fold(character) == '}');
        text += &line.text[..brace.map_or(line.text.len(), |(index, _)| index)];
        if let Some((index, brace)) = brace {
            lines.consume(index + brace.len_utf8());
            let opened = without_leading_blanks(&text).strip_prefix(['{', '｛']);
            return Ok(Some(opened.unwrap_or(&text).to_owned()));
        }
        text.push('\n');
        text.truncate(text.floor_char_boundary(MAX_RECORD));
        lines.advance();
    }
    Ok(None)
}
