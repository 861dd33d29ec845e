//! From a command and its `--first` or `--second` options to an engine's settings.

use std::path::Path;

use super::Arguments;
use super::engine_option::EngineOption;
use crate::app::arena::{EngineSettings, split_command};
use crate::app::cli::options::usage_error;
use crate::app::protocol::Protocol;
use crate::util::text::printable;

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
