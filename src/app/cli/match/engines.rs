//! From a command and its `--first` or `--second` options to an engine's settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::combinator::{opt, rest};
use nom::sequence::preceded;

use super::{Arguments, usage_error};
use crate::app::arena::{EngineSettings, Protocol, TimeControl, split_command};
use crate::app::cli::options::seconds;
use crate::game::MAX_PLIES;
use crate::util::text::printable;

/// One `KEY=VALUE`.
#[derive(Clone)]
pub(super) enum EngineOption {
    Protocol(Protocol),
    Dir(PathBuf),
    Depth(Option<u8>),
    Clock(Option<TimeControl>),
    Init(String),
    Name(String),
}

/// The settings of the first and the second engine.
pub(super) fn settings(arguments: &Arguments) -> anyhow::Result<[EngineSettings; 2]> {
    let play = &arguments.play;
    let mut first = engine(play.first_command.as_deref(), &play.first, arguments)?;
    let mut second = engine(play.second_command.as_deref(), &play.second, arguments)?;
    if first.name == second.name {
        first.name += " (first)";
        second.name += " (second)";
    }
    Ok([first, second])
}

fn engine(
    command: Option<&str>,
    options: &[EngineOption],
    for_both: &Arguments,
) -> anyhow::Result<EngineSettings> {
    let command = command.unwrap_or_default();
    let words = split_command(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return Err(usage_error(format!("the command `{command}` is empty or has an open quote")));
    };
    let asks_for_nboard = arguments.iter().any(|word| word.trim_start_matches('-') == "nboard");
    let likely_protocol = if asks_for_nboard { Protocol::Nboard } else { Protocol::Gtp };
    let mut engine = EngineSettings {
        name: short_name(program, arguments),
        command: command.to_owned(),
        protocol: for_both.play.protocol.unwrap_or(likely_protocol),
        dir: None,
        depth: for_both.depth,
        clock: for_both.play.clock,
        init: Vec::new(),
    };
    for option in options.iter().cloned() {
        match option {
            EngineOption::Protocol(protocol) => engine.protocol = protocol,
            EngineOption::Dir(dir) => engine.dir = Some(dir),
            EngineOption::Depth(depth) => engine.depth = depth,
            EngineOption::Clock(clock) => engine.clock = clock,
            EngineOption::Init(line) => engine.init.push(line),
            EngineOption::Name(name) => engine.name = name,
        }
    }
    Ok(engine)
}

/// The command on one line, without the program's folder.
fn short_name(program: &str, arguments: &[String]) -> String {
    let program = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    printable(&format!("{program} {}", arguments.join(" "))).trim().to_owned()
}

pub(super) fn option(text: &str) -> Result<EngineOption, String> {
    Ok(match split(text, '=') {
        ("protocol", Some(value)) => EngineOption::Protocol(protocol(value)?),
        ("dir", Some(value)) => EngineOption::Dir(line(value)?.into()),
        ("depth", Some("none")) => EngineOption::Depth(None),
        ("depth", Some(value)) => EngineOption::Depth(Some(depth(value)?)),
        ("clock", Some("none")) => EngineOption::Clock(None),
        ("clock", Some(value)) => EngineOption::Clock(Some(clock(value)?)),
        ("init", Some(value)) => EngineOption::Init(line(value)?),
        ("name", Some(value)) => EngineOption::Name(line(value)?),
        _ => return Err("expected protocol=, dir=, depth=, clock=, init= or name=".into()),
    })
}

pub(super) fn protocol(text: &str) -> Result<Protocol, String> {
    match text {
        "gtp" => Ok(Protocol::Gtp),
        "nboard" => Ok(Protocol::Nboard),
        _ => Err("expected gtp or nboard".into()),
    }
}

pub(super) fn depth(text: &str) -> Result<u8, String> {
    let depth = text.parse().ok().filter(|depth| (1..=MAX_PLIES).contains(depth));
    depth.ok_or_else(|| format!("expected a depth from 1 to {MAX_PLIES}"))
}

pub(super) fn clock(text: &str) -> Result<TimeControl, String> {
    let (main, increment) = split(text, '+');
    Ok(TimeControl { main: seconds(main)?, increment: seconds_or_zero(increment.unwrap_or("0"))? })
}

pub(super) fn seconds_or_zero(text: &str) -> Result<Duration, String> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

fn line(text: &str) -> Result<String, String> {
    let is_valid = !text.trim().is_empty() && !text.contains(char::is_control);
    is_valid.then(|| text.to_owned()).ok_or_else(|| "expected one line of text".into())
}

/// The text before the first separator, and the text after it if there is one.
fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    let head = take_till::<_, _, ()>(|character| character == separator);
    let parts = (head, opt(preceded(char(separator), rest))).parse(text);
    parts.map_or((text, None), |(_, parts)| parts)
}
