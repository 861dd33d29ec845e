//! The settings of one engine as `KEY=VALUE`, and the values of the options that set all at once.

use std::path::PathBuf;
use std::time::Duration;

use crate::app::arena::Passes;
use crate::app::cli::options::seconds;
use crate::app::protocol::Protocol;
use crate::game::MAX_PLIES;
use crate::notation::TimeControl;

/// One `KEY=VALUE`.
#[derive(Clone)]
pub(in crate::app::cli) enum EngineOption {
    Protocol(Protocol),
    Dir(PathBuf),
    Depth(Option<u8>),
    Clock(Option<TimeControl>),
    Init(String),
    Name(String),
    Passes(Passes),
}

pub(in crate::app::cli) fn option(text: &str) -> Result<EngineOption, String> {
    Ok(match split(text, '=') {
        ("protocol", Some(value)) => EngineOption::Protocol(protocol(value)?),
        ("dir", Some(value)) => EngineOption::Dir(line(value)?.into()),
        ("depth", Some("none")) => EngineOption::Depth(None),
        ("depth", Some(value)) => EngineOption::Depth(Some(depth(value)?)),
        ("clock", Some("none")) => EngineOption::Clock(None),
        ("clock", Some(value)) => EngineOption::Clock(Some(clock(value)?)),
        ("init", Some(value)) => EngineOption::Init(line(value)?),
        ("name", Some(value)) => EngineOption::Name(line(value)?),
        ("passes", Some("omit")) => EngineOption::Passes(Passes::Omit),
        ("passes", Some("send")) => EngineOption::Passes(Passes::Send),
        ("passes", Some("ask")) => EngineOption::Passes(Passes::Ask),
        ("passes", _) => return Err("expected passes=omit, passes=send or passes=ask".into()),
        _ => return Err("expected protocol=, dir=, depth=, clock=, init=, name= or passes=".into()),
    })
}

pub(in crate::app::cli) fn protocol(text: &str) -> Result<Protocol, String> {
    match text {
        "gtp" => Ok(Protocol::Gtp),
        "nboard" => Ok(Protocol::Nboard),
        _ => Err("expected gtp or nboard".into()),
    }
}

pub(in crate::app::cli) fn depth(text: &str) -> Result<u8, String> {
    let depth = text.parse().ok().filter(|depth| (1..=MAX_PLIES).contains(depth));
    depth.ok_or_else(|| format!("expected a depth from 1 to {MAX_PLIES}"))
}

pub(in crate::app::cli) fn clock(text: &str) -> Result<TimeControl, String> {
    let (main, increment) = split(text, '+');
    Ok(TimeControl::new(seconds(main)?, seconds_or_zero(increment.unwrap_or("0"))?))
}

pub(in crate::app::cli) fn seconds_or_zero(text: &str) -> Result<Duration, String> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

fn line(text: &str) -> Result<String, String> {
    let is_valid = !text.trim().is_empty() && !text.contains(char::is_control);
    is_valid.then(|| text.to_owned()).ok_or_else(|| "expected one line of text".into())
}

/// The text before the first separator, and the text after it if there is one.
fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(head, rest)| (head, Some(rest)))
}
