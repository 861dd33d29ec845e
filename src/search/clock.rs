//! The time manager: how much of the clock one move may take.
//!
//! It plans with the [`Pace`] that it has measured and not with constants, since a busy machine, a
//! slow CPU or a network between the engine and the clock changes speed and delays many times over.

use std::time::Duration;

use super::{Clock, Limits};

/// Time that is never spent, because even a quiet system can keep a process waiting this long.
const RESERVE: Duration = Duration::from_millis(50);
/// The reserve also holds this multiple of the longest delay that the engine has lately seen.
const RESERVED_WORST_DELAYS: f64 = 4.0;
/// The reserve takes at most this share of the time left, so a short clock keeps some for thinking.
const MAX_RESERVED_SHARE: f64 = 0.9;
/// The time set aside for each remaining move: reading the command, one iteration and replying.
const OVERHEAD_PER_MOVE: Duration = Duration::from_micros(500);
/// Each remaining move also has this multiple of the usual delay set aside.
const RESERVED_USUAL_DELAYS: f64 = 1.3;

/// Solving a close game at `SOLVED_EMPTIES` takes as long as `NODES_TO_SOLVE` midgame nodes.
const SOLVED_EMPTIES: i32 = 22;
const NODES_TO_SOLVE: f64 = 3e6;
/// One more empty square makes an exact search this many times longer.
const SOLVING_GROWTH: f64 = 2.4;
/// The plan for the remaining moves is refined this many times, which is enough for it to settle.
const PLANNING_ROUNDS: usize = 6;

/// Early moves differ little, so they get less time. A move's weight rises from `OPENING_WEIGHT` at
/// the start of the game to 1 at `MIDGAME_EMPTIES`.
const OPENING_WEIGHT: f64 = 0.4;
const MIDGAME_EMPTIES: i32 = 40;
/// A move's weight is `ENDGAME_WEIGHT` at `ENDGAME_EMPTIES` or fewer. With the end in sight, extra
/// time prevents more mistakes than it does earlier.
const ENDGAME_WEIGHT: f64 = 2.0;
const ENDGAME_EMPTIES: i32 = 27;

/// No new iteration starts after this share of the move's target, since it would overshoot.
const SETTLED_SHARE: f64 = 0.6;
/// This share replaces `SETTLED_SHARE` when the last iteration changed the best move.
const UNSETTLED_SHARE: f64 = 1.1;
/// A running search is broken off at this multiple of the move's target time.
const MAX_OVERSHOOT: f64 = 4.0;
/// A move takes at most this share of the usable time, unless the clock is refilled after it.
const MAX_SHARE_OF_CLOCK: f64 = 0.6;

/// A best-first search may take this multiple of its target, divided by one more than its favourite
/// move's lead in units of `HALVING_LEAD` hundredths of a disc. `MAX_OVERSHOOT` ends the closest
/// choices sooner. On average it takes about its target, and chooses as well as in twice that time.
const UNDECIDED_SHARE: f64 = 6.0;
const HALVING_LEAD: f64 = 80.0;

/// A move gets this many percent more time for each point that [`Focus`] is below its usual
/// percentage, and as much less for each point above.
const TIME_PER_FOCUS: f64 = 2.7;
/// However high the focus is, a move keeps this share of its time.
const MIN_FOCUSED_SHARE: f64 = 0.15;
/// An iteration with fewer nodes than this is too small to measure the focus.
const MIN_FOCUS_NODES: u64 = 500;

/// The share of the latest iterations' nodes that went to their first move. It is high when the
/// other moves are quickly refuted, so that more time would hardly change the choice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Focus(f64);

impl Focus {
    pub const USUAL: Focus = Focus(0.62);

    /// Adds an iteration, which weighs as much as all earlier ones together.
    pub fn record(&mut self, first_move_nodes: u64, nodes: u64) {
        if nodes >= MIN_FOCUS_NODES {
            self.0 = self.0.midpoint(first_move_nodes as f64 / nodes as f64);
        }
    }

