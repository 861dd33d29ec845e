//! Transcripts: the moves of a game, joined or separated, with or without move numbers.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag};
use nom::character::complete::{char, digit1, one_of, space0, u64};
use nom::combinator::{consumed, eof, not, opt, peek, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};

use super::characters::{Parsed, gap, is_gap, word_end};
use super::error::Cause;
use super::names::{parse_move, parse_square};
use super::record::{Outcome, Record};
use super::replay;
use crate::board::{Move, Position};
use crate::game::Game;

/// `12.`, `12...`, `12)` or `12:`.
fn move_number(input: &str) -> Parsed<'_, u64> {
    terminated(u64, (space0, is_a(".):…"))).parse(input)
}

/// `34-30`, `1-0`, `1/2-1/2` or `*`.
pub(super) fn result(input: &str) -> Parsed<'_, &str> {
    let points = || alt((tag("1/2"), tag("½"), tag("0.5"), digit1));
    alt((recognize((points(), space0, one_of("-:"), space0, points())), tag("*"))).parse(input)
}

/// The result, if the text is one and nothing else, with or without brackets.
pub(super) fn lone_result(text: &str) -> Option<&str> {
    let bracketed = delimited(char('('), result, char(')'));
    delimited(gap, alt((result, bracketed)), (gap, eof)).parse(text).ok().map(|(_, result)| result)
}

pub(super) fn is_result(text: &str) -> bool {
    lone_result(text).is_some()
}

/// Whether a line begins with a square name, after at most one pass and its move numbers.
pub(super) fn is_transcript(line: &str) -> bool {
    let pass = preceded(not(parse_square), parse_move);
    let lead_in = (opt(move_number), gap, opt(pass), gap, opt(move_number), gap);
    (lead_in, parse_square).parse(line).is_ok()
}

/// The number that begins a line of numbered moves.
pub(super) fn first_number(line: &str) -> Option<u64> {
    let only_passes = (many0_count((gap, opt(move_number), gap, parse_move)), gap);
    let (rest, number) = move_number(line).ok()?;
    let has_no_squares = (only_passes, opt(result), eof).parse(rest).is_ok();
    (has_no_squares || is_transcript(line)).then_some(number)
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Move(Move),
    /// A move number, with its dots.
    Number(&'a str),
    /// As in `f5-d6`.
    Dash,
}

fn item(input: &str) -> Parsed<'_, Item<'_>> {
    let dash = value(Item::Dash, (char('-'), space0, peek(parse_move)));
    alt((parse_move.map(Item::Move), recognize(move_number).map(Item::Number), dash)).parse(input)
}

/// Whether a line of moves goes on in something that only PGN has: a comment, a mark or a side
/// line.
pub(super) fn is_annotated(line: &str) -> bool {
    // Most lines are plain, and looking for these characters is quicker than parsing.
    let is_telling = |byte| matches!(byte, b'{' | b'$' | b'!' | b'?' | b'(' | b';');
    if !line.bytes().fold(false, |found, byte| found | is_telling(byte)) && line != "1." {
        return false;
    }
    let mut moves = consumed((many0_count((gap, item)), gap));
    let Ok((rest, (moves, (1.., _)))) = moves.parse(line) else { return false };
    let is_numbered = moves.contains('.');
    // Other text in parentheses is a result, or the name of an opening.
    let opens_side_line = |inside: &str| {
        move_number(inside).is_ok() && !is_result(rest)
            || inside.starts_with(['{', '$'])
            || is_numbered && (inside.is_empty() || (parse_move, word_end).parse(inside).is_ok())
    };
    match rest.chars().next() {
        Some('{' | '$' | '!' | '?') => true,
        Some('(') => opens_side_line(rest[1..].trim_start()),
        Some('%' | '#') => false,
        Some(_) => is_numbered && moves.contains(';') && !moves.contains('"') && !is_result(rest),
        // PGN may be wrapped even after its first number.
        None => line == "1.",
    }
}

/// Whether a game may go on in the next line. Only numbered moves do, until a result closes them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Sequel {
    /// The last number's pair of moves still lacks this many.
    Possible { moves_due: usize },
    #[default]
    Impossible,
}

