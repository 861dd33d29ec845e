//! How to start this program again, as a tournament does for our levels.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

/// Set only where the running executable is not ours, but that of an interpreter.
static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

pub(super) fn set(launcher: Vec<OsString>) {
    LAUNCHER.get_or_init(|| launcher);
}

pub(super) fn command() -> io::Result<Command> {
    let Some([program, arguments @ ..]) = LAUNCHER.get().map(Vec::as_slice) else {
        return std::env::current_exe().map(Command::new);
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// The file that holds our code: the executable, or else the last word of the launcher.
pub(super) fn file() -> Option<PathBuf> {
    LAUNCHER
        .get()
        .map_or_else(|| std::env::current_exe().ok(), |words| words.last().map(Into::into))
}