    fn time_factor(self) -> f64 {
        (1.0 + TIME_PER_FOCUS * (Focus::USUAL.0 - self.0)).max(MIN_FOCUSED_SHARE)
    }
}

/// A search of an opening to `USUAL_DEPTH` takes about `USUAL_NODES`, and each further ply
/// multiplies that by `GROWTH_PER_PLY`.
const USUAL_DEPTH: i32 = 16;
const USUAL_NODES: f64 = 5e5;
const GROWTH_PER_PLY: f64 = 1.8;

/// About how many nodes a search of an opening to this depth takes.
pub(crate) fn nodes_for_depth(plies: u8) -> f64 {
    USUAL_NODES * GROWTH_PER_PLY.powi(i32::from(plies) - USUAL_DEPTH)
}

/// About how many nodes a search of an opening takes before it reaches the first of its limits.
pub(crate) fn planned_nodes(limits: &Limits, empties: i32, pace: &Pace) -> f64 {
    Budget::new(limits, empties, true, pace).planned_nodes(limits, pace)
}

/// The time for one search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// What the move should take on average, if there is a clock to save time for.
    target: Option<Duration>,
    /// When the search is broken off.
    pub maximum: Option<Duration>,
}

impl Budget {
    pub fn new(limits: &Limits, empties: i32, has_choice: bool, pace: &Pace) -> Budget {
        let Some(clock) = limits.clock else {
            return Budget { target: None, maximum: limits.time };
        };
        let (target, maximum) =
            if has_choice { share(clock, empties, pace) } else { Default::default() };
        Budget {
            target: Some(target),
            maximum: Some(limits.time.map_or(maximum, |time| time.min(maximum))),
        }
    }

    /// About how many nodes a search takes before it reaches this budget or one of the `limits`.
    pub fn planned_nodes(&self, limits: &Limits, pace: &Pace) -> f64 {
        let in_time = |time: Duration| time.as_secs_f64() * pace.nodes_per_second();
        let by_limit = [
            limits.depth.map(nodes_for_depth),
            limits.nodes.map(|nodes| nodes as f64),
            self.target.map(in_time),
            self.maximum.map(in_time),
        ];
        by_limit.into_iter().flatten().fold(f64::INFINITY, f64::min)
    }

    /// Whether a best-first search goes on, if its favourite move has this `lead` over the next.
    pub fn allows_growth(&self, elapsed: Duration, lead: i32) -> bool {
        self.allows(elapsed, UNDECIDED_SHARE / (1.0 + f64::from(lead) / HALVING_LEAD))
    }

    pub fn allows_another_iteration(
        &self,
        elapsed: Duration,
        best_move_changed: bool,
        focus: Focus,
    ) -> bool {
        let share = if best_move_changed { UNSETTLED_SHARE } else { SETTLED_SHARE };
        self.allows(elapsed, share * focus.time_factor())
    }

    /// Whether less than this share of the target has passed.
    fn allows(&self, elapsed: Duration, share: f64) -> bool {
        self.target.is_none_or(|target| elapsed.as_secs_f64() < target.as_secs_f64() * share)
    }
}

/// Divides the clock, and returns this move's target time and its maximum time.
fn share(clock: Clock, empties: i32, pace: &Pace) -> (Duration, Duration) {
    let until_refill = clock.moves_to_go.unwrap_or(u32::MAX).max(1);
    let own_moves = (empties as u32).div_ceil(2).clamp(1, until_refill);
    let per_move = OVERHEAD_PER_MOVE.as_secs_f64() + RESERVED_USUAL_DELAYS * pace.usual_delay();
    // The increment pays for the overhead of later moves, but comes too late for this one's.
    let increment = clock.increment.as_secs_f64();
    let overhead = per_move + (per_move - increment).max(0.0) * f64::from(own_moves - 1);
    let remaining = (clock.remaining.as_secs_f64() - overhead).max(0.0);
    let reserve = RESERVE.as_secs_f64() + RESERVED_WORST_DELAYS * pace.worst_delay();
    let usable = remaining - reserve.min(remaining * MAX_RESERVED_SHARE);

    let (target, maximum) = if until_refill == 1 {
        // The clock is refilled after this move, so any time that is saved would be lost.
        (f64::INFINITY, usable)
    } else {
        let target = weight(empties)
            * (unit_of_time(usable, empties, own_moves, pace) + (increment - per_move).max(0.0));
        (target, (target * MAX_OVERSHOOT).min(usable * MAX_SHARE_OF_CLOCK))
    };
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    (duration(target), duration(maximum))
}

