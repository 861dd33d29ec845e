//! What the engine has seen of its machine: how fast it searches, and how long it is kept waiting.
//!
//! The time manager plans with these and not with constants, since a busy machine, a slow CPU or a
//! network between the engine and the clock changes them many times over.

use std::time::Duration;

/// The nodes a second that are assumed until there is something to go by.
const ASSUMED_SPEED: f64 = 8e6;
/// That assumption counts as much as a search of so many seconds.
const ASSUMED_SECONDS: f64 = 0.005;
/// The solver's nodes are several times quicker, so the speed is taken from so many empties up.
const MIN_TIMED_EMPTIES: i32 = 32;
/// Averages follow about this many of the latest moves.
const REMEMBERED_MOVES: u32 = 16;
/// The first delay counts as one of so many, since a program's first move is often its slowest.
const FIRST_MOVES: u32 = 2;
/// The longest delay fades by this factor with each move, which halves it in a game or so.
const WORST_FADING: f64 = 0.97;
/// A delay counts up to this multiple of the longest so far, or else up to [`PLAUSIBLE_DELAY`].
/// So one that keeps coming is soon believed, but a suspended laptop spoils no game.
const MAX_SURPRISE: f64 = 3.0;
const PLAUSIBLE_DELAY: Duration = Duration::from_millis(30);

/// Measurements from the searches that were made on a clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// Sums in which older searches fade.
    nodes: f64,
    seconds: f64,
    /// How long searches ran on past their deadlines.
    overrun: Delay,
    /// How much more the clock was charged than the engine had thought.
    lag: Delay,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace {
            nodes: ASSUMED_SPEED * ASSUMED_SECONDS,
            seconds: ASSUMED_SECONDS,
            overrun: Delay::default(),
            lag: Delay::default(),
        }
    }
}

impl Pace {
    /// Takes in a search that should have ended after `allowed`.
    pub(super) fn record_search(
        &mut self,
        empties: i32,
        nodes: u64,
        elapsed: Duration,
        allowed: Duration,
    ) {
        self.overrun.record(elapsed.saturating_sub(allowed));
        if empties >= MIN_TIMED_EMPTIES {
            let kept = 1.0 - 1.0 / f64::from(REMEMBERED_MOVES);
            self.nodes = self.nodes * kept + nodes as f64;
            self.seconds = self.seconds * kept + elapsed.as_secs_f64();
        }
    }

    /// Takes in how much more a move cost on the clock than it took the engine.
    pub fn record_lag(&mut self, lag: Duration) {
        self.lag.record(lag);
    }

    /// In the midgame, by all threads together.
    pub(super) fn nodes_per_second(&self) -> f64 {
        self.nodes / self.seconds
    }

    /// The seconds that a move costs on average beyond those planned for it.
    pub(super) fn usual_delay(&self) -> f64 {
        self.overrun.mean + self.lag.mean
    }

    /// The same for an unlucky move.
    pub(super) fn worst_delay(&self) -> f64 {
        self.overrun.worst + self.lag.worst
    }
}

/// One kind of delay, in seconds a move.
#[derive(Clone, Copy, Debug, Default)]
struct Delay {
    mean: f64,
    worst: f64,
    /// Up to [`REMEMBERED_MOVES`].
    moves: u32,
}

impl Delay {
    fn record(&mut self, delay: Duration) {
        let believed = (self.worst * MAX_SURPRISE).max(PLAUSIBLE_DELAY.as_secs_f64());
        let delay = delay.as_secs_f64().min(believed);
        self.moves = (self.moves + 1).clamp(FIRST_MOVES, REMEMBERED_MOVES);
        self.mean += (delay - self.mean) / f64::from(self.moves);
        self.worst = (self.worst * WORST_FADING).max(delay);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_lag_is_believed_and_a_single_pause_is_not() {
        let [mut remote, mut suspended] = [Pace::default(); 2];
        for turn in 0..20 {
            remote.record_lag(Duration::from_millis(200));
            suspended.record_lag(Duration::from_secs(if turn == 19 { 3600 } else { 0 }));
        }
        assert!((0.16..=0.2).contains(&remote.usual_delay()), "{remote:?}");
        assert_eq!(remote.worst_delay(), 0.2);
        assert!(
            suspended.usual_delay() < 0.002 && suspended.worst_delay() <= 0.03,
            "{suspended:?}"
        );
    }

    #[test]
    fn the_speed_is_that_of_midgame_searches() {
        let (mut pace, second) = (Pace::default(), Duration::from_secs(1));
        pace.record_search(40, 1_000_000, second, second);
        pace.record_search(20, 30_000_000, second, second);
        assert!((1e6..1.05e6).contains(&pace.nodes_per_second()), "{pace:?}");
        assert_eq!(pace.worst_delay(), 0.0);
    }
}
