//! FEN: eight rows joined by `/`, with a digit for each run of empty squares.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::delimited;

use super::board::Discs;
use super::characters::{disc, gap, is_gap, word_end};
use super::error::Cause;
use super::names::{initial, parse_side};
use crate::board::{Position, Side, Square};

/// Fewer slashes than this are a date or a path; more may be a FEN that lacks rows.
const MIN_SLASHES: usize = 4;

/// Whether a line is meant as FEN, rather than as a one-line board with `/` between its rows.
pub(super) fn is_fen(line: &str) -> bool {
    // Most lines have no slash, and searching for one is quick.
    if !line.contains('/') {
        return false;
    }
    let (rows, _) = split(line);
    slashes(rows) >= MIN_SLASHES
        && rows.contains(|character| matches!(character, '1'..='9' | 'p' | 'P'))
        && !rows.contains(['0', '-', '.', '_', '·'])
}

fn slashes(rows: &str) -> usize {
    rows.bytes().filter(|&byte| byte == b'/').count()
}

fn split(line: &str) -> (&str, &str) {
    line.split_once(is_gap).unwrap_or((line, ""))
}

/// Fields after the side are ignored.
pub(super) fn read(line: &str, given: Option<Side>) -> Result<Position, Cause> {
    let (rows, rest) = split(line);
    let row_count = slashes(rows) + 1;
    if row_count != 8 {
        return Err(Cause::RowCount(row_count));
    }
    // Edax borrows the pawns of chess, and with them the order of the rows.
    let has_pawns = rows.contains(['p', 'P']);
    let mut discs = Discs::default();
    for (index, text) in rows.split('/').enumerate() {
        read_row(&mut discs, if has_pawns { 7 - index } else { index }, text, has_pawns)?;
    }
    let side =
        opt(delimited(gap, parse_side, word_end)).parse(rest).ok().and_then(|(_, side)| side);
    if side.is_none() && !rest.trim_matches(is_gap).is_empty() {
        return Err(Cause::expected("the side to move, b or w", rest));
    }
    discs.position(side.or(given), "add b or w after the rows, or give --side")
}

fn read_row(discs: &mut Discs, row: usize, text: &str, has_pawns: bool) -> Result<(), Cause> {
    let mut column = 0;
    for character in text.chars() {
        let (content, width) = match character {
            '1'..='9' => (None, character as usize - '0' as usize),
            'p' => (Some(Side::Black), 1),
            'P' => (Some(Side::White), 1),
            'b' | 'B' | 'w' | 'W' if !has_pawns => (disc(character), 1),
            _ => return Err(Cause::expected("a FEN row in p and P, or all in b and w", text)),
        };
        if let Some(square) = Square::new(column, row) {
            discs.set(square, content);
        }
        column += width;
    }
    if column == 8 { Ok(()) } else { Err(Cause::expected("a FEN row of 8 squares", text)) }
}

/// Edax's spelling, which is the one in PGN files.
pub(super) fn write(position: &Position) -> String {
    let row_text = |row| {
        let squares = (0..8).filter_map(|column| Square::new(column, row));
        let discs: Vec<_> = squares.map(|square| position.disc(square)).collect();
        let run_text = |run: &[Option<Side>]| match run[0] {
            Some(Side::Black) => "p".repeat(run.len()),
            Some(Side::White) => "P".repeat(run.len()),
            None => run.len().to_string(),
        };
        discs.chunk_by(PartialEq::eq).map(run_text).collect()
    };
    let rows: Vec<String> = (0..8).rev().map(row_text).collect();
    format!("{} {} - - 0 1", rows.join("/"), initial(position.side_to_move()).to_lowercase())
}
