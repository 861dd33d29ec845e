//! Three-line problems, as in the FFO's `.pos` files: 64 squares, `Black` or `White`, and a title.

use std::io::{self, BufRead};

use super::board::{self, Discs};
use super::characters::is_square;
use super::diagram::Part;
use super::lines::Lines;
use super::plain::{Kind, content, kind, read_line};
use super::record::Record;
use crate::board::Side;

/// The discs, if a line could be the first of a problem.
pub(super) fn first_line(line: &str) -> Option<Discs> {
    (line.chars().count() == 64).then(|| board::bare(line)).flatten()
}

/// Takes the line with the side to move, if that comes next. `is_needed` if the board has no side
/// without it; else `Black to move` may be the top of a diagram.
pub(super) fn take_side(
    lines: &mut Lines<impl BufRead>,
    is_needed: bool,
    is_expected: bool,
) -> io::Result<Option<Side>> {
    let side = match lines.peek_optional(is_expected)?.map(|line| kind(&content(line.text))) {
        Some(Kind::Diagram(Part::LoneSide(side))) => side,
        Some(Kind::Diagram(Part::Statement(side))) if is_needed => side,
        _ => return Ok(None),
    };
    lines.advance();
    Ok(Some(side))
}

/// Whether the line after the side is the title, which may say anything, and not the next record.
pub(super) fn is_title(line: &str) -> bool {
    let text = content(line);
    let is_game = |(record, _): (Record, _)| record.game.moves().len() != 1;
    let others =
        text.chars().filter(|&character| character.is_alphabetic() && !is_square(character));
    let is_board = board::is_board(&text) && others.count() <= text.len() / 4;
    !is_board && !read_line(&text, &kind(&text), None).is_ok_and(is_game)
}
