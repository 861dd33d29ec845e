//! The names of saved games: those that are offered, and those that are typed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::notation::{Format, Record};

/// The first of `outflank-1.ggf`, `outflank-2.ggf` and so on that the current folder lacks.
pub(super) fn unused_name(record: &Record) -> String {
    let format = usual_format(record);
    let mut names = (1_u64..).map(|number| format!("outflank-{number}.{format}"));
    names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default()
}

/// GGF, unless the game has comments or variations that need SGF.
pub(super) fn usual_format(record: &Record) -> Format {
    let needs_sgf = record.tree.is_some() && !Format::Ggf.left_out(record).is_empty();
    if needs_sgf { Format::Sgf } else { Format::Ggf }
}

/// The files of the current folder that are named like games, newest first.
pub(super) fn game_files() -> Vec<String> {
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| Format::of_game_file(Path::new(name)).is_some())
        .collect();
    names.sort_by_cached_key(|name| {
        Reverse(fs::metadata(name).and_then(|metadata| metadata.modified()).ok())
    });
    names
}

/// The path for a typed name, in which no shell has replaced `~`.
pub(super) fn typed_path(name: &str) -> PathBuf {
    match (name.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}
