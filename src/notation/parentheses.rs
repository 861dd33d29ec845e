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
use super::encoding::Encoding;
use super::error::Cause;
use super::lines::{Lines, MAX_RECORD, RECORD_TOO_LONG};

/// Enough characters to tell the opening of a game.
const OPENING_LENGTH: usize = 32;
/// SGF's `CA` is looked for in so many bytes of a game, and its label is no longer than so many.
const MAX_HEAD: usize = 64 << 10;
const MAX_LABEL: usize = 40;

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
    has_root: bool,
    /// Whether to pause at SGF's `CA`.
    seeks_label: bool,
}

/// Why scanning has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    LineEnd,
    GameEnd,
    /// After `CA`, with the encoding that it names if that is known.
    Label(Option<Encoding>),
}

impl Scanner {
    /// Takes characters up to a pause, and says how many bytes that was.
    fn scan(&mut self, line: &str) -> (usize, Pause) {
        for (index, typed) in line.char_indices() {
            let character = if self.context == Context::Value { typed } else { fold(typed) };
            let is_escaped = std::mem::take(&mut self.after_backslash);
            match (self.context, character) {
                (Context::Structure, '(') if self.depth > 0 && is_new_game(&line[index..]) => {
                    return (index, Pause::GameEnd);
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
                return (index + typed.len_utf8(), Pause::GameEnd);
            }
            // The label stands in the root node, which the second semicolon ends.
            let begins_node = self.context == Context::Structure && character == ';';
            self.seeks_label &= self.text.len() < MAX_HEAD && !(begins_node && self.has_root);
            self.has_root |= begins_node;
            if self.seeks_label
                && let Some(label) = closing_label(&self.text)
            {
                self.seeks_label = false;
                return (index + typed.len_utf8(), Pause::Label(Encoding::declared(label)));
            }
        }
        (line.len(), Pause::LineEnd)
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
    /// Whether some of it was in no known encoding, and had to be guessed at.
    pub is_guessed: bool,
    /// Whether it was decoded by its own label, which may be stale.
    pub is_declared: bool,
}

/// The label, if a text ends in SGF's `CA[label]`. It is not parsed, since until that label is
/// known a byte of a name before it may pass for a backslash or a bracket.
fn closing_label(text: &str) -> Option<&str> {
    let text = text.strip_suffix(']')?;
    let start = text.floor_char_boundary(text.len().saturating_sub(MAX_LABEL));
    let (before, label) = text[start..].rsplit_once("CA[")?;
    before.ends_with([';', ']', ' ', '\t', '\n']).then_some(label)
}

/// Takes the game that opens the current line. A game that was cut off ends where the next one
/// plainly begins, so that it takes no other down with it.
pub(super) fn take_game(lines: &mut Lines<impl BufRead>) -> io::Result<Result<GameText, Cause>> {
    let mut scanner = Scanner { seeks_label: true, ..Scanner::default() };
    let first_line = lines.peek()?.map_or(0, |line| line.number);
    // The bytes before `CA`, to be read again once their encoding is known.
    let (mut head, mut declared) = (Vec::new(), None);
    let (mut is_line_start, mut is_guessed) = (false, false);
    while let Some(line) = lines.peek()? {
        if is_line_start && is_new_game(&opening(line.text)) {
            break;
        }
        let (seeks_label, is_cut) = (scanner.seeks_label, line.is_cut);
        let (length, reason) = scanner.scan(line.text);
        if seeks_label {
            head.extend_from_slice(&line.encoding.encode(&line.text[..length]));
        }
        is_guessed |= line.encoding == Encoding::WESTERN && declared.is_none();
        lines.consume(length);
        is_line_start = reason == Pause::LineEnd && !is_cut;
        match reason {
            Pause::GameEnd => break,
            Pause::Label(Some(encoding)) if lines.declare(encoding, first_line) => {
                (scanner, declared, is_guessed) = (Scanner::default(), Some(encoding), false);
                scanner.scan(&encoding.decode(&head));
            }
            Pause::LineEnd if is_line_start => {
                scanner.scan("\n");
                head.extend(seeks_label.then_some(b'\n'));
                lines.advance();
            }
            Pause::Label(_) | Pause::LineEnd => {}
        }
    }
    lines.end_game();
    if let Some(concern) = declared.and_then(|encoding| encoding.concern_about(&scanner.text)) {
        lines.warn(concern);
    }
    Ok(scanner.finish().map(|text| GameText { text, is_guessed, is_declared: declared.is_some() }))
}
