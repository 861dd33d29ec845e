//! The lines that a diagram is drawn with, and those that Edax's console prints between diagrams.

use arrayvec::ArrayVec;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_while};
use nom::character::complete::{char, digit1, one_of, satisfy, space0, space1};
use nom::combinator::{eof, not, opt, peek, recognize, value};
use nom::sequence::{delimited, preceded, terminated};

use super::board::holds_minus_one;
use super::characters::{Parsed, disc, is_empty_square, is_gap, is_square, whole};
use super::error::Cause;
use super::names::{colour_word, parse_move, parse_side, side_statement};
use crate::board::Side;

/// A line of only dashes is a rule if it is too long for a row and too short for a board.
const RULE_DASHES: std::ops::RangeInclusive<usize> = 12..=56;
/// A line is taken for a faulty row if this many of its first eight characters are squares.
const SQUARES_OF_FAULTY_ROW: usize = 6;

pub(super) enum Part {
    /// The column letters.
    Header,
    /// `+---+` and the like.
    Rule,
    Row(Result<Row, Cause>),
    /// `Black to move`.
    Statement(Side),
    /// `X` or `Black`.
    LoneSide(Side),
    /// `Game over` or `Terminal State:`, in place of a side.
    GameOver,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub squares: [char; 8],
    /// The row numbers on each side, counted from 0.
    pub left: Option<usize>,
    pub right: Option<usize>,
    /// A statement of the side to move, right of the row.
    pub side: Option<Side>,
    /// Whether the text right of the row says that the game is over, as in Edax.
    pub says_over: bool,
}

pub(super) fn part(line: &str) -> Option<Part> {
    let packed: String = line.chars().filter(|&character| !is_divider(character)).collect();
    let begins_with = |columns| tag_no_case::<_, _, ()>(columns).parse(packed.as_str()).is_ok();
    if begins_with("abcdefgh") {
        return Some(statement_in(line).map_or(Part::Header, Part::Statement));
    }
    if begins_with("hgfedcba") {
        return Some(Part::Row(Err(Cause::expected("columns from a to h", line))));
    }
    if is_rule(line) {
        return Some(Part::Rule);
    }
    if is_game_over(line) {
        return Some(Part::GameOver);
    }
    let start = packed.strip_prefix(|digit| matches!(digit, '1'..='8')).unwrap_or(&packed);
    let squares = start.chars().take(8).filter(|&character| is_square(character)).count();
    match row(line) {
        Ok(row) => Some(Part::Row(Ok(row))),
        Err(cause) if squares >= SQUARES_OF_FAULTY_ROW => Some(Part::Row(Err(cause))),
        Err(_) => {
            statement_in(line).map(Part::Statement).or(whole(parse_side, line).map(Part::LoneSide))
        }
    }
}

pub(super) fn is_rule(line: &str) -> bool {
    let is_joint = |c| matches!(c, '+' | '=') || is_box_drawing(c) && !is_bar(c);
    line.chars().all(|c| matches!(c, '-' | '_' | ':') || is_divider(c) || is_joint(c))
        && (line.contains(is_joint) || RULE_DASHES.contains(&line.matches(['-', '_']).count()))
}

/// Whether a line says `Game over` or `Terminal State`, alone or with the final score that GTP's
/// `showboard` adds.
fn is_game_over(line: &str) -> bool {
    let words = alt((tag_no_case("game over"), tag_no_case("terminal state")));
    let score =
        take_while(|character| matches!(character, ':' | ' ' | 'B' | 'W' | '+' | '0'..='9'));
    let line = line.trim_matches(['*', ' ']);
    line.is_ascii() && whole((words, score), line).is_some()
}

fn is_box_drawing(character: char) -> bool {
    matches!(character, '\u{2500}'..='\u{257f}')
}

fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

fn is_divider(character: char) -> bool {
    is_gap(character) || is_bar(character)
}

fn dividers(input: &str) -> Parsed<'_, &str> {
    take_while(is_divider).parse(input)
}

/// The first `<side> to move` that begins a word of the text.
fn statement_in(text: &str) -> Option<Side> {
    let mut starts = text.char_indices().map(|(index, _)| text.split_at(index));
    starts.find_map(|(before, rest)| {
        let (_, side) = side_statement(rest).ok()?;
        (!before.ends_with(char::is_alphanumeric)).then_some(side)
    })
}

fn row_number(input: &str) -> Parsed<'_, usize> {
    preceded(dividers, one_of("12345678")).map(|digit| digit as usize - '1' as usize).parse(input)
}

/// A leading `1` may be a number or a white disc, and a dot after it a mark or an empty square.
/// The reading that leaves eight squares is the right one.
fn row(line: &str) -> Result<Row, Cause> {
    let Ok((after_number, number)) = row_number(line) else { return squares_from(line, None) };
    squares_from(after_number, Some(number)).or_else(|fault| {
        let after_mark = after_number.strip_prefix(['.', ':', ')']);
        let marked = after_mark.and_then(|rest| squares_from(rest, Some(number)).ok());
        let in_digits = !line.contains(|c: char| disc(c).is_some() && !c.is_ascii_digit());
        marked.or_else(|| squares_from(line, None).ok().filter(|_| in_digits)).ok_or(fault)
    })
}