impl Sequel {
    /// After `12.` a pair of moves is due, and after `12...` only the second of them.
    pub fn after_number(number: &str) -> Sequel {
        Sequel::Possible {
            moves_due: if number.ends_with("..") || number.ends_with('…') { 1 } else { 2 },
        }
    }

    pub fn after_move(self) -> Sequel {
        match self {
            Sequel::Possible { moves_due } => {
                Sequel::Possible { moves_due: moves_due.saturating_sub(1) }
            }
            Sequel::Impossible => self,
        }
    }

    /// Whether a line goes on with the game: it begins with a later move number, or with no more
    /// moves than the last number still lacks.
    pub fn goes_on_in(self, line: &str, is_after_blank_line: bool) -> bool {
        let Sequel::Possible { moves_due } = self else { return false };
        if let Ok((rest, (written, number))) = consumed(move_number).parse(line) {
            let is_for_white = Sequel::after_number(written) != Sequel::after_number("1.")
                || rest.trim_start().starts_with(['.', '…']);
            let has_moves = first_number(line).is_some() || is_annotated(line) || is_for_white;
            return has_moves && (number > 1 || is_for_white && moves_due > 0);
        }
        let mut moves = many0_count((space0, parse_move, word_end, opt(is_a("!?"))));
        moves.parse(line).is_ok_and(|(rest, count)| {
            let rest = rest.trim_start();
            let goes_on_as_pgn = rest.is_empty()
                || rest.starts_with(['{', '(', '$', ';', '%'])
                || alt((recognize(move_number), result)).parse(rest).is_ok();
            (1..=moves_due).contains(&count) && goes_on_as_pgn && !is_after_blank_line
        })
    }
}

/// Reads the first line of a game from the usual start.
pub(super) fn read(line: &str) -> Result<(Record, Sequel), Cause> {
    if first_number(line).is_some_and(|number| number > 1) {
        return Err(Cause::expected("move 1, as no numbered game comes before this line", line));
    }
    let mut record = Record::default();
    let sequel = play_line(&mut record, line, Sequel::Impossible)?;
    if record.game.moves().is_empty() {
        return Err(Cause::expected("a move", line));
    }
    Ok((record, sequel))
}

/// Plays the moves of a line, and keeps a result that closes them. `sequel` is that of the line
/// before.
pub(super) fn play_line(
    Record { game, metadata, .. }: &mut Record,
    line: &str,
    mut sequel: Sequel,
) -> Result<Sequel, Cause> {
    let mut rest = line.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let may_be_result = !rest.starts_with(|first: char| first.is_ascii_alphabetic());
        if may_be_result && let Some(result) = lone_result(rest) {
            metadata.result = Outcome::typed_for(game, result);
            return Ok(Sequel::Impossible);
        }
        let (after, item) = item(rest).map_err(|_| unreadable_word(game, rest))?;
        match item {
            Item::Move(turn) => {
                replay::play(game, turn)?;
                sequel = sequel.after_move();
            }
            Item::Number(number) => sequel = Sequel::after_number(number),
            Item::Dash => {}
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok(sequel)
}

/// The fault of finding the first word of `text` in place of a move.
fn unreadable_word(game: &Game, text: &str) -> Cause {
    replay::unreadable_move(game, text.split(is_gap).find(|word| !word.is_empty()).unwrap_or(text))
}

/// The game on one line, as in `f5d6c3`. The start is written first if it is not the usual one, or
/// if the line would be blank.
pub(crate) fn transcript(game: &Game) -> String {
    let placed = game.moves().iter().filter(|&&turn| turn != Move::Pass);
    let mut moves: String = placed.map(Move::to_string).collect();
    // Other programs expect passes to be left out, but no later move would imply the last one.
    if game.moves().last() == Some(&Move::Pass) {
        moves += "pa";
    }
    match game.start() {
        start if moves.is_empty() => start.to_string(),
        Position::START => moves,
        start => format!("{start} {moves}"),
    }
}

/// The moves and passes with blanks between them, as in a principal variation.
pub(crate) fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
