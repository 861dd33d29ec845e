//! The game clocks: kept here from `time_settings`, and corrected by `time_left`.

use std::num::NonZeroU32;
use std::time::Duration;

use crate::board::Side;
use crate::search::Clock;

/// A client that rounds to the nearest second overstates the time left by up to this much.
const ROUNDING: Duration = Duration::from_millis(500);
/// The most that we count on once a client has rounded the time left to 0.
const LAST_MOMENTS: Duration = Duration::from_millis(250);
/// What a move costs on the client's clock beyond our thinking: two trips through a pipe.
const TRANSIT: Duration = Duration::from_millis(2);
/// A client that never reports the time may count more than we do. Until it reports, we keep back
/// the main time divided by `DRIFT_DIVISOR`, but no more than [`MAX_DRIFT`].
const DRIFT_DIVISOR: u32 = 10;
const MAX_DRIFT: Duration = Duration::from_secs(1);

/// The time in a `time_left` command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reported {
    /// Written with decimals.
    Precise(Duration),
    /// Whole seconds, rounded down or to the nearest.
    Rounded(Duration),
}

impl Reported {
    /// The time that is surely left, given what our own clock shows.
    fn at_least(self, own: Option<Duration>) -> Duration {
        match self {
            Reported::Precise(time) => time,
            Reported::Rounded(Duration::ZERO) => own.unwrap_or_default().min(LAST_MOMENTS),
            Reported::Rounded(time) => time.saturating_sub(ROUNDING),
        }
    }
}

/// The arguments of `time_settings`. The default is no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TimeSettings {
    pub main: Duration,
    pub period: Duration,
    pub stones: u32,
}

/// What follows the main time, or adds to it.
#[derive(Clone, Copy)]
enum Extra {
    /// This much more after each move; zero for sudden death.
    Increment(Duration),
    /// Overtime periods of this length, in each of which this many moves must be made.
    Overtime(Duration, NonZeroU32),
}

impl TimeSettings {
    fn extra(self) -> Extra {
        match NonZeroU32::new(self.stones) {
            _ if self.period.is_zero() => Extra::Increment(Duration::ZERO),
            Some(stones) => Extra::Overtime(self.period, stones),
            // A period without stones is not standard GTP; `start` explains these two cases.
            None if self.main.is_zero() => Extra::Overtime(self.period, NonZeroU32::MIN),
            None => Extra::Increment(self.period),
        }
    }

    /// A side's clock as the game begins, if it has one.
    fn start(self) -> Option<Reading> {
        // In standard GTP a period without stones means no limit. Clients that mean an increment
        // or a time for each move show it by sending `time_left`, which starts the clock.
        let is_timed = if self.period.is_zero() { !self.main.is_zero() } else { self.stones > 0 };
        let drift = (self.main / DRIFT_DIVISOR).min(MAX_DRIFT);
        let remaining = if self.main.is_zero() { self.period } else { self.main - drift };
        is_timed.then(|| self.reading(remaining, None))
    }

    /// Builds a reading. A game with only overtime is in a period even if `stones` is `None`.
    fn reading(self, remaining: Duration, stones: Option<NonZeroU32>) -> Reading {
        match self.extra() {
            Extra::Overtime(_, per_period) if self.main.is_zero() => {
                Reading { remaining, stones: stones.or(Some(per_period)) }
            }
            _ => Reading { remaining, stones },
        }
    }
}

/// What one side's clock shows.
#[derive(Clone, Copy)]
struct Reading {
    remaining: Duration,
    /// The moves still due in this period, or `None` in main time.
    stones: Option<NonZeroU32>,
}

