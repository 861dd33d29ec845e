//! GGF, the notation of the GGS archives, NBoard and NTest: `(;GM[Othello]BO[8 ...]B[F5];)`.

mod comment;
mod write;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_until;
use nom::character::complete::{alphanumeric1, char, multispace0};
use nom::combinator::{opt, peek, recognize, verify};
use nom::multi::many_till;
use nom::sequence::{preceded, terminated};

pub(super) use write::write;

use super::board;
use super::characters::{Parsed, folded, whole};
use super::error::{Cause, Excerpt, ParseError};
use super::names::parse_move;
use super::record::{Ending, Metadata, MoveNote, Outcome, Record};
use super::replay::{self, Builder};
use super::tags::{Dialect, check_type, decimal, duration};
use super::time_control::TimeControl;
use crate::board::{Move, Position, Side};
use crate::game::Game;

/// The suffixes of `RE`.
const ENDINGS: [(&str, Ending); 3] =
    [("r", Ending::Resignation), ("t", Ending::Timeout), ("s", Ending::Agreement)];

/// The key under which the comment on the whole game stands inside `CO`.
const GAME_COMMENT: &str = "C";

/// Reads text that is one GGF game.
pub(crate) fn parse_ggf(text: &str) -> Result<Record, ParseError> {
    Ok(read(text)?)
}

/// Reads `move[/evaluation[/seconds]]`. An evaluation or a time that makes no sense is left out.
pub(crate) fn parse_ggf_move(text: &str) -> Option<(Move, MoveNote)> {
    let text = folded(text);
    let mut fields = text.split('/');
    let turn = whole(parse_move, fields.next()?)?;
    let evaluation = fields.next().and_then(decimal);
    Some((turn, MoveNote { evaluation, time: fields.next().and_then(duration) }))
}

pub(super) fn read(text: &str) -> Result<Record, Cause> {
    let opening = (multispace0::<_, ()>, char('('), multispace0, char(';')).parse(text);
    let (mut rest, _) = opening.map_err(|_| Cause::expected("a GGF game: (;...;)", text))?;
    let mut properties = Vec::new();
    while whole(closing, rest).is_none() {
        let (after, pair) = property(rest).map_err(|_| match rest.trim_end().ends_with(')') {
            true => Cause::expected("a property such as B[f5], or the closing ;)", rest),
            false => Cause::Unclosed("the game"),
        })?;
        properties.push(pair);
        rest = after;
    }
    interpret(&properties)
}

fn closing(input: &str) -> Parsed<'_, char> {
    preceded((opt(char(';')), multispace0), char(')')).parse(input)
}

fn key(input: &str) -> Parsed<'_, &str> {
    preceded(multispace0, terminated(alphanumeric1, (multispace0, char('[')))).parse(input)
}

/// `KEY[value]`. Programs write names unescaped, so a `]` closes the value only if another
/// property or the end of the game follows. But a value never runs on over another property.
fn property(input: &str) -> Parsed<'_, (&str, &str)> {
    let (input, name) = key(input)?;
    let piece = || terminated(take_until("]"), char(']'));
    let has_no_key = |text: &str| {
        text.match_indices('[').all(|(index, _)| !text[..index].ends_with(char::is_alphabetic))
    };
    let follower = peek(alt((key, preceded(multispace0, recognize(closing)))));
    let run_on = many_till(verify(piece(), has_no_key).map(drop), follower);
    let (rest, value) = recognize((piece(), run_on)).parse(input)?;
    Ok((rest, (name, &value[..value.len() - "]".len()])))
}

fn interpret(properties: &[(&str, &str)]) -> Result<Record, Cause> {
    let mut metadata = Metadata::default();
    let mut start = None;
    let mut moves = Vec::new();
    for &(key, value) in properties {
        match key.to_ascii_uppercase().as_str() {
            "B" => moves.push((Side::Black, value)),
            "W" => moves.push((Side::White, value)),
            "BO" if start.is_some() => return Err(Cause::Inconsistent("BO is given twice")),
            "BO" => start = Some(board::parse_sized(&folded(value), None)?),
            key => read_tag(&mut metadata, key, value)?,
        }
    }
    let is_random_start = metadata.tag("TY").is_some_and(|kind| kind.contains('r'));
    if start.is_none() && is_random_start {
        return Err(Cause::Inconsistent("a game with a random start has no BO"));
    }
    let mut builder = Builder::new(Game::new(start.unwrap_or(Position::START)));
    for (key, value) in std::mem::take(&mut metadata.tags) {
        // The comment holds these where GGF's own tags could not hold them exactly.
        match key.as_str() {
            "TB" => metadata.black_clock = time_control(&value),
            "TW" => metadata.white_clock = time_control(&value),
            "RE" => metadata.result = metadata.result.or(Outcome::typed(&value)),
            GAME_COMMENT => builder.annotate(|root| root.add_comment(&value)),
            _ => metadata.tags.push((key, value)),
        }
    }
    for (side, text) in moves {
        let fault = || replay::unreadable_move(builder.main_line(), text);
        let (turn, note) = parse_ggf_move(text).ok_or_else(fault)?;
        builder.play_noted(Some(side), turn, note)?;
    }
    Ok(Record { metadata, ..builder.finish() })
}

fn read_tag(metadata: &mut Metadata, key: &str, value: &str) -> Result<(), Cause> {
    let plain = folded(value);
    match (key, plain.trim()) {
        ("GM", game) if is_othello(game) => {}
        ("GM", game) => return Err(Cause::GameType(Excerpt::of(game))),
        ("TY", "8" | "") => {}
        ("TY", kind) => {
            check_type(kind)?;
            Dialect::Ggf.keep(metadata, key, kind)?;
        }
        ("RE", result) => {
            let (margin, suffix) = result.split_once(':').unwrap_or((result, ""));
            metadata.result = decimal(margin).map(Outcome::Margin).filter(|it| !it.is_unfinished());
            metadata.ending = ENDINGS.iter().find(|ending| ending.0 == suffix).map(|found| found.1);
        }
        ("TI", clock) => {
            metadata.black_clock = metadata.black_clock.or(time_control(clock));
            metadata.white_clock = metadata.white_clock.or(time_control(clock));
        }
        ("TB", clock) => metadata.black_clock = time_control(clock),
        ("TW", clock) => metadata.white_clock = time_control(clock),
        ("CO", _) if let Some(tags) = comment::unpack(value) => {
            tags.iter().try_for_each(|(key, value)| Dialect::Ggf.keep(metadata, key, value))?;
        }
        _ => Dialect::Ggf.keep(metadata, key, &value.replace("\\]", "]"))?,
    }
    Ok(())
}

/// Whether this value of `GM` marks GGF.
pub(super) fn is_othello(game: &str) -> bool {
    ["othello", "reversi"].iter().any(|name| game.trim().eq_ignore_ascii_case(name))
}

/// `main[/increment[/grace]]`. A clock of no time at all means that there is none.
fn time_control(text: &str) -> Option<TimeControl> {
    // GGS may add a comma and a number of moves to each part.
    let mut parts = text.split('/').map(|part| duration(part.split(',').next()?));
    let main = parts.next()??;
    let increment = parts.next().flatten().unwrap_or_default();
    let clock = TimeControl { main, increment, grace: parts.next().flatten() };
    (!main.is_zero() || !increment.is_zero()).then_some(clock)
}