fn squares_from(text: &str, left: Option<usize>) -> Result<Row, Cause> {
    let (rest, squares) = match boxed_squares(text) {
        Some(found) => found,
        None => listed_squares(text, left)?,
    };
    let number_end = alt((eof, recognize(satisfy(is_divider))));
    let right = terminated(row_number, number_end).parse(rest).ok().map(|(_, number)| number);
    let remark = rest.to_ascii_lowercase();
    let says_over = ["game over", " won", " draw"].iter().any(|words| remark.contains(words));
    Ok(Row { squares, left, right, side: statement_in(rest), says_over })
}

/// Eight squares that each stand between bars, where a blank is an empty square.
fn boxed_squares(text: &str) -> Option<(&str, [char; 8])> {
    let bar = || satisfy::<_, _, ()>(is_bar);
    let content = alt((satisfy(is_square), value('-', peek(bar()))));
    let mut square = delimited(space0, content, (space0, bar()));
    let (mut rest, _) = (space0, bar()).parse(text).ok()?;
    let mut squares = ['-'; 8];
    for slot in &mut squares {
        (rest, *slot) = square.parse(rest).ok()?;
    }
    square.parse(rest).is_err().then_some((rest, squares))
}

/// The dividers before a square, and the square. The `O` of `O to move` or `O: 12` is none.
fn listed_square(input: &str) -> Parsed<'_, (&str, char)> {
    let label = (satisfy(is_square), space0, one_of(":="));
    let text = alt((recognize(side_statement), recognize(colour_word), recognize(label)));
    (dividers, preceded(not(text), satisfy(is_square))).parse(input)
}

fn listed_squares(text: &str, left: Option<usize>) -> Result<(&str, [char; 8]), Cause> {
    let mut squares = ArrayVec::<char, 8>::new();
    let (mut rest, mut spacing) = (text, "");
    while !squares.is_full()
        && let Ok((after, (before, square))) = listed_square(rest)
        && !mixes_digits_and_letters(&squares, square)
    {
        squares.push(square);
        (rest, spacing) = (after, before);
    }
    let in_digits = squares.iter().any(char::is_ascii_digit);
    if in_digits && holds_minus_one(text) {
        return Err(Cause::NegativeSquare);
    }
    let found = squares.len() + surplus(rest, spacing, left, in_digits);
    let wrong_count = Cause::SquareCount { found, expected: 8 };
    match squares.into_inner() {
        Ok(squares) if found == 8 => Ok((rest, squares)),
        Ok(_) => Err(wrong_count),
        Err(_) => match dividers(rest).ok().and_then(|(rest, _)| rest.chars().next()) {
            Some(stray) if !is_text_beside_row(rest, left) => Err(Cause::SquareCharacter(stray)),
            _ => Err(wrong_count),
        },
    }
}

/// A `0` among letters is more likely an `O` than a black disc.
fn mixes_digits_and_letters(squares: &[char], next: char) -> bool {
    let differs = |&other: &char| other.is_ascii_digit() != next.is_ascii_digit();
    !is_empty_square(next) && squares.iter().filter(|&&c| !is_empty_square(c)).any(differs)
}

/// Whether what follows too few squares is the row's number or a remark, and so not to blame.
fn is_text_beside_row(rest: &str, left: Option<usize>) -> bool {
    statement_in(rest).is_some() || row_number(rest).is_ok_and(|(_, right)| Some(right) == left)
}

/// How many more squares follow, spaced like those before. A `1` there may number the first row.
fn surplus(mut rest: &str, spacing: &str, left: Option<usize>, in_digits: bool) -> usize {
    let begins_remark = |after: &str| match after.strip_prefix(spacing) {
        Some(next) => {
            let is_row_end = next.starts_with(is_divider)
                || side_statement(next).is_ok()
                || whole(row_number, next).is_some()
                || row_number(next).is_ok_and(|(_, right)| Some(right) == left);
            !is_row_end && listed_square(next).is_err()
        }
        None => after.starts_with(|next| !is_divider(next)),
    };
    let mut count = 0;
    while let Ok((after, (before, square))) = listed_square(rest)
        && before == spacing
        && (!square.is_ascii_digit() || in_digits && (square == '0' || left > Some(0)))
        // A square's letter may also begin a remark, as in `X 12` or `Bob`.
        && (spacing.is_empty() || is_empty_square(square) || !begins_remark(after))
    {
        count += 1;
        rest = after;
    }
    count
}

/// Whether a line is a prompt with what was typed at it, an announced move, or the table of a
/// search.
pub(super) fn is_chatter(line: &str) -> bool {
    ["depth|score|", "------+-----+", ">"].iter().any(|start| line.starts_with(start))
        || is_announcement(line)
        || search_row(line).is_ok()
}

/// Whether a line is chatter that nothing else looks like, as at the start of a capture.
pub(super) fn may_come_first(line: &str) -> bool {
    let is_command = |typed: &str| typed.bytes().take_while(u8::is_ascii_lowercase).count() > 1;
    is_announcement(line) || line.strip_prefix('>').is_some_and(is_command)
}

fn is_announcement(line: &str) -> bool {
    whole((alt((tag("Edax plays "), tag("You play "))), parse_move), line).is_some()
}

/// The start of `21@73  +07  0:00.120  6412  f4 e3`, where the rest may have been taken for a
/// comment.
fn search_row(input: &str) -> Parsed<'_, ()> {
    let score_and_time =
        (space1, opt(one_of("<>?")), one_of("+-"), digit1, space1, digit1, char(':'));
    let selective = (char('@'), is_a("0123456789")).map(drop);
    (digit1, alt((score_and_time.map(drop), selective))).map(drop).parse(input)
}
