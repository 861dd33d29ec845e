//! The lines of files of boards, diagrams, FEN and transcripts: what each one is.

use std::borrow::Cow;
use std::io::{self, BufRead};

use super::characters::{folded, is_gap, is_square};
use super::diagram_line::{self, Part};
use super::error::Cause;
use super::lines::Lines;
use super::names::parse_square;
use super::obf::{self, Scored};
use super::record::Record;
use super::transcript::{self, Sequel, first_number};
use super::{board, fen, foreign, signed};
use crate::board::Side;

/// A line with more digits and square characters than this was probably meant as a board.
const MAX_SQUARES_IN_PROSE: usize = 24;

/// The notation that a line is meant to be in. Reading the line may still fail.
pub(super) enum Kind {
    Board,
    Fen,
    Transcript,
    Signed,
    Diagram(Part),
    Other,
}

pub(super) fn kind(line: &str) -> Kind {
    if fen::is_fen(line) {
        Kind::Fen
    } else if signed::is_signed(line) {
        Kind::Signed
    } else if transcript::is_transcript(line) {
        Kind::Transcript
    } else if board::is_board(line) && !diagram_line::is_rule(line) && !holds_link(line) {
        Kind::Board
    } else {
        match diagram_line::part(line) {
            Some(row @ Part::Row(Ok(_))) => Kind::Diagram(row),
            _ if first_number(line).is_some() => Kind::Transcript,
            Some(part) => Kind::Diagram(part),
            None => Kind::Other,
        }
    }
}

/// Whether a line holds a web address, whose dots and dashes are no squares. One that follows a
/// board does not count.
pub(super) fn holds_link(line: &str) -> bool {
    line.contains(':') && line.split_once("://").is_some_and(|(before, _)| !board::is_board(before))
}

/// Reads a line that is a record by itself. `side` is the side to move if a board states none.
pub(super) fn read_line(
    line: &str,
    kind: &Kind,
    side: Option<Side>,
) -> Result<(Record, Sequel), Cause> {
    let whole = |record| (record, Sequel::Impossible);
    let read = match kind {
        Kind::Board => match Scored::of(line) {
            Some(scored) => scored.read(side).map(whole),
            None => obf::read(line, side),
        },
        Kind::Fen => fen::read(line, side).map(Record::from).map(whole),
        Kind::Transcript => transcript::read(line),
        Kind::Signed => signed::read(line).map(whole),
        Kind::Diagram(_) | Kind::Other => Err(fault_in(line)),
    };
    read.map_err(|cause| foreign::bitboards(line).unwrap_or(cause))
}

/// The most helpful thing to say about a line that is of no known kind.
fn fault_in(line: &str) -> Cause {
    let is_square_or_digit = |character: &char| is_square(*character) || character.is_ascii_digit();
    let squares = line.chars().filter(is_square_or_digit).count();
    let attempt = if holds_square_name(line) {
        transcript::read(line).err()
    } else {
        (squares > MAX_SQUARES_IN_PROSE).then(|| obf::read(line, None).err()).flatten()
    };
    attempt.unwrap_or_else(|| Cause::expected("a board, a diagram, moves or a game", line))
}

/// A line in plain characters, without its comment and surrounding blanks.
pub(super) fn content(line: &str) -> Cow<'_, str> {
    fn trim(text: &str) -> &str {
        let end = memchr::memchr2(b'%', b'#', text.as_bytes()).unwrap_or(text.len());
        // Some DOS programs end a file with Ctrl-Z.
        before_slashes(&text[..end])
            .trim_matches(|character| is_gap(character) || character == '\x1a')
    }
    match folded(line) {
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => trim(&text).to_owned().into(),
    }
}

/// The part of a line that reading passes over as a comment or a title. Among games with tags, only
/// a whole line can be one.
pub(super) fn remark(line: &str, is_among_plain_lines: bool) -> Option<&str> {
    let (line, content) = (line.trim(), content(line));
    let is_remark = if is_among_plain_lines {
        line.contains(['%', '#']) || before_slashes(line) != line || is_title(&content)
    } else {
        content.is_empty()
    };
    (is_remark && line.contains(char::is_alphanumeric)).then_some(line)
}

/// The text before a comment that begins with `//`. The slashes of a web address begin none, and
/// nor do those of `F5//3.5`, which is a move with its time.
pub(super) fn before_slashes(text: &str) -> &str {
    let begins_comment = |&index: &usize| {
        let (before, after) = text.split_at(index);
        let is_apart = before.is_empty() || before.ends_with(is_gap);
        after.strip_prefix("//").is_some_and(|comment| {
            is_apart
                || !before.ends_with(':') && !comment.starts_with(|it: char| it.is_ascii_digit())
        })
    };
    &text[..memchr::memchr_iter(b'/', text.as_bytes()).find(begins_comment).unwrap_or(text.len())]
}

/// Moves on to the next line with any content, and returns its number and that content. A line
/// that is too long continues no record, so it counts as the end.
pub(super) fn peek_content(lines: &mut Lines<impl BufRead>) -> io::Result<Option<(u64, String)>> {
    while let Some(line) = lines.peek()?.filter(|line| !line.is_cut) {
        let text = content(line.text);
        if !text.is_empty() {
            return Ok(Some((line.number, text.into_owned())));
        }
        lines.advance();
    }
    Ok(None)
}

/// Whether a line begins with a move number above 1, and so belongs to the game before it.
pub(super) fn is_continuation(line: &str) -> bool {
    matches!(kind(line), Kind::Transcript) && first_number(line).is_some_and(|number| number > 1)
}

/// Whether a line is not meant as a record, although it may name squares.
pub(super) fn is_prose(line: &str) -> bool {
    let text = content(line);
    matches!(kind(&text), Kind::Other | Kind::Diagram(Part::Row(Err(_))))
        && parse_square::<()>(&text).is_err()
}

/// Whether a first line can be skipped: it holds no square name, board row or side statement.
pub(super) fn is_title(line: &str) -> bool {
    let is_prose = match kind(line) {
        Kind::Diagram(Part::Row(row)) => row.is_err(),
        Kind::Diagram(part) => matches!(part, Part::Header | Part::Rule),
        Kind::Other => true,
        Kind::Board | Kind::Fen | Kind::Transcript | Kind::Signed => false,
    };
    is_prose
        && !holds_square_name(line)
        && !holds_board_row(line)
        && foreign::bitboards(line).is_none()
}

/// Whether a line names a square. A single name counts only if it stands apart, unlike the `e1` of
/// `Game1`. Two names in a row always count.
pub(super) fn holds_square_name(line: &str) -> bool {
    line.char_indices().any(|(index, _)| {
        parse_square::<()>(&line[index..]).is_ok_and(|(rest, _)| {
            let stands_apart = !line[..index].ends_with(char::is_alphabetic)
                && !rest.starts_with(|next: char| next.is_ascii_digit());
            stands_apart || parse_square::<()>(rest).is_ok()
        })
    })
}

/// Whether a line has eight square characters in a row. If they are digits it takes 24, since fewer
/// may be a date.
fn holds_board_row(line: &str) -> bool {
    let packed: Vec<char> = line.chars().filter(|&character| !is_gap(character)).collect();
    let is_row = |row: &[char]| {
        row.iter().all(|&square| is_square(square)) && !row.iter().all(char::is_ascii_digit)
    };
    let are_digit_rows = |rows: &[char]| rows.iter().all(|digit| matches!(digit, '0'..='2' | '-'));
    packed.windows(8).any(is_row) || packed.windows(24).any(are_digit_rows)
}
