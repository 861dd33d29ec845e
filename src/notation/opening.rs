//! Named openings: a transcript and a name on one line, either first, as in `Tiger: f5d6c3d3c4`.
//!
//! A colon, `=`, a tab or several blanks part the two, and after joined moves one blank is enough.
//! A mistyped move must not pass for a name, so a name neither begins like a move nor holds a run
//! of them.

use super::board;
use super::characters::{folded, is_gap, whole};
use super::diagram_line::Part;
use super::error::Cause;
use super::names::{parse_move, parse_square};
use super::plain::{Kind, before_slashes, content, holds_square_name, kind};
use super::record::Record;
use super::transcript::{self, is_transcript};

/// The tag that keeps the name.
pub(super) const TAG: &str = "Opening";
/// A longer line is no entry of a list, and would take quadratic time.
const MAX_LINE_BYTES: usize = 1024;

/// The opening on this line, or `None` if it is no transcript with a name.
pub(super) fn read(line: &str) -> Option<Result<Record, Cause>> {
    let may_be_parted = !line.is_ascii()
        || memchr::memchr3(b':', b'\t', b'=', line.as_bytes()).is_some()
        || line.contains("  ")
        || after_joined_moves(line).is_some();
    if line.len() > MAX_LINE_BYTES || !may_be_parted {
        return None;
    }
    let line = folded(line);
    let line = before_slashes(&line).trim_matches(is_gap);
    let is_named_by = |moves: &str, name: &str| {
        is_transcript(moves) && !moves.contains(['#', '%']) && is_name(name, moves)
    };
    let by_one_blank =
        || after_joined_moves(line).filter(|&(moves, name)| is_named_by(moves, name));
    let (moves, name) = by_equals_sign(line).or_else(by_one_blank).or_else(|| {
        partings(line).find_map(|(left, right)| match is_transcript(left) {
            true => is_named_by(left, right).then_some((left, right)),
            false => (is_transcript(right) && is_name(left, right)).then_some((right, left)),
        })
    })?;
    Some(transcript::read(&content(moves)).map(|(mut record, _)| {
        record.metadata.tags.push((TAG.to_owned(), name.to_owned()));
        record
    }))
}

/// The moves and the name of `name = moves`. No transcript has that sign, so the name may be any.
fn by_equals_sign(line: &str) -> Option<(&str, &str)> {
    let (name, moves) = line.split_once('=').map(|(name, moves)| (name.trim(), moves.trim()))?;
    let begins_with_moves = parse_square::<()>(name).is_ok_and(|(rest, _)| is_transcript(rest));
    let is_opening = is_transcript(moves)
        && !name.is_empty()
        && !begins_with_moves
        && !name.starts_with(['#', '%'])
        && !name.contains("://")
        && !board::is_board(name)
        && transcript::first_number(name).is_none();
    is_opening.then_some((moves, name))
}

/// Two or more joined moves, and the words after one blank. In a list whose names stand in one
/// column, the longest line looks like that.
fn after_joined_moves(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    parse_square::<()>(line).and_then(|(rest, _)| parse_square::<()>(rest)).ok()?;
    let (moves, name) = line.split_once(' ').map(|(moves, name)| (moves, name.trim_start()))?;
    // A short word such as `dd3`, `e` or `D 3` is rather a slip of the finger, in any alphabet.
    let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
    let is_slip = match first.chars().count() {
        1 => first.is_ascii() && !rest.starts_with(char::is_alphabetic),
        2 | 3 => first.contains(|it: char| it.is_ascii_digit()),
        _ => false,
    };
    // Invalid bytes may be more moves, in full-width characters.
    let may_go_on = holds_square_name(name) || first.starts_with(char::REPLACEMENT_CHARACTER);
    let are_joined = moves.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (are_joined && !is_slip && !may_go_on).then_some((moves, name))
}

/// The text on either side of each colon, tab or pair of blanks.
fn partings(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_parting = |character: char| character == ':' || character.is_ascii_whitespace();
    let parts_here =
        |&index: &usize| matches!(line.as_bytes()[index..], [b':' | b'\t', ..] | [b' ', b' ', ..]);
    let halves = (0..line.len()).filter(parts_here).map(|index| line.split_at(index));
    halves.map(move |(left, right)| (left.trim_end(), right.trim_start_matches(is_parting)))
}

/// Whether a text beside these moves is their name.
fn is_name(text: &str, moves: &str) -> bool {
    let first_word = text.split(is_gap).next().unwrap_or_default();
    let begins_like_a_move = whole(parse_move, first_word).is_some()
        || matches!(first_word.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..]);
    // Among moves that are spaced out, even one more could be a part of them.
    let most_squares = usize::from(!content(moves).contains(is_gap));
    let holds_moves = text.char_indices().any(|(index, _)| {
        let run = std::iter::successors(Some(&text[index..]), |rest| {
            parse_square::<()>(rest).ok().map(|(rest, _)| rest)
        });
        run.skip(1).nth(most_squares).is_some()
    });
    let is_prose =
        || matches!(kind(&content(text)), Kind::Other | Kind::Diagram(Part::Row(Err(_))));
    text.contains(char::is_alphabetic)
        && !text.starts_with(['#', '%'])
        && !begins_like_a_move
        && !holds_moves
        && is_prose()
}
