//! Named openings: a transcript and a name on one line, either first, as in `Tiger: f5d6c3d3c4`.
//!
//! A colon, a tab or several blanks part the two. A mistyped move must not pass for a name, so a
//! name neither begins like a move nor holds a run of them.

use super::characters::{folded, is_gap, whole};
use super::diagram::Part;
use super::error::Cause;
use super::names::{parse_move, parse_square};
use super::plain::{Kind, content, kind};
use super::record::Record;
use super::transcript::{self, is_transcript};

/// A longer line is no entry of a list, and would take quadratic time.
const MAX_LINE_BYTES: usize = 1024;

/// The opening on this line, or `None` if it is no transcript with a name.
pub(super) fn read(line: &str) -> Option<Result<Record, Cause>> {
    let may_be_parted = !line.is_ascii() || [":", "\t", "  "].iter().any(|it| line.contains(it));
    if line.len() > MAX_LINE_BYTES || !may_be_parted {
        return None;
    }
    let line = folded(line);
    let line = line.trim_matches(is_gap);
    let (moves, name) = partings(line).find_map(|(left, right)| match is_transcript(left) {
        true => (!left.contains(['#', '%']) && is_name(right, left)).then_some((left, right)),
        false => (is_transcript(right) && is_name(left, right)).then_some((right, left)),
    })?;
    Some(transcript::read(&content(moves)).map(|(mut record, _)| {
        record.metadata.tags.push(("Opening".to_owned(), name.to_owned()));
        record
    }))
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
