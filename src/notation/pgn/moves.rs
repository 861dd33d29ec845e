//! The moves of a PGN game, among comments, side lines and annotations.

use std::ops::ControlFlow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till1, take_while1};
use nom::character::complete::{char, digit1, space0, u8};
use nom::combinator::{recognize, value};
use nom::sequence::separated_pair;

use crate::board::{Move, Side};
use crate::game::Game;
use crate::game::tree::Branching;
use crate::notation::characters::{Parsed, whole};
use crate::notation::error::Cause;
use crate::notation::names::parse_move;
use crate::notation::record::Outcome;
use crate::notation::{replay, transcript};

#[derive(Clone, Copy)]
enum Token<'a> {
    /// Blanks, annotations, and the dots of `4. ... e3`.
    Filler,
    Number,
    Move(Move),
    /// `--`, which is a pass unless it closes the game.
    Dashes,
    Result(&'a str),
    CommentStart,
    LineComment,
    SideLineStart,
    SideLineEnd,
    Unknown(&'a str),
}

fn token(input: &str) -> Parsed<'_, Token<'_>> {
    let is_blank = |character: char| character.is_ascii_whitespace() || character == '\x1a';
    let filler = alt((take_while1(is_blank), is_a("!?,.…"), recognize((char('$'), digit1))));
    // Not the `12)` of transcripts, which would swallow the end of a side line.
    let number = (digit1, space0, is_a(".…"));
    alt((
        value(Token::Filler, filler),
        value(Token::Dashes, tag("--")),
        parse_move.map(Token::Move),
        transcript::result.map(Token::Result),
        value(Token::Number, number),
        value(Token::CommentStart, char('{')),
        value(Token::LineComment, char(';')),
        value(Token::SideLineStart, char('(')),
        value(Token::SideLineEnd, char(')')),
        take_till1(|character| is_blank(character) || "{;()".contains(character))
            .map(Token::Unknown),
    ))
    .parse(input)
}

/// The state of reading, which is carried from line to line.
#[derive(Default)]
pub(super) struct Movetext {
    pub game: Game,
    /// Whether there has been more than comments.
    pub has_begun: bool,
    pub result: Option<Outcome>,
    has_result: bool,
    in_comment: bool,
    side_line_depth: usize,
    /// Each `--` since the last move.
    pending_passes: usize,
    /// The moves of all lines.
    series: Vec<Branching>,
}

impl Movetext {
    pub fn is_in_comment(&self) -> bool {
        self.in_comment
    }

    pub fn is_closed(&self) -> bool {
        self.has_result && self.unclosed().is_none()
    }

    pub fn unclosed(&self) -> Option<Cause> {
        if self.in_comment {
            return Some(Cause::Unclosed("a {comment}"));
        }
        (self.side_line_depth > 0).then_some(Cause::Unclosed("a (side line)"))
    }

    /// All the lines of the game, if it has more than one.
    pub fn variations(&self) -> Vec<Branching> {
        if self.series.contains(&Branching::Alternative) { self.series.clone() } else { Vec::new() }
    }

    /// Reads part of a line, noting the first fault. Breaks off if the rest is a `;` comment.
    pub fn read(&mut self, mut text: &str, fault: &mut Option<Cause>) -> ControlFlow<()> {
        loop {
            if self.in_comment {
                let Some((_, rest)) = text.split_once('}') else { break };
                (text, self.in_comment) = (rest, false);
            }
            let Ok((rest, token)) = token(text) else { break };
            if matches!(token, Token::LineComment) {
                return ControlFlow::Break(());
            }
            if let Err(cause) = self.apply(token) {
                fault.get_or_insert(cause);
            }
            text = rest;
        }
        ControlFlow::Continue(())
    }

    fn apply(&mut self, token: Token<'_>) -> Result<(), Cause> {
        self.has_begun |= !matches!(token, Token::Filler | Token::CommentStart);
        self.series.extend(match token {
            Token::Move(turn) => Some(Branching::Move(turn)),
            Token::Dashes => Some(Branching::Move(Move::Pass)),
            Token::SideLineStart => Some(Branching::Alternative),
            Token::SideLineEnd => Some(Branching::Close),
            // A verdict such as `+-` cannot be a misspelt move.
            Token::Unknown(word) if word.contains(char::is_alphanumeric) => {
                Some(Branching::Unreadable)
            }
            _ => None,
        });
        match token {
            Token::CommentStart => self.in_comment = true,
            Token::SideLineStart => self.side_line_depth += 1,
            Token::SideLineEnd if self.side_line_depth > 0 => self.side_line_depth -= 1,
            _ if self.side_line_depth > 0 => {}
            Token::Filler | Token::Number | Token::LineComment => {}
            Token::Dashes => self.pending_passes += 1,
            Token::Result(text) => (self.has_result, self.result) = (true, outcome(text)),
            Token::Move(turn) if self.has_result => {
                return Err(Cause::expected("no move after the result", &turn.to_string()));
            }
            Token::Move(turn) => {
                for _ in 0..std::mem::take(&mut self.pending_passes) {
                    replay::play(&mut self.game, Move::Pass)?;
                }
                replay::play(&mut self.game, turn)?;
            }
            Token::SideLineEnd => return Err(replay::unreadable_move(&self.game, ")")),
            Token::Unknown(word) => return Err(replay::unreadable_move(&self.game, word)),
        }
        Ok(())
    }
}

/// Black comes first in a result, whether it counts discs or points.
pub(super) fn outcome(text: &str) -> Option<Outcome> {
    if matches!(text, "1/2-1/2" | "½-½" | "0.5-0.5") {
        return Some(Outcome::Margin(0.0));
    }
    match whole(separated_pair(u8, (space0, char('-'), space0), u8), text)? {
        (1, 0) => Some(Outcome::Win(Side::Black)),
        (0, 1) => Some(Outcome::Win(Side::White)),
        (black, white) => Outcome::of_discs(black, white),
    }
}