impl Reading {
    fn after_move(self, used: Duration, extra: Extra) -> Reading {
        let remaining = self.remaining.saturating_sub(used);
        match (self.stones, extra) {
            // The move on which main time runs out is the first of the first period.
            (None, Extra::Overtime(period, stones)) if remaining.is_zero() => {
                Reading { remaining: period, stones: Some(stones) }
                    .after_move(used - self.remaining, extra)
            }
            (None, Extra::Overtime(..)) => Reading { remaining, stones: None },
            (Some(NonZeroU32::MIN), Extra::Overtime(period, stones)) => {
                Reading { remaining: period, stones: Some(stones) }
            }
            (Some(stones), _) => Reading { remaining, stones: NonZeroU32::new(stones.get() - 1) },
            (None, Extra::Increment(increment)) => {
                Reading { remaining: remaining.saturating_add(increment), stones: None }
            }
        }
    }

    fn for_engine(self, extra: Extra) -> Clock {
        let Reading { remaining, stones } = self;
        match (stones, extra) {
            (Some(stones), _) => {
                Clock { remaining, increment: Duration::ZERO, moves_to_go: Some(stones.get()) }
            }
            (None, Extra::Increment(increment)) => Clock::new(remaining, increment),
            // Overtime grants every move its share of a period, much as an increment would.
            (None, Extra::Overtime(period, stones)) => {
                let share = period / stones.get();
                Clock::new(remaining + share, share)
            }
        }
    }
}

/// Both sides' clocks.
#[derive(Default)]
pub(super) struct Clocks {
    settings: TimeSettings,
    /// Black's, then White's.
    readings: [Option<Reading>; 2],
    /// For each side, how many moves we have made since the client last reported a precise time.
    moves_since_report: [Option<u32>; 2],
}

impl Clocks {
    pub fn new(settings: TimeSettings) -> Clocks {
        Clocks { settings, readings: [settings.start(); 2], moves_since_report: [None; 2] }
    }

    /// Winds both clocks back for a new game.
    pub fn restart(&mut self) {
        *self = Clocks::new(self.settings);
    }

    /// Applies a `time_left` command. If this report and the last are precise and one move of ours
    /// apart, returns the lag: how much more the client charged for that move than we measured.
    pub fn correct(&mut self, side: Side, time: Reported, stones: u32) -> Option<Duration> {
        let own = self.readings[side as usize];
        let remaining = time.at_least(own.map(|own| own.remaining));
        let reported = self.settings.reading(remaining, NonZeroU32::new(stones));
        self.readings[side as usize] = Some(reported);

        let is_precise = matches!(time, Reported::Precise(_));
        let moves = &mut self.moves_since_report[side as usize];
        let spans_one_move = std::mem::replace(moves, is_precise.then_some(0)) == Some(1);
        own.filter(|own| is_precise && spans_one_move && own.stones == reported.stones)
            .map(|own| own.remaining.saturating_add(TRANSIT).saturating_sub(remaining))
    }

    /// Takes a move's `thinking` time, and its transit, off the side's clock.
    pub fn charge(&mut self, side: Side, thinking: Duration) {
        if let Some(reading) = &mut self.readings[side as usize] {
            *reading = reading.after_move(thinking + TRANSIT, self.settings.extra());
        }
        if let Some(moves) = &mut self.moves_since_report[side as usize] {
            *moves = moves.saturating_add(1);
        }
    }

