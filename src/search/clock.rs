//! The time manager: how much of the clock one move may take.

use std::time::Duration;

use super::{Clock, Limits};

/// Never planned for, because a busy system can keep a process waiting about this long.
const RESERVE: Duration = Duration::from_millis(50);
/// Of a clock too short for [`RESERVE`], this share is kept back instead.
const MAX_RESERVED_SHARE: f64 = 0.9;
/// Reading the command, the first iteration and replying, for each move that is still to come.
const OVERHEAD_PER_MOVE: Duration = Duration::from_micros(500);

/// The empties that an exact search finishes in about a second, on one thread.
const EMPTIES_SOLVED_IN_A_SECOND: f64 = 23.0;
/// One more empty square makes an exact search this many times longer.
const SOLVING_GROWTH: f64 = 2.4;
/// The proof and all moves after it cost about as much as this many midgame moves.
const MOVES_FOR_THE_ENDGAME: f64 = 2.0;

/// Early moves differ little, so they get this share of an even split...
const OPENING_WEIGHT: f64 = 0.7;
/// ...rising to this share, from [`DECISIVE_EMPTIES`] on, where games are decided.
const DECISIVE_WEIGHT: f64 = 1.2;
const DECISIVE_EMPTIES: f64 = 40.0;

/// No new iteration starts after this share of the move's target, since it would overshoot.
const SETTLED_SHARE: f64 = 0.6;
/// The same when the last iteration changed the best move.
const UNSETTLED_SHARE: f64 = 1.1;
/// A running iteration is broken off at this multiple of the target...
const MAX_OVERSHOOT: f64 = 2.5;
/// ...or at this share of the usable time, unless the clock is refilled after the move.
const MAX_SHARE_OF_CLOCK: f64 = 0.6;

/// The time for one search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// What the move should take on average, if there is a clock to save time for.
    target: Option<Duration>,
    /// When the search is broken off.
    pub maximum: Option<Duration>,
}

impl Budget {
    pub fn new(limits: &Limits, empties: i32, has_choice: bool) -> Budget {
        let Some(clock) = limits.clock else {
            return Budget { target: None, maximum: limits.time };
        };
        let (target, maximum) = if has_choice { share(clock, empties) } else { Default::default() };
        Budget {
            target: Some(target),
            maximum: Some(limits.time.map_or(maximum, |time| time.min(maximum))),
        }
    }

    pub fn allows_another_iteration(&self, elapsed: Duration, best_move_changed: bool) -> bool {
        let share = if best_move_changed { UNSETTLED_SHARE } else { SETTLED_SHARE };
        self.target.is_none_or(|target| elapsed.as_secs_f64() < target.as_secs_f64() * share)
    }
}

/// The target and the maximum for this move.
fn share(clock: Clock, empties: i32) -> (Duration, Duration) {
    let until_refill = clock.moves_to_go.map_or(f64::INFINITY, |moves| moves.max(1).into());
    let own_moves = (f64::from(empties) / 2.0).ceil().min(until_refill);
    let remaining = clock.remaining.as_secs_f64();
    let overhead = OVERHEAD_PER_MOVE.saturating_sub(clock.increment).as_secs_f64() * own_moves;
    let usable = remaining - (RESERVE.as_secs_f64() + overhead).min(remaining * MAX_RESERVED_SHARE);

    let solvable =
        EMPTIES_SOLVED_IN_A_SECOND + (usable / own_moves.max(1.0)).max(1e-6).log(SOLVING_GROWTH);
    let thinking_moves = (f64::from(empties) - solvable).max(0.0) / 2.0 + MOVES_FOR_THE_ENDGAME;
    let earliness =
        ((f64::from(empties) - DECISIVE_EMPTIES) / (60.0 - DECISIVE_EMPTIES)).clamp(0.0, 1.0);
    let weight = DECISIVE_WEIGHT + (OPENING_WEIGHT - DECISIVE_WEIGHT) * earliness;

    let (target, maximum) = if until_refill <= 1.0 {
        (usable / SETTLED_SHARE, usable)
    } else {
        let target =
            weight * (usable / thinking_moves.min(until_refill) + clock.increment.as_secs_f64());
        (target, (target * MAX_OVERSHOOT).min(usable * MAX_SHARE_OF_CLOCK))
    };
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    (duration(target), duration(maximum))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_lasts_even_if_every_move_takes_its_maximum() {
        for milliseconds in [300, 1000, 60_000, 3_600_000] {
            let mut remaining = Duration::from_millis(milliseconds);
            for empties in (13..=60).rev().step_by(2) {
                let (_, maximum) = share(Clock::new(remaining, Duration::ZERO), empties);
                remaining -= maximum + OVERHEAD_PER_MOVE;
            }
            assert!(remaining > RESERVE / 2, "{remaining:?} left of {milliseconds} ms");
        }
    }

    #[test]
    fn no_clock_allows_more_than_it_holds() {
        let times =
            [Duration::ZERO, Duration::from_millis(7), Duration::from_secs(5), Duration::MAX / 2];
        for (remaining, increment) in
            times.into_iter().flat_map(|time| times.map(|other| (time, other)))
        {
            for moves_to_go in [None, Some(0), Some(1), Some(10)] {
                for empties in [0, 1, 20, 60, 64] {
                    let (_, maximum) = share(Clock { remaining, increment, moves_to_go }, empties);
                    assert!(maximum.as_secs_f64() <= remaining.as_secs_f64());
                }
            }
        }
    }
}
