//! The time that an engine takes over one request, and when it has taken too long.

use std::time::{Duration, Instant, SystemTime};

/// A waiting runner reads its timer every [`super::WATCH_INTERVAL`]. A gap as long as this means
/// that the runner itself stood still: it was suspended, or the machine slept.
const SUSPENSION: Duration = Duration::from_millis(250);

/// How long an engine may take to answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app::arena) enum Limit {
    Time(Duration),
    /// Any time, unless the engine shows no sign of life for a whole period of this length.
    Idle(Duration),
}

/// A stopwatch that does not count the time for which the runner was suspended.
pub(in crate::app::arena) struct Timer {
    pub limit: Limit,
    pub was_suspended: bool,
    used: Duration,
    /// On Linux and macOS the first of these clocks stands still while the machine sleeps, so only
    /// the second shows a sleep.
    last_reading: (Instant, SystemTime),
}

impl Timer {
    pub fn start(limit: Limit) -> Timer {
        let last_reading = (Instant::now(), SystemTime::now());
        Timer { limit, was_suspended: false, used: Duration::ZERO, last_reading }
    }

    /// The time used so far.
    pub fn read(&mut self) -> Duration {
        self.read_at((Instant::now(), SystemTime::now()))
    }

    fn read_at(&mut self, now: (Instant, SystemTime)) -> Duration {
        let (instant, date) = std::mem::replace(&mut self.last_reading, now);
        let gap = now.0 - instant;
        if gap.max(now.1.duration_since(date).unwrap_or_default()) < SUSPENSION {
            self.used += gap;
        } else {
            self.was_suspended = true;
            // Charging one wait lets a hung engine run out of time even if every gap is long.
            self.used += gap.min(super::WATCH_INTERVAL);
        }
        self.used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_and_a_sleep_are_noticed_and_not_charged() {
        let millis = Duration::from_millis;
        // How far the two clocks move, what is charged, and whether it was a suspension.
        for (steady, wall, charged, was_suspended) in
            [(60, 60, 60, false), (9000, 9000, 50, true), (20, 9000, 20, true)]
        {
            let mut timer = Timer::start(Limit::Time(Duration::ZERO));
            let (instant, date) = timer.last_reading;
            let used = timer.read_at((instant + millis(steady), date + millis(wall)));
            assert_eq!((used, timer.was_suspended), (millis(charged), was_suspended));
        }
    }
}
