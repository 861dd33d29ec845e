//! One game between two engines: turns, passes, clocks, and the check of every move.

use std::time::{Duration, Instant};

use rand::RngCore;

use super::driver::{Driver, Reply};
use super::played::{Ending, Fault, Played, Slot};
use super::process::Failure;
use super::settings::{Contestant, Settings};
use crate::board::Move;
use crate::game::Game;
use crate::notation::MoveNote;
use crate::util::random::stream;

/// Why a game is not played to its end.
enum Cut {
    Ended(Ending),
    Stopped,
}

struct Referee<'a> {
    settings: &'a Settings,
    drivers: [&'a mut dyn Driver; 2],
    time_left: [Option<Duration>; 2],
    played: Played,
}

/// Plays a game on from its opening. Returns `None` if the match was stopped meanwhile.
pub(super) fn play<'a>(
    settings: &'a Settings,
    drivers: [&'a mut dyn Driver; 2],
    slot: Slot,
    opening: &Game,
) -> Option<Played> {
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
    let mut referee = Referee { settings, drivers, time_left, played };
    match referee.play_to_the_end() {
        Ok(()) => Some(referee.played),
        Err(Cut::Ended(ending)) => Some(Played { ending, ..referee.played }),
        Err(Cut::Stopped) => None,
    }
}

impl Referee<'_> {
    fn play_to_the_end(&mut self) -> Result<(), Cut> {
        for contestant in Contestant::BOTH {
            let deadline = Instant::now() + self.settings.stall_timeout;
            let side = self.played.slot.side(contestant);
            let seed = self.seed_for(contestant);
            let ready =
                self.drivers[contestant.index()].begin(&self.played.game, side, seed, deadline);
            ready.map_err(|failure| self.judge(contestant, failure, None))?;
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

    /// It differs from game to game and pairing to pairing, but not with the order of play.
    fn seed_for(&self, contestant: Contestant) -> u64 {
        let names = [contestant, contestant.other()].map(|it| &*self.settings.engine(it).name);
        let pairing = u64::from(crc32fast::hash(names.join("\n").as_bytes()));
        stream(self.settings.seed, pairing << u32::BITS | u64::from(self.played.slot.0)).next_u64()
    }

    /// Gets a move from the side on turn, plays it, and returns what is known of it.
    fn play_turn(&mut self) -> Result<MoveNote, Cut> {
        let contestant = self.played.slot.contestant(self.played.game.position().side_to_move());
        let time_left = self.time_left[contestant.index()];
        let Settings { stall_timeout, time_margin, .. } = *self.settings;
        let allowed = time_left.map_or(stall_timeout, |time| time + time_margin);

        let asked = Instant::now();
        let reply =
            self.drivers[contestant.index()].choose(&self.played.game, time_left, asked + allowed);
        let used = asked.elapsed();
        self.played.thinking[contestant.index()] += used;

        let checked = match reply {
            Ok(_) if used > allowed => Err(Failure::Silent),
            Ok(Reply::Resign) => return Err(Cut::Ended(Ending::Resigned { loser: contestant })),
            Ok(Reply::Move(turn, evaluation)) => (self.played.game.play(turn))
                .map(|()| evaluation)
                .map_err(|why| Failure::Illegal(format!("played {turn}: {why}"))),
            Err(failure) => Err(failure),
        };
        let evaluation = checked.map_err(|failure| self.judge(contestant, failure, time_left))?;
        if let Some((time, clock)) = time_left.zip(self.settings.engine(contestant).clock) {
            self.time_left[contestant.index()] = Some(time.saturating_sub(used) + clock.increment);
        }
        Ok(MoveNote { evaluation, time: Some(used) })
    }

    /// What a failure costs an engine that had `time_left` on a running clock.
    fn judge(&self, loser: Contestant, failure: Failure, time_left: Option<Duration>) -> Cut {
        let (fault, reason) = match (failure, time_left) {
            (Failure::Stopped, _) => return Cut::Stopped,
            (Failure::Crashed(crash), _) => (Fault::Crash, crash.fate + &crash.last_words),
            (Failure::Illegal(reason), _) => (Fault::Illegal, reason),
            (Failure::Silent, Some(time)) => {
                (Fault::Time, format!("did not move in the {:.3} s it had", time.as_secs_f64()))
            }
            (Failure::Silent, None) => {
                let seconds = self.settings.stall_timeout.as_secs_f64();
                (Fault::Stall, format!("did not answer for {seconds} s"))
            }
        };
        Cut::Ended(Ending::Forfeited { loser, fault, reason })
    }
}
