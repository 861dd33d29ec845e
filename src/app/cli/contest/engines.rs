//! From a command and its options to an engine's settings.

use std::path::Path;

use super::arguments::ContestArguments;
use super::engine_option::EngineOption;
use crate::app::arena::{EngineSettings, Passes, split_command};
use crate::app::cli::options::usage_error;
use crate::app::protocol::Protocol;
use crate::util::text::printable;

pub(in crate::app::cli) fn engine(
    command: &str,
    options: &[EngineOption],
    for_all: &ContestArguments,
    depth: Option<u8>,
) -> anyhow::Result<EngineSettings> {
    let words = split_command(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return Err(usage_error(format!("the command `{command}` is empty or has an open quote")));
    };
    let asks_for_nboard = arguments.iter().any(|word| word.trim_start_matches('-') == "nboard");
    let likely_protocol = if asks_for_nboard { Protocol::Nboard } else { Protocol::Gtp };
    let protocol = for_all.protocol.unwrap_or(likely_protocol);
    let mut engine = EngineSettings::new(short_name(program, arguments), command.into(), protocol);
    (engine.depth, engine.clock) = (depth, for_all.clock);
    for option in options.iter().cloned() {
        match option {
            EngineOption::Protocol(protocol) => engine.protocol = protocol,
            EngineOption::Dir(dir) => engine.dir = Some(dir),
            EngineOption::Depth(depth) => engine.depth = depth,
            EngineOption::Clock(clock) => engine.clock = clock,
            EngineOption::Init(line) => engine.init.push(line),
            EngineOption::Name(name) => engine.name = name,
            EngineOption::Passes(passes) => engine.passes = passes,
        }
    }
    if engine.protocol == Protocol::Nboard && engine.passes == Passes::Ask {
        return Err(usage_error(format!(
            "{}: passes=ask is for GTP; over NBoard every pass is sent",
            engine.name
        )));
    }
    Ok(engine)
}

/// The command on one line, without the program's folder.
fn short_name(program: &str, arguments: &[String]) -> String {
    let program = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    printable(&format!("{program} {}", arguments.join(" "))).trim().to_owned()
}
