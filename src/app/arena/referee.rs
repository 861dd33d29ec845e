//! One game between two engines: turns, passes, clocks, and the check of every move.

use std::time::Duration;

use super::driver::{Driver, Reply, SeededLevel};
use super::played::{Ending, Fault, Played, Slot};
use super::process::{Failure, Limit};
use super::settings::{Contestant, Settings};
use crate::board::Move;
use crate::game::Game;
use crate::notation::MoveNote;
use crate::rating::seed_of_game;

/// An engine without a clock may think for any time. It has stalled only if it shows no sign of
/// life between two checks that are this far apart.
const IDLE_PERIOD: Duration = Duration::from_secs(120);

/// Why a game has no result.
pub(super) enum Abandoned {
    /// The match was stopped.
    Stopped,
    /// The runner was suspended in a way that may have decided the game.
    Suspended,
}

/// Why a game is not played to its end.
enum Cut {
    Ended(Ending),
    Abandoned(Abandoned),
}

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Whether the stall timeout also limits the moves of an engine without a clock.
    pub limits_thinking: bool,
    /// Whether a suspension abandons the game. If not, the game goes on, and its clocks stand still
    /// for as long as the runner does.
    pub may_replay: bool,
}

impl Rules {
    /// How long a move may take for an engine that has `time_left` on its clock.
    fn limit(self, time_left: Option<Duration>, margin: Duration, stall: Duration) -> Limit {
        match time_left {
            Some(time) => Limit::Time(time + margin),
            None if self.limits_thinking => Limit::Time(stall),
            None => Limit::Idle(IDLE_PERIOD),
        }
    }
}

struct Referee<'a> {
    settings: &'a Settings,
    rules: Rules,
    drivers: [&'a mut dyn Driver; 2],
    time_left: [Option<Duration>; 2],
    was_suspended: bool,
    played: Played,
}

/// Plays a game on from its opening.
pub(super) fn play<'a>(
    settings: &'a Settings,
    rules: Rules,
    drivers: [&'a mut dyn Driver; 2],
    slot: Slot,
    opening: &Game,
) -> Result<Played, Abandoned> {
    let time_left = Contestant::BOTH
        .map(|contestant| settings.engine(contestant).clock.map(|clock| clock.main));
    let notes = vec![MoveNote::default(); opening.moves().len()];
    let played = Played {
        slot,
        game: opening.clone(),
        notes,
        thinking: [Duration::ZERO; 2],
        ending: Ending::Finished,
    };
    let mut referee = Referee { settings, rules, drivers, time_left, was_suspended: false, played };
    match referee.play_to_the_end() {
        Ok(()) => Ok(referee.played),
        Err(Cut::Ended(ending)) => Ok(Played { ending, ..referee.played }),
        Err(Cut::Abandoned(why)) => Err(why),
    }
}

