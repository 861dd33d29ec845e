//! GGF, the notation of the GGS archives, NBoard and NTest: `(;GM[Othello]BO[8 ...]B[F5];)`.
//!
//! NBoard stops reading at any tag that it does not know, but ignores what a comment says. So every
//! other tag is written inside the comment, as in `CO[outflank:EV=Spring Open|RO=3]`, where a `|`
//! in a value is doubled.

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_until;
use nom::character::complete::{alphanumeric1, char, multispace0};
use nom::combinator::{opt, peek, recognize, verify};
use nom::multi::many_till;
use nom::sequence::{preceded, terminated};

use super::board;
use super::characters::{Parsed, folded, whole};
use super::error::{Cause, Excerpt, ParseError};
use super::names::{capitals, initial, parse_move};
use super::record::{Ending, Metadata, MoveNote, Outcome, Record, TimeControl};
use super::replay::{self, Builder};
use super::tags::{Dialect, check_type, decimal, duration, duration_text};
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::game::tree::ROOT;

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
        ("CO", _) if let Some(tags) = unpack(value) => {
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

/// The margin that GGS records for a win without a score.
const FORFEIT_MARGIN: f64 = 64.0;

/// The record on one line.
pub(super) fn write(record: &Record) -> String {
    let Record { game, metadata, .. } = record;
    let mut properties = vec![("GM", "Othello".to_owned())];
    let (mut known, mut others) = (Vec::<(&str, String)>::new(), Vec::new());
    for (key, value) in Dialect::Ggf.tags_to_write(metadata) {
        match value_for_nboard(key, &value).filter(|_| known.iter().all(|tag| tag.0 != key)) {
            Some(value) => known.push((key, value)),
            None => others.push((key, value)),
        }
    }
    let clocks = [("TB", metadata.black_clock), ("TW", metadata.white_clock)];
    for (key, clock) in clocks {
        let exact = clock.filter(|&clock| clock != in_whole_seconds(clock));
        others.extend(exact.map(|clock| (key, clock_text(clock))));
    }
    let result = result_text(record);
    if let (None, Some(Outcome::Win(winner))) = (&result, metadata.result) {
        others.push(("RE", if winner == Side::Black { "1-0" } else { "0-1" }.to_owned()));
    }
    let game_comment = record.tree.as_ref().map(|tree| &tree[ROOT].annotation.comment);
    let game_comment = game_comment.filter(|text| !text.is_empty());
    others.extend(game_comment.map(|text| (GAME_COMMENT, Dialect::Ggf.escape(text))));

    properties.extend(pack(&others).map(|value| ("CO", value)));
    properties.extend(known);
    properties.push(("RE", result.unwrap_or_else(|| "?".to_owned())));
    let rounded = |clock| clock_text(in_whole_seconds(clock));
    if metadata.black_clock == metadata.white_clock {
        properties.extend(metadata.black_clock.map(|clock| ("TI", rounded(clock))));
    } else {
        properties.extend(clocks.map(|(key, clock)| (key, rounded(clock.unwrap_or_default()))));
    }
    let kind = metadata.tag("TY").filter(|kind| is_type_of_standard_game(kind));
    properties.push(("TY", kind.unwrap_or("8").to_owned()));
    let start = format!("8 {} {}", board::board_string(&game.start()), game.start().side_to_move());
    properties.push(("BO", start.replace('X', "*")));
    let notes = if record.tree.is_some() { record.notes() } else { Vec::new() };
    for (index, (before, &turn)) in game.positions().iter().zip(game.moves()).enumerate() {
        let note = notes.get(index).copied().unwrap_or_default();
        properties.push((initial(before.side_to_move()), move_text(turn, note)));
    }
    let text: String = properties.iter().map(|(key, value)| format!("{key}[{value}]")).collect();
    format!("(;{text};)")
}

/// The value as NBoard can read it, if NBoard knows the tag and the value is of the kind that it
/// expects there. It refuses a komi with a fraction, even `2.000`.
fn value_for_nboard(key: &str, value: &str) -> Option<String> {
    match key {
        "PC" | "DT" | "PB" | "PW" => Some(value.to_owned()),
        "RB" | "RW" if value.parse().is_ok_and(f64::is_finite) => Some(value.to_owned()),
        "KB" | "KW" if parse_ggf_move(value).is_some() => Some(value.to_owned()),
        "KM" => {
            let komi = decimal(value).filter(|komi| komi.fract() == 0.0 && komi.abs() <= 64.0)?;
            Some((komi as i32).to_string())
        }
        _ => None,
    }
}

/// NBoard refuses a clock with a fraction of a second.
fn in_whole_seconds(clock: TimeControl) -> TimeControl {
    let rounded_down = |time: Duration| Duration::from_secs(time.as_secs());
    TimeControl {
        main: clock.main_rounded_up(),
        increment: rounded_down(clock.increment),
        grace: clock.grace.map(rounded_down),
    }
}

fn is_type_of_standard_game(kind: &str) -> bool {
    kind.chars().all(|character| character.is_ascii_alphanumeric()) && check_type(kind).is_ok()
}

fn result_text(record: &Record) -> Option<String> {
    let ending = ENDINGS.iter().find(|ending| Some(ending.1) == record.metadata.ending);
    let margin = match (record.outcome(), record.game.result()) {
        (Some(Outcome::Margin(margin)), _) => margin,
        (Some(Outcome::Win(Side::Black)), _) if ending.is_some() => FORFEIT_MARGIN,
        (Some(Outcome::Win(Side::White)), _) if ending.is_some() => -FORFEIT_MARGIN,
        // GGF cannot name a winner without a margin, so the board must supply one.
        (Some(win), Some(margin)) if win.winner() == Outcome::Margin(margin.into()).winner() => {
            margin.into()
        }
        _ => return None,
    };
    let suffix = ending.map_or(String::new(), |ending| format!(":{}", ending.0));
    Some(format!("{margin:+.3}{suffix}"))
}

fn clock_text(clock: TimeControl) -> String {
    let increment = (!clock.increment.is_zero()).then_some(clock.increment);
    let parts = [Some(clock.main), increment, clock.grace];
    slashed(parts.map(|part| part.map(|time| duration_text(time, false))))
}

fn move_text(turn: Move, note: MoveNote) -> String {
    let evaluation = note.evaluation.map(|discs| format!("{discs:.2}"));
    let seconds = note.time.map(|time| format!("{:.3}", time.as_secs_f64()));
    slashed([Some(capitals(turn)), evaluation, seconds])
}

fn slashed(parts: [Option<String>; 3]) -> String {
    parts.map(Option::unwrap_or_default).join("/").trim_end_matches('/').to_owned()
}

/// Begins a comment that holds tags.
const MARK: &str = "outflank:";

/// The value of the comment that holds these tags, whose values are already escaped.
fn pack(tags: &[(&str, String)]) -> Option<String> {
    let packed = |(key, value): &(&str, String)| format!("{key}={}", value.replace('|', "||"));
    match tags {
        [] => None,
        [("CO", own)] if !own.starts_with(MARK) => Some(own.clone()),
        _ => Some(MARK.to_owned() + &tags.iter().map(packed).collect::<Vec<_>>().join("|")),
    }
}

/// The tags in a comment, unless it is an ordinary one.
fn unpack(comment: &str) -> Option<Vec<(String, String)>> {
    let mut characters = comment.strip_prefix(MARK)?.chars().peekable();
    let mut entries = vec![String::new()];
    while let Some(character) = characters.next() {
        if character == '|' && characters.next_if_eq(&'|').is_none() {
            entries.push(String::new());
        } else {
            entries.last_mut()?.push(character);
        }
    }
    let tag = |entry: &String| entry.split_once('=').map(|(key, value)| (key.into(), value.into()));
    entries.iter().map(tag).collect()
}
