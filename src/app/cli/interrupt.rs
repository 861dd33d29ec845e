//! Ending in good order on Ctrl-C.

use std::time::Duration;
use std::{process, thread};

use anyhow::Context;

use crate::search::Stop;

/// What shells report for a program that Ctrl-C has ended.
pub(super) const EXIT_STATUS: u8 = 130;

/// What a second Ctrl-C does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeated {
    EndsTheProgram,
    IsIgnored,
}

/// A flag that Ctrl-C, or a request to terminate, raises. The program then has `grace` to write
/// its results, which never get out if stdout is full and nobody reads.
pub(super) fn stop_on_ctrl_c(grace: Duration, repeated: Repeated) -> anyhow::Result<Stop> {
    let stop = Stop::default();
    let raised = stop.clone();
    let handler = move || {
        if !raised.is_raised() {
            raised.raise();
            thread::spawn(move || {
                thread::sleep(grace);
                process::exit(EXIT_STATUS.into());
            });
        } else if repeated == Repeated::EndsTheProgram {
            process::exit(EXIT_STATUS.into());
        }
    };
    on_each_interrupt(handler).context("cannot watch for Ctrl-C")?;
    Ok(stop)
}

/// Unlike `ctrlc`, this leaves SIGHUP alone, so that a long run survives under `nohup`.
#[cfg(unix)]
fn on_each_interrupt(handler: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    thread::Builder::new().spawn(move || signals.forever().for_each(|_| handler()))?;
    Ok(())
}

#[cfg(not(unix))]
fn on_each_interrupt(handler: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(handler)?)
}
