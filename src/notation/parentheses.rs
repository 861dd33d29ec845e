//! Finding where a game in parentheses ends, before it is known to be GGF or SGF.
//!
//! Only the depth of nesting is kept, so no number of branches can overflow the stack.

use std::io::{self, BufRead};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{char, digit0, space0};
use nom::combinator::{eof, recognize};

use super::characters::fold;
use super::error::Cause;
use super::lines::{Lines, MAX_RECORD, RECORD_TOO_LONG};

/// Enough characters to tell the opening of a game.
const OPENING_LENGTH: usize = 32;

/// The start of a line in plain characters, from after the count that GGS archives put first.
fn opening(line: &str) -> String {
    let start: String =
        line.chars().map(fold).skip_while(|&c| c == ' ').take(OPENING_LENGTH).collect();
    let count = (space0::<_, ()>, digit0, space0).parse(start.as_str());
    count.map_or("", |(rest, _)| rest).to_owned()
}

/// Whether a GGF or SGF game begins this line.
pub(super) fn opens_game(line: &str) -> bool {
    let is_lead_in = |character: &char| matches!(character, ' ' | '\t' | '0'..='9');
    if line.chars().map(fold).find(|character| !is_lead_in(character)) != Some('(') {
        return false;
    }
    let start = opening(line);
    (char::<_, ()>('('), space0, alt((tag(";"), eof))).parse(start.as_str()).is_ok()
}

/// Whether this can only be a new game, and not a branch or the text of a comment.
fn is_new_game(text: &str) -> bool {
    let version = recognize((tag("FF["), digit0, char(']')));
    let first_property = alt((tag_no_case("GM[Othello]"), tag("GM[2]"), version));
    (tag::<_, _, ()>("(;"), first_property).parse(text).is_ok()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Context {
    #[default]
    Structure,
    /// In a value that is kept as typed, since a name may hold a full-width bracket.
    Value,
    /// In a value that a full-width bracket opened.
    FullWidthValue,
}

#[derive(Default)]
struct Scanner {
    text: String,
    depth: usize,
    context: Context,
    after_backslash: bool,
}

impl Scanner {
    /// Takes characters up to the end of the game. If that is in this line, it returns how many
    /// bytes it has taken.
    fn scan(&mut self, line: &str) -> Option<usize> {
        for (index, typed) in line.char_indices() {
            let character = if self.context == Context::Value { typed } else { fold(typed) };
            let is_escaped = std::mem::take(&mut self.after_backslash);
            match (self.context, character) {
                (Context::Structure, '(') if self.depth > 0 && is_new_game(&line[index..]) => {
                    return Some(index);
                }
                (Context::Structure, '(') => self.depth += 1,
                (Context::Structure, _) if self.depth == 0 => continue,
                (Context::Structure, ')') => self.depth -= 1,
                (Context::Structure, '[') if typed == '[' => self.context = Context::Value,
                (Context::Structure, '[') => self.context = Context::FullWidthValue,
                (Context::Structure, _) => {}
                _ if is_escaped => {}
                (_, '\\') => self.after_backslash = true,
                (_, ']') => self.context = Context::Structure,
                _ => {}
            }
            if self.text.len() <= MAX_RECORD {
                self.text.push(character);
            }
            if self.depth == 0 {
                return Some(index + typed.len_utf8());
            }
        }
        None
    }

    fn finish(self) -> Result<String, Cause> {
        match self.depth {
            _ if self.text.len() > MAX_RECORD => Err(RECORD_TOO_LONG),
            0 => Ok(self.text),
            _ => Err(Cause::Unclosed("the game")),
        }
    }
}

/// The text of a game in parentheses.
pub(super) struct GameText {
    pub text: String,
    /// Whether some of its bytes were not valid in their encoding.
    pub is_damaged: bool,
    /// Whether it was decoded by its own `CA`, which is wrong if the file was saved again in UTF-8.
    pub is_declared: bool,
}

/// Takes the game that opens the current line. A game that was cut off ends where the next one
/// plainly begins, so that the later games can still be read.
pub(super) fn take_game(lines: &mut Lines<impl BufRead>) -> io::Result<Result<GameText, Cause>> {
    let (mut scanner, is_declared) = (Scanner::default(), lines.is_declared());
    let (mut is_line_start, mut is_damaged) = (false, false);
    while let Some(line) = lines.peek()? {
        if is_line_start && is_new_game(&opening(line.text)) {
            break;
        }
        let (end, length) = (scanner.scan(line.text), line.text.len());
        is_damaged |= line.is_damaged;
        is_line_start = !line.is_cut;
        lines.consume(end.unwrap_or(length));
        if end.is_some() {
            break;
        }
        if is_line_start {
            scanner.scan("\n");
            lines.advance();
        }
    }
    lines.end_game();
    Ok(scanner.finish().map(|text| GameText { text, is_damaged, is_declared }))
}
