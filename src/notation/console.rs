//! What Edax's console prints between its diagrams.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag};
use nom::character::complete::{char, digit1, one_of, space1};
use nom::combinator::opt;

use super::characters::{Parsed, whole};
use super::names::parse_move;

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
