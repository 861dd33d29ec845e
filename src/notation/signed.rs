//! Signed moves, as in Logistello's `.gam` files: `+d3-e3+f2: -36 10`.
//!
//! `+` is Black and `-` White. After the colon come Black's margin and a flag.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, i32, space0, space1};
use nom::combinator::{opt, value};
use nom::sequence::{delimited, preceded};

use super::characters::{Parsed, whole};
use super::error::Cause;
use super::names::parse_move;
use super::record::{Outcome, Record};
use super::replay;
use crate::board::{Move, Side};

fn signed_move(input: &str) -> Parsed<'_, (Side, Move)> {
    let side = alt((value(Side::Black, char('+')), value(Side::White, char('-'))));
    preceded(space0, (side, parse_move)).parse(input)
}

pub(super) fn is_signed(line: &str) -> bool {
    // A board may begin with dashes, which spell a pass, or with `-b1`.
    signed_move(line).is_ok_and(|(rest, (side, turn))| {
        let goes_on = || signed_move(rest).is_ok_and(|(_, (next, _))| next == Side::Black);
        turn != Move::Pass && (side == Side::Black || goes_on())
    })
}

pub(super) fn read(mut line: &str) -> Result<Record, Cause> {
    let mut record = Record::default();
    while let Ok((rest, (side, turn))) = signed_move(line) {
        replay::play_as(&mut record.game, side, turn)?;
        line = rest;
    }
    match line.trim_start() {
        "" => {}
        rest if rest.starts_with(':') => {
            let result = delimited((char(':'), space0), i32, opt((space1, digit1)));
            let margin = whole(result, rest).filter(|margin| (-64..=64).contains(margin));
            let margin =
                margin.ok_or_else(|| Cause::expected("Black's margin and a flag", rest))?;
            record.metadata.result = Some(Outcome::Margin(margin.into()));
        }
        rest => return Err(replay::unreadable_move(&record.game, rest)),
    }
    Ok(record)
}
