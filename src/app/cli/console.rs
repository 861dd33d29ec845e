//! Lines for people. A user's text in them is escaped, and a closed stream causes no panic.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::anyhow;

use crate::util::text::escaped;

/// Writes one line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn complain(line: &str) {
    let _ = io::stderr().write_all(format!("{}\n", escaped(line)).as_bytes());
}

/// Writes one line to stdout.
pub(super) fn say(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escaped(line))
}

/// A closed stdout is no fault where the output is all the work. Where `work` is left undone, it
/// is.
pub(super) fn unfinished(error: anyhow::Error, work: &str) -> anyhow::Error {
    if is_broken_pipe(&error) { output_closed(work) } else { error }
}

pub(super) fn output_closed(work: &str) -> anyhow::Error {
    anyhow!("{work} is unfinished, because stdout was closed")
}

/// Whether the reader of our output has seen enough, as in `outflank solve ... | head`.
pub(super) fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

/// Whether stdout has lost its reader, or does so within `patience`. `None` waits for ever.
#[cfg(unix)]
pub(super) fn stdout_closes(patience: Option<Duration>) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let patience = patience.and_then(|patience| Timespec::try_from(patience).ok());
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::HUP)];
    rustix::io::retry_on_intr(|| poll(&mut watched, patience.as_ref())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Elsewhere, only the next write tells that stdout is closed.
#[cfg(not(unix))]
pub(super) fn stdout_closes(_: Option<Duration>) -> bool {
    false
}
