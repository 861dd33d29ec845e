//! Ctrl-C: the first asks for the results so far, the second ends the program.

use std::time::Duration;
use std::{process, thread};

use anyhow::Context;

use crate::search::Stop;

/// What shells report for a program that Ctrl-C has ended.
pub(super) const EXIT_STATUS: u8 = 130;
/// How long the results so far may take. They never get out if stdout is full and nobody reads.
const GRACE: Duration = Duration::from_secs(5);

/// A flag that Ctrl-C, or a request to terminate, raises.
pub(super) fn stop_on_ctrl_c() -> anyhow::Result<Stop> {
    let stop = Stop::default();
    let raised = stop.clone();
    let handler = move || {
        if raised.is_raised() {
            process::exit(EXIT_STATUS.into());
        }
        raised.raise();
        thread::spawn(|| {
            thread::sleep(GRACE);
            process::exit(EXIT_STATUS.into());
        });
    };
    on_each_interrupt(handler).context("cannot watch for Ctrl-C")?;
    Ok(stop)
}

/// Unlike `ctrlc`, this leaves SIGHUP alone, so that a long solve survives under `nohup`.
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
