//! What wakes the main loop, and what ends it.

use std::io;

use ratatui::crossterm::event::Event as TerminalEvent;

use super::thinker::Delivery;

/// Why the game left the screen.
#[derive(Debug)]
pub(crate) enum Exit {
    Quit,
    CtrlC,
    /// The number of a signal that asks the program to end.
    #[cfg_attr(not(unix), expect(dead_code))]
    Signal(u8),
    Failure(io::Error),
    /// The message is already on stderr.
    Panic,
}

/// Whatever wakes the main loop.
pub(super) enum Event {
    Terminal(TerminalEvent),
    Thinker(Delivery),
    Exit(Exit),
}
