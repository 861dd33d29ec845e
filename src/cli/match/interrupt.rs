//! Ending a match in good order on Ctrl-C.

use crate::search::Stop;

/// Also catches SIGTERM. SIGHUP is left alone, unlike with `ctrlc`, so that `nohup` works.
#[cfg(unix)]
pub(super) fn stop_on_interrupt() -> anyhow::Result<Stop> {
    use std::thread;
    use std::time::Duration;

    use signal_hook::consts::{SIGINT, SIGTERM};

    /// If the match has not ended by then, its output is blocked, and the signal takes its course.
    const GRACE: Duration = Duration::from_secs(10);

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let stop = Stop::default();
    let handle = stop.clone();
    thread::Builder::new().spawn(move || {
        let signal = signals.forever().next()?;
        handle.raise();
        thread::sleep(GRACE);
        signal_hook::low_level::emulate_default_handler(signal).ok()
    })?;
    Ok(stop)
}

#[cfg(not(unix))]
pub(super) fn stop_on_interrupt() -> anyhow::Result<Stop> {
    let stop = Stop::default();
    let handle = stop.clone();
    ctrlc::set_handler(move || handle.raise())?;
    Ok(stop)
}
