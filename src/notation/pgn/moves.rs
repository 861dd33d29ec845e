//! The moves of a PGN game, with their comments, side lines and marks.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_till1, take_while1};
use nom::character::complete::{char, digit1, space0};
use nom::combinator::{recognize, value};
use nom::sequence::{delimited, preceded};

use crate::board::Move;
use crate::game::Game;
use crate::game::tree::Mark;
use crate::notation::characters::{Parsed, fold, folded, without_leading_blanks};
use crate::notation::error::Cause;
use crate::notation::names::parse_move;
use crate::notation::record::Outcome;
use crate::notation::replay::Builder;
use crate::notation::tags::{COMMENT_CODES, Dialect, decimal, decode, duration, for_black};
use crate::notation::transcript::{self, Sequel};

/// The commands inside a comment that are read: an evaluation for Black, the time that a move took,
/// and a property of SGF. Any other command stays in the text of its comment.
pub(super) const COMMANDS: [&str; 3] = ["%eval ", "%emt ", "%sgf "];

#[derive(Clone, Copy)]
enum Token<'a> {
    /// Blanks, commas, and the later dots of `4. ... e3`.
    Filler,
    /// A move number, with its dots.
    Number(&'a str),
    Move(Move),
    /// `--`, which is a pass unless it closes the line.
    Dashes,
    Mark(Mark),
    /// A glyph whose number is too large to be a mark.
    Glyph(&'a str),
    Result(&'a str),
    SideLineStart,
    SideLineEnd,
    Unknown(&'a str),
}

fn token(input: &str) -> Parsed<'_, Token<'_>> {
    let is_blank = |character: char| character.is_ascii_whitespace() || character == '\x1a';
    let glyph = |text: &str| text[1..].parse().map(Mark);
    // Not the `12)` of transcripts, which would swallow the end of a side line.
    let number = preceded((digit1, space0), is_a(".…"));
    alt((
        value(Token::Filler, alt((take_while1(is_blank), is_a(",.…")))),
        value(Token::Dashes, tag("--")),
        parse_move.map(Token::Move),
        transcript::result.map(Token::Result),
        number.map(Token::Number),
        mark.map(Token::Mark),
        recognize((char('$'), digit1)).map(|it| glyph(it).map_or(Token::Glyph(it), Token::Mark)),
        value(Token::SideLineStart, char('(')),
        value(Token::SideLineEnd, char(')')),
        take_till1(|character| is_blank(character) || "()".contains(character)).map(Token::Unknown),
    ))
    .parse(input)
}

fn mark(input: &str) -> Parsed<'_, Mark> {
    let found =
        Mark::SIGNS.iter().find_map(|&(sign, mark)| Some((input.strip_prefix(sign)?, mark)));
    found.ok_or(nom::Err::Error(()))
}

/// A comment in braces that has not been closed yet.
struct OpenComment {
    text: String,
    /// Only a comment that a full-width brace opened is closed by one.
    is_full_width: bool,
}

/// The state of reading, which is carried from line to line.
#[derive(Default)]
pub(super) struct Movetext {
    pub builder: Builder,
    /// Whether there has been more than comments.
    pub has_begun: bool,
    pub result: Option<Outcome>,
    /// What the next line may begin with, in a game that has no tags to show where it ends.
    pub sequel: Sequel,
    has_result: bool,
    comment: Option<OpenComment>,
    /// After a move number or the start of a side line, a comment or a mark is for the next move.
    is_before_move: bool,
    /// Each `--` since the last move.
    pending_passes: usize,
    /// The same for each line that a side line has interrupted.
    outer_passes: Vec<usize>,
}

impl Movetext {
    /// Goes on after the comment that stood before the game, and after its first moves.
    pub fn after(preface: &str, game: &Game, sequel: Sequel) -> Movetext {
        let has_begun = !game.moves().is_empty();
        let mut movetext = Movetext { has_begun, sequel, ..Movetext::default() };
        movetext.builder.set_start(game.start());
        movetext.add_comment(preface);
        for &turn in game.moves() {
            movetext.builder.play(None, turn).expect("the moves are those of a game");
        }
        movetext
    }

    pub fn is_in_comment(&self) -> bool {
        self.comment.is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.has_result && self.unclosed().is_none()
    }

    pub fn unclosed(&self) -> Option<Cause> {
        if self.is_in_comment() {
            return Some(Cause::Unclosed("a {comment}"));
        }
        (self.builder.depth() > 0).then_some(Cause::Unclosed("a (side line)"))
    }

    /// Reads a line, noting the first fault. It stops before a later `[`, which may begin the next
    /// game, and then returns how many bytes it has read.
    pub fn read(&mut self, line: &str, fault: &mut Option<Cause>) -> Option<usize> {
        let (mut rest, indent) = (line, line.len() - without_leading_blanks(line).len());
        loop {
            if let Some(mut comment) = self.comment.take() {
                let closes = |it: char| it == '}' || comment.is_full_width && fold(it) == '}';
                let Some((text, after)) = rest.split_once(closes) else {
                    comment.text.extend([rest, "\n"]);
                    self.comment = Some(comment);
                    return None;
                };
                self.add_comment(&(comment.text + text));
                rest = after;
            }
            let stops = |&(index, it): &(usize, char)| match fold(it) {
                '[' => line.len() - rest.len() + index > indent,
                other => other == '{' || other == ';',
            };
            let stop = rest.char_indices().find(stops);
            let plain = folded(&rest[..stop.map_or(rest.len(), |(index, _)| index)]);
            let mut text = &*plain;
            while let Ok((after, token)) = token(text) {
                if let Err(cause) = self.apply(token) {
                    fault.get_or_insert(cause);
                }
                text = after;
            }
            let (index, typed) = stop?;
            let after = &rest[index + typed.len_utf8()..];
            match fold(typed) {
                '[' => return Some(line.len() - rest.len() + index),
                ';' => {
                    self.add_text(after.trim());
                    return None;
                }
                _ => {
                    let is_full_width = typed != '{';
                    self.comment = Some(OpenComment { text: String::new(), is_full_width });
                    rest = after;
                }
            }
        }
    }

    /// Adds what stood between braces.
    fn add_comment(&mut self, written: &str) {
        let mut text = String::new();
        let mut rest = written;
        while let Some(index) = rest.find("[%").filter(|_| !self.is_before_move) {
            text += &rest[..index];
            rest = self.read_command(&rest[index..]).unwrap_or_else(|| {
                text.push('[');
                &rest[index + 1..]
            });
        }
        text += rest;
        // Many programs pad their comments: `{ like this }`.
        let unpadded = text.strip_prefix(' ').and_then(|text| text.strip_suffix(' '));
        let text = if text.len() < written.len() { text.trim() } else { unpadded.unwrap_or(&text) };
        self.add_text(&decode(text, COMMENT_CODES));
    }

    /// Reads one of the [`COMMANDS`], and returns the text after it.
    fn read_command<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let [evaluation, time, property] = COMMANDS;
        let name = alt((tag::<_, _, ()>(evaluation), tag(time), tag(property)));
        let argument = take_till(|character| matches!(character, '[' | ']'));
        let (rest, (name, argument)) =
            delimited(char('['), (name, argument), char(']')).parse(text).ok()?;
        self.play_annotated_pass();
        if name == evaluation {
            let discs = for_black(decimal(argument)?, self.builder.mover());
            self.builder.annotate(|annotation| annotation.evaluation = Some(discs));
        } else if name == time {
            let time = duration(argument)?;
            self.builder.annotate(|annotation| annotation.time = Some(time));
        } else {
            let (key, value) = argument.split_once(' ').filter(|it| Dialect::Sgf.allows(it.0))?;
            let property = (key.to_owned(), decode(value, COMMENT_CODES));
            self.builder.annotate(|annotation| annotation.properties.push(property));
        }
        Some(rest)
    }

    fn add_text(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.play_annotated_pass();
        match self.is_before_move {
            true => self.builder.ahead.add_introduction(text),
            false => self.builder.annotate(|annotation| annotation.add_comment(text)),
        }
    }

    /// A forced pass that is commented on, or has a side line, is no padding.
    fn play_annotated_pass(&mut self) {
        if self.pending_passes > 0 && self.builder.position().must_pass() {
            self.pending_passes -= 1;
            _ = self.builder.play(None, Move::Pass);
        }
    }

    fn apply(&mut self, token: Token<'_>) -> Result<(), Cause> {
        let is_main = self.builder.depth() == 0;
        self.has_begun |= !matches!(token, Token::Filler | Token::Mark(_) | Token::Glyph(_));
        match token {
            Token::Filler => {}
            Token::Number(dots) => {
                self.is_before_move = true;
                self.sequel = if is_main { Sequel::after_number(dots) } else { self.sequel };
            }
            Token::Mark(mark) => {
                self.play_annotated_pass();
                match self.is_before_move {
                    true => self.builder.ahead.marks.push(mark),
                    false => self.builder.annotate(|annotation| annotation.marks.push(mark)),
                }
            }
            Token::SideLineStart => {
                self.play_annotated_pass();
                self.builder.open_alternative();
                self.outer_passes.push(std::mem::take(&mut self.pending_passes));
                self.is_before_move = true;
            }
            Token::SideLineEnd if !is_main => {
                self.play_annotated_pass();
                self.builder.close();
                self.pending_passes = self.outer_passes.pop().unwrap_or_default();
                self.is_before_move = false;
            }
            Token::SideLineEnd => self.builder.refuse_word(")")?,
            Token::Dashes => {
                self.pending_passes += 1;
                self.count_move(is_main);
            }
            Token::Move(turn) if self.has_result && is_main => {
                return Err(Cause::expected("no move after the result", &turn.to_string()));
            }
            Token::Move(turn) => {
                self.count_move(is_main);
                for _ in 0..std::mem::take(&mut self.pending_passes) {
                    self.builder.play(None, Move::Pass)?;
                }
                self.builder.play(None, turn)?;
            }
            Token::Result(text) if is_main => {
                (self.has_result, self.result) =
                    (true, Outcome::typed_for(self.builder.main_line(), text));
            }
            Token::Unknown(word) if is_main || word.contains(char::is_alphanumeric) => {
                self.builder.refuse_word(word)?
            }
            // A result or a sign such as `+-` is the verdict on a side line.
            Token::Result(text) | Token::Glyph(text) | Token::Unknown(text) => self.add_text(text),
        }
        Ok(())
    }

    fn count_move(&mut self, is_main: bool) {
        self.is_before_move = false;
        self.sequel = if is_main { self.sequel.after_move() } else { self.sequel };
    }
}
