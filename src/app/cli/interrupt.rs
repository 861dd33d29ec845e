//! Ending in good order on Ctrl-C, on a request to terminate, and when the terminal hangs up.

use std::io::{self, IsTerminal};
use std::process::{self, ExitCode};
use std::sync::{LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;

use crate::search::Stop;

/// The numbers of SIGHUP and SIGINT, which are the same on every Unix.
const HANG_UP: u8 = 1;
const CTRL_C: u8 = 2;
/// Signals that follow each other this closely are one request. `timeout`, for one, sends its
/// signal to the program and then to the program's group.
const ECHO: Duration = Duration::from_millis(100);

/// The first signal that arrived, and when.
static RECEIVED: OnceLock<(u8, Instant)> = OnceLock::new();
/// Whether stdout was a terminal when the work began.
static HAD_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

/// What a second Ctrl-C does. A second signal of another kind never does anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeated {
    EndsTheProgram,
    IsIgnored,
}

/// A flag that Ctrl-C, SIGTERM or SIGHUP raises. The program then has `grace` to write its results,
/// which never get out if stdout is full and nobody reads.
pub(super) fn stop_on_ctrl_c(grace: Duration, repeated: Repeated) -> anyhow::Result<Stop> {
    LazyLock::force(&HAD_TERMINAL);
    let stop = Stop::default();
    let raised = stop.clone();
    let handler = move |signal| {
        let &(first, arrival) = RECEIVED.get_or_init(|| (signal, Instant::now()));
        let exit = move || process::exit(status_after(first).into());
        if !raised.is_raised() {
            raised.raise();
            thread::spawn(move || {
                thread::sleep(grace);
                exit();
            });
        } else if signal == CTRL_C
            && repeated == Repeated::EndsTheProgram
            && arrival.elapsed() > ECHO
        {
            exit();
        }
    };
    on_each_signal(handler).context("cannot watch for Ctrl-C")?;
    Ok(stop)
}

/// The exit code of a command that was interrupted: 130 after Ctrl-C, 143 after SIGTERM and 129
/// after SIGHUP.
pub(super) fn exit_code() -> ExitCode {
    status_after(RECEIVED.get().map_or(CTRL_C, |&(signal, _)| signal)).into()
}

/// What shells report for a program that this signal has ended.
pub(super) fn status_after(signal: u8) -> u8 {
    128 + signal
}

/// Whether stdout was a terminal that has hung up. This counts as SIGHUP, which a shell may pass on
/// only after our next write has failed.
pub(super) fn has_hung_up() -> bool {
    let has_hung_up = *HAD_TERMINAL && !io::stdout().is_terminal();
    if has_hung_up {
        RECEIVED.get_or_init(|| (HANG_UP, Instant::now()));
    }
    has_hung_up
}

#[cfg(unix)]
fn on_each_signal(handler: impl Fn(u8) + Send + 'static) -> anyhow::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hang_up = (!ignores_hang_up()).then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM].iter().chain(&hang_up))?;
    thread::Builder::new().spawn(move || signals.forever().for_each(|it| handler(it as u8)))?;
    Ok(())
}

/// Whether we were started to ignore SIGHUP, as `nohup` does it. Asking `sigaction` would take
/// unsafe code. Linux lists the ignored signals, and elsewhere a shell inherits ours and tries it.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & 1 << (HANG_UP - 1) != 0,
        None => {
            let shell = process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
            shell.map_or(true, |shell| shell.status.success())
        }
    }
}

#[cfg(not(unix))]
fn on_each_signal(handler: impl Fn(u8) + Send + 'static) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(move || handler(CTRL_C))?)
}