impl Referee<'_> {
    fn play_to_the_end(&mut self) -> Result<(), Cut> {
        for contestant in Contestant::BOTH {
            let limit = Limit::Time(self.settings.stall_timeout);
            let side = self.played.slot.side(contestant);
            let level = self.level_of(contestant);
            let (ready, _) =
                self.ask(contestant, limit, |driver, game| driver.begin(game, side, level));
            ready.map_err(|failure| self.judge(contestant, failure, limit, None))?;
        }
        while !self.played.game.position().is_over() {
            // A pass is legal only when forced, and then there is nothing to ask.
            let note = match self.played.game.play(Move::Pass) {
                Ok(()) => MoveNote::default(),
                Err(_) => self.play_turn()?,
            };
            self.played.notes.push(note);
        }
        Ok(())
    }

    /// The level of a contestant that is one of ours, with the seed of its choices in this game.
    fn level_of(&self, contestant: Contestant) -> Option<SeededLevel> {
        let level = self.settings.engine(contestant).level?;
        let names = [contestant, contestant.other()].map(|it| &*self.settings.engine(it).name);
        Some(SeededLevel {
            level,
            seed: seed_of_game(self.settings.seed, names, self.played.slot.0),
        })
    }

    /// Makes a request of an engine, and returns the answer with the time that it took.
    fn ask<T>(
        &mut self,
        contestant: Contestant,
        limit: Limit,
        request: impl FnOnce(&mut dyn Driver, &Game) -> T,
    ) -> (T, Duration) {
        let driver = &mut *self.drivers[contestant.index()];
        driver.process().allow(limit);
        let answer = request(driver, &self.played.game);
        let timer = &mut driver.process().timer;
        let used = timer.read();
        self.was_suspended |= timer.was_suspended;
        (answer, used)
    }

    /// Gets a move from the side on turn, plays it, and returns what is known of it.
    fn play_turn(&mut self) -> Result<MoveNote, Cut> {
        let contestant = self.played.slot.contestant(self.played.game.position().side_to_move());
        let time_left = self.time_left[contestant.index()];
        let Settings { stall_timeout, time_margin, .. } = *self.settings;
        let limit = self.rules.limit(time_left, time_margin, stall_timeout);
        let (reply, used) =
            self.ask(contestant, limit, |driver, game| driver.choose(game, time_left));
        self.played.thinking[contestant.index()] += used;
        // Engines think on while the runner is suspended, so one of them has had free time.
        if self.was_suspended && self.rules.may_replay && self.time_left != [None; 2] {
            return Err(Cut::Abandoned(Abandoned::Suspended));
        }

        let checked = match reply {
            Ok(_) if matches!(limit, Limit::Time(allowed) if used > allowed) => {
                Err(Failure::Silent)
            }
            Ok(Reply::Resign) => return Err(Cut::Ended(Ending::Resigned { loser: contestant })),
            Ok(Reply::Move(turn, evaluation)) => (self.played.game.play(turn))
                .map(|()| evaluation)
                .map_err(|why| Failure::Illegal(format!("played {turn}: {why}"))),
            Err(failure) => Err(failure),
        };
        let evaluation =
            checked.map_err(|failure| self.judge(contestant, failure, limit, time_left))?;
        if let Some((time, clock)) = time_left.zip(self.settings.engine(contestant).clock) {
            self.time_left[contestant.index()] = Some(time.saturating_sub(used) + clock.increment);
        }
        Ok(MoveNote { evaluation, time: Some(used) })
    }

    /// Decides how a failure ends the game. `time_left` is `None` if the engine's clock was not
    /// running.
    fn judge(
        &self,
        loser: Contestant,
        failure: Failure,
        limit: Limit,
        time_left: Option<Duration>,
    ) -> Cut {
        let (fault, reason) = match (failure, time_left, limit) {
            (Failure::Stopped, ..) => return Cut::Abandoned(Abandoned::Stopped),
            (Failure::Illegal(reason), ..) => (Fault::Illegal, reason),
            // A sleep can also break an engine's connection to another machine.
            _ if self.was_suspended && self.rules.may_replay => {
                return Cut::Abandoned(Abandoned::Suspended);
            }
            (Failure::Crashed(crash), ..) => (Fault::Crash, crash.fate + &crash.last_words),
            (Failure::Silent, Some(time), _) => {
                (Fault::Time, format!("did not move in the {:.3} s it had", time.as_secs_f64()))
            }
            (Failure::Silent, None, Limit::Time(time)) => {
                (Fault::Stall, format!("did not answer for {} s", time.as_secs_f64()))
            }
            (Failure::Silent, None, Limit::Idle(time)) => {
                (Fault::Stall, format!("neither computed nor wrote for {} s", time.as_secs_f64()))
            }
        };
        Cut::Ended(Ending::Forfeited { loser, fault, reason })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clock_or_the_user_limits_a_move() {
        let [margin, clock, stall] = [1, 9, 60].map(Duration::from_secs);
        let limit = |time_left, limits_thinking| {
            Rules { limits_thinking, may_replay: true }.limit(time_left, margin, stall)
        };
        assert_eq!(limit(None, false), Limit::Idle(IDLE_PERIOD));
        assert_eq!(limit(None, true), Limit::Time(stall));
        assert_eq!(
            [limit(Some(clock), false), limit(Some(clock), true)],
            [Limit::Time(clock + margin); 2]
        );
    }
}
