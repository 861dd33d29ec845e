//! The TOML file of `--field`: an `[[engine]]` table for each engine, with the keys of `--set`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::app::cli::contest::arguments::{self, EngineOption};
use crate::util::edited;

const VERSION: u32 = 1;
/// Room for the largest field, and parsing TOML takes many times its size in memory.
const MAX_BYTES: u64 = 1 << 20;

/// An engine's command, and its settings in order.
pub(super) type Entrant = (String, Vec<EngineOption>);

#[derive(Deserialize)]
struct Heading {
    version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: Option<u32>,
    engine: Vec<Spanned<BTreeMap<String, Spanned<Value>>>>,
}

pub(super) fn read(path: &Path) -> Result<Vec<Entrant>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "longer than the limit of {} MiB", MAX_BYTES >> 20);
    // Not made plain like our other edited files, since names and paths must stay as they are
    // typed.
    let text = &edited::decode(&bytes);
    ensure!(!text.contains(char::REPLACEMENT_CHARACTER), "not Unicode; save it as UTF-8");
    let fault = |offset, cause: &str| anyhow!(edited::located(text, offset, cause));
    let syntax =
        |error: toml::de::Error| fault(error.span().map_or(0, |span| span.start), error.message());

    let version = toml::from_str::<Heading>(text).map_err(syntax)?.version.unwrap_or(VERSION);
    ensure!(version == VERSION, "version {version} is unknown to this release");
    let entrant = |table: Spanned<BTreeMap<String, Spanned<Value>>>| {
        let (start, mut table) = (table.span().start, table.into_inner());
        let Some(Value::String(command)) = table.remove("command").map(Spanned::into_inner) else {
            return Err(fault(start, "this engine has no `command = \"...\"`"));
        };
        let mut options = Vec::new();
        for (key, value) in table {
            let fault = |cause| fault(value.span().start, &format!("{key}: {cause}"));
            options.extend(options_of(&key, value.get_ref()).map_err(fault)?);
        }
        Ok((command, options))
    };
    toml::from_str::<Contents>(text).map_err(syntax)?.engine.into_iter().map(entrant).collect()
}

/// Only `init` may have a list of values.
fn options_of(key: &str, value: &Value) -> Result<Vec<EngineOption>, String> {
    let option = |value: &Value| match value {
        Value::String(text) => arguments::option(&format!("{key}={text}")),
        Value::Integer(number) => arguments::option(&format!("{key}={number}")),
        Value::Float(number) if key == "clock" => arguments::option(&format!("{key}={number}")),
        _ => Err("expected a string or a whole number".into()),
    };
    match value {
        Value::Array(lines) if key == "init" => lines.iter().map(option).collect(),
        _ => Ok(vec![option(value)?]),
    }
}
