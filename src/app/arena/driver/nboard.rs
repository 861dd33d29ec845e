//! Driving an engine over the NBoard protocol.
//!
//! The engine gets the opening as a game and every later move, its own and passes included, as
//! `move`. The game has only the commonest tags, because some engines abort on any other.

use std::fmt::Write;
use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::space0;
use nom::sequence::preceded;

use super::{Driver, Reply, SeededLevel, moves_from};
use crate::app::arena::process::{Failure, Process};
use crate::app::arena::settings::EngineSettings;
use crate::board::Side;
use crate::game::Game;
use crate::notation::TimeControl;
use crate::notation::{board_string, capitals};

/// Some engines go beyond 64 discs for a proven win. Beyond this a number is no evaluation.
const MAX_EVALUATION: f64 = 1e6;

pub(super) struct NboardDriver {
    process: Process,
    clock: Option<TimeControl>,
    /// The engine's own count of its time in this game, if it has a clock.
    engine_clock: Option<EngineClock>,
    pings: u32,
    /// How many moves of the game the engine knows.
    known_plies: usize,
}

/// The protocol has no command for the time left: an engine works it out from the game's clock and
/// the seconds of its moves. Clocks are whole seconds (NTest reads `0.3` as three), so the seconds
/// that we report are chosen to bring the engine's sum down to the referee's.
#[derive(Clone, Copy)]
struct EngineClock {
    side: Side,
    balance: Duration,
    increment: Duration,
}

impl EngineClock {
    fn new(clock: TimeControl, side: Side) -> EngineClock {
        let increment = Duration::from_secs(clock.increment.as_secs());
        EngineClock { side, balance: clock.main_rounded_up(), increment }
    }

    /// The seconds to report for one of the engine's moves, after which it has `time_left`.
    fn charge(&mut self, time_left: Duration) -> Duration {
        let credit = self.balance + self.increment;
        self.balance = credit.min(time_left);
        credit - self.balance
    }
}

impl NboardDriver {
    pub fn greet(process: Process, engine: &EngineSettings) -> Result<NboardDriver, Failure> {
        let mut nboard = NboardDriver {
            process,
            clock: engine.clock,
            engine_clock: None,
            pings: 0,
            known_plies: 0,
        };
        let mut lines = vec!["nboard 2".to_owned()];
        lines.extend(engine.depth.map(|depth| format!("set depth {depth}")));
        lines.extend_from_slice(&engine.init);
        nboard.send_and_wait(&lines.join("\n"))?;
        Ok(nboard)
    }

    /// Sends lines, and waits until the engine has dealt with them.
    fn send_and_wait(&mut self, lines: &str) -> Result<(), Failure> {
        self.pings += 1;
        let number = self.pings.to_string();
        self.process.send(&format!("{lines}\nping {number}\n"))?;
        while word_after("pong", &self.process.receive()?) != Some(&number) {}
        Ok(())
    }

    /// The moves that the engine has not seen, each with its side, as in `F5//0.25`.
    fn unseen_moves(&mut self, game: &Game, time_left: Option<Duration>) -> Vec<(Side, String)> {
        let first = std::mem::replace(&mut self.known_plies, game.moves().len());
        let spell = |(side, turn)| {
            let mut text = capitals(turn);
            if let (Some(engine_clock), Some(time_left)) = (&mut self.engine_clock, time_left)
                && engine_clock.side == side
            {
                let _ = write!(text, "//{:.6}", engine_clock.charge(time_left).as_secs_f64());
            }
            (side, text)
        };
        moves_from(game, first).map(spell).collect()
    }
}

impl Driver for NboardDriver {
    fn begin(&mut self, game: &Game, side: Side, _: Option<SeededLevel>) -> Result<(), Failure> {
        self.known_plies = 0;
        self.engine_clock = self.clock.map(|clock| EngineClock::new(clock, side));
        // A clock of 0 is none.
        let clock = self.engine_clock.map_or("0".to_owned(), |engine_clock| {
            format!("{}/{}", engine_clock.balance.as_secs(), engine_clock.increment.as_secs())
        });
        let start = game.start();
        let board = format!("{} {}", board_string(&start), start.side_to_move()).replace('X', "*");
        let mut line = format!("set game (;GM[Othello]TI[{clock}]TY[8]BO[8 {board}]");
        for (side, text) in self.unseen_moves(game, self.clock.map(|clock| clock.main)) {
            let _ = write!(line, "{}[{text}]", if side == Side::Black { 'B' } else { 'W' });
        }
        self.send_and_wait(&(line + ";)"))
    }

    fn choose(&mut self, game: &Game, time_left: Option<Duration>) -> Result<Reply, Failure> {
        let moves = self.unseen_moves(game, time_left);
        let lines: String = moves.iter().flat_map(|(_, text)| ["move ", text, "\n"]).collect();
        self.process.send(&(lines + "go\n"))?;
        loop {
            let line = self.process.receive()?;
            if let Some(word) = word_after("===", &line) {
                return Ok(Reply::Move(super::move_of(word)?, evaluation_in(&line)));
            }
        }
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn quit(self: Box<Self>) {
        self.process.close("quit\n");
    }
}

/// The first field of a line that begins with `keyword`. Fields end at a blank or a slash.
fn word_after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let field = take_till(|character: char| character == '/' || character.is_whitespace());
    let (_, word) = preceded((tag::<_, _, ()>(keyword), space0), field).parse(line).ok()?;
    Some(word)
}

/// The second field of `=== F5/-1.25/0.5`, or of `=== F5 -1.25 0.5` as Edax writes it.
fn evaluation_in(line: &str) -> Option<f64> {
    let fields = line.strip_prefix("===")?.trim_start();
    let field = if fields.contains('/') {
        fields.split('/').nth(1)
    } else {
        fields.split_whitespace().nth(1)
    };
    field?.trim().replace(',', ".").parse().ok().filter(|discs: &f64| discs.abs() <= MAX_EVALUATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_and_evaluations_are_found_in_every_engines_spelling() {
        for (line, evaluation) in [
            ("=== F5", None),
            ("=== F5/-1.25/0.5", Some(-1.25)),
            ("=== F5//0.5", None),
            ("=== F5 -1.25 0.5", Some(-1.25)),
            ("=== F5/NaN", None),
        ] {
            assert_eq!((word_after("===", line), evaluation_in(line)), (Some("F5"), evaluation));
        }
        assert_eq!(word_after("===", "search F5 0 0 4"), None);
    }

    #[test]
    fn the_engines_sum_follows_the_clock_and_never_exceeds_it() {
        let millis = Duration::from_millis;
        let clock = TimeControl::new(millis(300), millis(1100));
        let mut engine_clock = EngineClock::new(clock, Side::Black);
        // The opening: 1 s of main time and 1 s of increment are brought down to 0.3 s.
        assert_eq!(engine_clock.charge(millis(300)), millis(1700));
        // A move of 0.2 s is reported less the part of the increment that was rounded off.
        assert_eq!(engine_clock.charge(millis(1200)), millis(100));
        assert_eq!(engine_clock.charge(millis(2300)), millis(0));
        assert_eq!(engine_clock.balance, millis(2200));
    }
}