/// The seconds for a move of weight 1. The `usable` seconds are split by weight among our remaining
/// moves, but no later move is given more than it needs to solve its position.
fn unit_of_time(usable: f64, empties: i32, own_moves: u32, pace: &Pace) -> f64 {
    let mut unit = usable / f64::from(own_moves);
    for _ in 0..PLANNING_ROUNDS {
        let later = (1..own_moves as i32).map(|moves_ahead| empties - 2 * moves_ahead);
        let needs =
            later.map(|empties| weight(empties).min(seconds_to_solve(empties, pace) / unit));
        unit = usable / (weight(empties) + needs.sum::<f64>());
    }
    unit
}

fn weight(empties: i32) -> f64 {
    if empties <= ENDGAME_EMPTIES {
        return ENDGAME_WEIGHT;
    }
    let earliness = f64::from(empties - MIDGAME_EMPTIES) / f64::from(60 - MIDGAME_EMPTIES);
    1.0 + (OPENING_WEIGHT - 1.0) * earliness.clamp(0.0, 1.0)
}

fn seconds_to_solve(empties: i32, pace: &Pace) -> f64 {
    NODES_TO_SOLVE * SOLVING_GROWTH.powi(empties - SOLVED_EMPTIES) / pace.nodes_per_second()
}

/// The speed, in nodes a second, that is assumed until a search has been measured.
const ASSUMED_SPEED: f64 = 8e6;
/// In the average speed, `ASSUMED_SPEED` counts as much as a search of this many seconds.
const ASSUMED_SECONDS: f64 = 0.005;
/// Speed is measured only with at least this many empties: solver nodes are several times quicker.
const MIN_TIMED_EMPTIES: i32 = 32;
/// Averages follow about this many of the latest moves.
const REMEMBERED_MOVES: u32 = 16;
/// The mean divides the first delay by this, since a program's first move is often its slowest.
const FIRST_MOVES: u32 = 2;
/// The longest delay fades by this factor with each move, which halves it in a game or so.
const WORST_FADING: f64 = 0.97;
/// A delay is capped at `MAX_SURPRISE` times the longest so far, or at `PLAUSIBLE_DELAY` if that is
/// more. A delay that recurs is soon believed, but one suspended laptop spoils no game.
const MAX_SURPRISE: f64 = 3.0;
const PLAUSIBLE_DELAY: Duration = Duration::from_millis(30);

/// The machine's speed and delays, as measured in the searches that were made on a clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// `nodes` and `seconds` are sums over the timed searches, in which older searches count less.
    nodes: f64,
    seconds: f64,
    /// How long searches ran on past their deadlines.
    overrun: Delay,
    /// How much more time the client charged for a move than the engine had measured.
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
    /// Records the speed and the overrun of a search that should have ended after `allowed`.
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

    /// Records how much more a move cost on the clock than it took the engine.
    pub fn record_lag(&mut self, lag: Duration) {
        self.lag.record(lag);
    }

    /// The midgame speed of all threads together.
    pub(super) fn nodes_per_second(&self) -> f64 {
        self.nodes / self.seconds
    }

    /// The seconds that a move costs on average beyond those planned for it.
    pub(super) fn usual_delay(&self) -> f64 {
        self.overrun.mean + self.lag.mean
    }

    /// The seconds that an unlucky move costs beyond those planned for it.
    pub(super) fn worst_delay(&self) -> f64 {
        self.overrun.worst + self.lag.worst
    }
}

