//! Living with a stdout or a stderr that nobody reads any more.

use std::io::{self, Write};
use std::time::Duration;

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub(super) fn complain(message: &str) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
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