    /// The clock to search with, if the side has one.
    pub fn of(&self, side: Side) -> Option<Clock> {
        self.readings[side as usize].map(|reading| reading.for_engine(self.settings.extra()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn clocks(main: u64, period: u64, stones: u32) -> Clocks {
        Clocks::new(TimeSettings { main: millis(main), period: millis(period), stones })
    }

    /// Black's remaining milliseconds, increment and moves to go.
    fn shown(clocks: &Clocks) -> Option<(u128, u128, Option<u32>)> {
        let clock = clocks.of(Side::Black)?;
        Some((clock.remaining.as_millis(), clock.increment.as_millis(), clock.moves_to_go))
    }

    fn spend(clocks: &mut Clocks, time: u64) {
        clocks.charge(Side::Black, millis(time) - TRANSIT);
    }

    fn report(clocks: &mut Clocks, seconds: u64, stones: u32) {
        clocks.correct(Side::Black, Reported::Rounded(Duration::from_secs(seconds)), stones);
    }

    #[test]
    fn sudden_death_runs_without_reports_and_restarts_with_the_game() {
        let mut clocks = clocks(300_000, 0, 0);
        spend(&mut clocks, 7000);
        assert_eq!(shown(&clocks), Some((292_000, 0, None)));
        assert_eq!(clocks.of(Side::White).unwrap().remaining, millis(299_000));
        spend(&mut clocks, 400_000);
        assert_eq!(shown(&clocks), Some((0, 0, None)));
        clocks.restart();
        assert_eq!(shown(&clocks), Some((299_000, 0, None)));
    }

    #[test]
    fn only_whole_seconds_get_an_allowance_for_rounding() {
        let mut clocks = clocks(300, 0, 0);
        assert_eq!(shown(&clocks), Some((270, 0, None)));
        clocks.correct(Side::Black, Reported::Precise(millis(280)), 0);
        assert_eq!(shown(&clocks), Some((280, 0, None)));
        report(&mut clocks, 3, 0);
        assert_eq!(shown(&clocks), Some((2500, 0, None)));
    }

    #[test]
    fn only_precise_times_around_one_move_show_the_lag() {
        let mut clocks = clocks(10_000, 100, 0);
        let mut after = |thinking: &[u64], time| {
            thinking.iter().for_each(|&time| clocks.charge(Side::Black, millis(time)));
            clocks.correct(Side::Black, time, 0)
        };
        assert_eq!(after(&[], Reported::Precise(millis(10_000))), None);
        assert_eq!(after(&[300], Reported::Precise(millis(9_785))), Some(millis(15)));
        assert_eq!(after(&[], Reported::Precise(millis(9_000))), None);
        assert_eq!(after(&[300, 300], Reported::Precise(millis(8_500))), None);
        assert_eq!(after(&[300], Reported::Rounded(millis(8_000))), None);
        assert_eq!(after(&[300], Reported::Precise(millis(7_000))), None);
    }

    #[test]
    fn a_rounded_zero_leaves_our_own_clock_running() {
        let mut clocks = clocks(1000, 0, 0);
        report(&mut clocks, 0, 0);
        assert_eq!(shown(&clocks), Some((250, 0, None)));
        spend(&mut clocks, 100);
        report(&mut clocks, 0, 0);
        assert_eq!(shown(&clocks), Some((150, 0, None)));
    }

    #[test]
    fn a_period_without_stones_is_no_clock_until_time_is_reported() {
        let (mut per_move, mut increment) = (clocks(0, 5000, 0), clocks(60_000, 2000, 0));
        assert_eq!([shown(&per_move), shown(&increment), shown(&clocks(0, 0, 0))], [None; 3]);

        report(&mut per_move, 5, 0);
        assert_eq!(shown(&per_move), Some((4500, 0, Some(1))));
        spend(&mut per_move, 4000);
        assert_eq!(shown(&per_move), Some((5000, 0, Some(1))));

        report(&mut increment, 60, 0);
        spend(&mut increment, 3000);
        assert_eq!(shown(&increment), Some((58_500, 2000, None)));
    }

    #[test]
    fn overtime_follows_main_time_and_is_refilled() {
        let mut clocks = clocks(21_000, 30_000, 3);
        assert_eq!(shown(&clocks), Some((30_000, 10_000, None)));
        spend(&mut clocks, 24_000);
        assert_eq!(shown(&clocks), Some((26_000, 0, Some(2))));
        report(&mut clocks, 9, 1);
        assert_eq!(shown(&clocks), Some((8500, 0, Some(1))));
        spend(&mut clocks, 8000);
        assert_eq!(shown(&clocks), Some((30_000, 0, Some(3))));
    }

    #[test]
    fn a_game_without_main_time_starts_in_overtime() {
        assert_eq!(shown(&clocks(0, 5000, 1)), Some((5000, 0, Some(1))));
    }
}