/// One kind of delay, in seconds a move.
#[derive(Clone, Copy, Debug, Default)]
struct Delay {
    mean: f64,
    worst: f64,
    /// How many moves the mean covers, up to [`REMEMBERED_MOVES`].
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
    fn the_clock_lasts_even_if_every_move_takes_its_maximum() {
        for milliseconds in [300, 1000, 60_000, 3_600_000] {
            let mut remaining = Duration::from_millis(milliseconds);
            for empties in (13..=60).rev().step_by(2) {
                let (_, maximum) =
                    share(Clock::new(remaining, Duration::ZERO), empties, &Pace::default());
                remaining -= maximum + OVERHEAD_PER_MOVE;
            }
            assert!(remaining > RESERVE / 2, "{remaining:?} left of {milliseconds} ms");
        }
    }

    #[test]
    fn the_clock_lasts_on_a_machine_that_delays_every_move() {
        let millis = Duration::from_millis;
        for (main, increment, lag) in [(1000, 0, 20), (300, 0, 5), (5000, 0, 100), (500, 50, 40)] {
            let (mut remaining, mut pace) = (millis(main), Pace::default());
            for empties in (1..=60).rev().step_by(2) {
                let (_, maximum) = share(Clock::new(remaining, millis(increment)), empties, &pace);
                let elapsed = maximum + millis(lag) / 4;
                assert!(elapsed + millis(lag) < remaining, "{main} ms, at {empties} empties");
                remaining = remaining - elapsed - millis(lag) + millis(increment);
                pace.record_search(empties, elapsed.as_micros() as u64, elapsed, maximum);
                pace.record_lag(millis(lag));
            }
        }
    }

    #[test]
    fn a_slow_machine_keeps_time_for_proofs_that_a_fast_one_has_at_once() {
        let second = Duration::from_secs(1);
        let [slow, fast] = [100_000, 100_000_000].map(|nodes| {
            let mut pace = Pace::default();
            pace.record_search(40, nodes, second, second);
            share(Clock::new(second, Duration::ZERO), 28, &pace).0
        });
        assert!(slow * 3 < fast * 2, "{slow:?} against {fast:?}");
    }

    #[test]
    fn the_moves_before_the_proof_get_no_less_than_those_of_the_midgame() {
        let mut remaining = Duration::from_secs(1);
        let mut targets = [Duration::ZERO; 61];
        for empties in (20..=60).rev().step_by(2) {
            (targets[empties], _) =
                share(Clock::new(remaining, Duration::ZERO), empties as i32, &Pace::default());
            remaining -= targets[empties];
        }
        assert!(targets[60] < targets[36] && targets[36] < targets[20], "{targets:?}");
    }

    #[test]
    fn a_clear_choice_is_made_sooner_unless_the_time_saved_would_be_lost() {
        let [mut clear, mut close] = [Focus::USUAL; 2];
        clear.record(9_900, 10_000);
        close.record(2_000, 10_000);
        let goes_on = |moves_to_go, focus| {
            let clock =
                Clock { moves_to_go, ..Clock::new(Duration::from_secs(60), Duration::ZERO) };
            let budget = Budget::new(
                &Limits { clock: Some(clock), ..Limits::default() },
                40,
                true,
                &Pace::default(),
            );
            let usual_end =
                budget.target.unwrap().min(budget.maximum.unwrap()).mul_f64(SETTLED_SHARE);
            budget.allows_another_iteration(usual_end, false, focus)
        };
        assert!(goes_on(None, close) && !goes_on(None, clear));
        assert!(goes_on(Some(1), close) && goes_on(Some(1), clear));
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
                    let (_, maximum) = share(
                        Clock { remaining, increment, moves_to_go },
                        empties,
                        &Pace::default(),
                    );
                    assert!(maximum.as_secs_f64() <= remaining.as_secs_f64());
                }
            }
        }
    }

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
