//! Driving an engine over GTP.
//!
//! Engines disagree about passes and about `final_score`, but most accept a game with its
//! passes left out. Commands go out in batches, so that a move costs one round trip.

use std::time::Duration;

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::{not, rest};
use nom::sequence::preceded;

use super::{Driver, Reply, SeededLevel, moves_from};
use crate::app::arena::process::{Failure, Process, quoted};
use crate::app::arena::settings::{EngineSettings, Passes};
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::notation::TimeControl;

/// GTP has no standard command for a set-up position, a depth, a level or a seed; these are ours.
const SET_POSITION: &str = "outflank-set_position";
const SET_DEPTH: &str = "outflank-set_limits depth";
const SET_LEVEL: &str = "outflank-set_level";
const SET_SEED: &str = "outflank-set_seed";

/// The text of a success (`=`) or of a refusal (`?`).
type Response = Result<String, String>;

/// How a command's seconds are written.
#[derive(Clone, Copy)]
enum Precision {
    Decimal,
    Whole,
}

pub(super) struct GtpDriver {
    process: Process,
    passes: Passes,
    /// The `time_settings` command that the engine accepts, if there is one.
    time_settings: Option<String>,
    /// The form of `time_left` that the engine accepts, if there is one.
    time_left: Option<Precision>,
    /// How many moves of the game the engine knows.
    known_plies: usize,
}

impl GtpDriver {
    pub fn greet(
        process: Process,
        engine: &EngineSettings,
        has_set_up_positions: bool,
    ) -> Result<GtpDriver, Failure> {
        let mut gtp = GtpDriver {
            process,
            passes: engine.passes,
            time_settings: None,
            time_left: None,
            known_plies: 0,
        };
        // Only engines that play several games need this, and the others may refuse it.
        gtp.accepts("set_game Othello")?;
        gtp.command(&["boardsize 8".into(), "clear_board".into()])?;
        if let Some(depth) = engine.depth {
            let problem = "takes no depth over GTP: give it one in its command";
            gtp.require(&format!("{SET_DEPTH} {depth}"), problem)?;
        }
        if has_set_up_positions {
            let problem = "takes no set-up position over GTP: give openings as moves";
            gtp.require(&format!("{SET_POSITION} {}", Position::START), problem)?;
        }
        gtp.command(&engine.init)?;
        if let Some(clock) = engine.clock {
            gtp.learn_time_commands(clock)?;
        }
        Ok(gtp)
    }

    /// Tries decimals, then whole seconds. An engine that takes neither is timed all the same.
    fn learn_time_commands(&mut self, clock: TimeControl) -> Result<(), Failure> {
        for precision in [Precision::Decimal, Precision::Whole] {
            let command = precision.time_settings(clock);
            if self.time_settings.is_none() && self.accepts(&command)? {
                self.time_settings = Some(command);
            }
        }
        for precision in [Precision::Decimal, Precision::Whole] {
            let command = precision.time_left(Side::Black, clock.main);
            if self.time_left.is_none() && self.accepts(&command)? {
                self.time_left = Some(precision);
            }
        }
        Ok(())
    }

    fn accepts(&mut self, command: &str) -> Result<bool, Failure> {
        self.process.send(&format!("{command}\n"))?;
        Ok(self.response()?.is_ok())
    }

    fn require(&mut self, command: &str, problem: &str) -> Result<(), Failure> {
        self.process.send(&format!("{command}\n"))?;
        let refused = |why: String| format!("refused `{command}`: {}. It {problem}", quoted(&why));
        self.response()?.map(drop).map_err(|why| Failure::Illegal(refused(why)))
    }

    /// Sends commands that must all succeed, and returns the text of the last response.
    fn command(&mut self, commands: &[String]) -> Result<String, Failure> {
        let lines: String = commands.iter().flat_map(|command| [command, "\n"]).collect();
        self.process.send(&lines)?;
        commands.iter().try_fold(String::new(), |_, command| {
            let refused = |why: String| format!("refused `{command}`: {}", quoted(&why));
            self.response()?.map_err(|why| Failure::Illegal(refused(why)))
        })
    }

    /// The first line of the next response. Banners and other chatter before it are skipped.
    fn response(&mut self) -> Result<Response, Failure> {
        loop {
            if let Some(response) = parse_response(&self.process.receive()?) {
                while !self.process.receive()?.is_empty() {}
                return Ok(response);
            }
        }
    }

    /// Adds to `commands` the moves that the engine has not seen, and returns what is still to be
    /// sent. The passes of `own_side` may have to be asked for, which is done at once.
    fn catch_up(
        &mut self,
        mut commands: Vec<String>,
        game: &Game,
        own_side: Side,
    ) -> Result<Vec<String>, Failure> {
        let first = std::mem::replace(&mut self.known_plies, game.moves().len());
        for (side, turn) in moves_from(game, first) {
            match (turn, self.passes) {
                (Move::Pass, Passes::Omit) => {}
                (Move::Pass, Passes::Ask) if own_side == side => {
                    commands.push(format!("genmove {}", colour(side)));
                    let answer = self.command(&std::mem::take(&mut commands))?;
                    if super::move_of(&answer)? != Move::Pass {
                        return Err(Failure::Illegal(format!(
                            "played {answer} where it had to pass"
                        )));
                    }
                }
                _ => commands.push(format!("play {} {turn}", colour(side))),
            }
        }
        Ok(commands)
    }
}

impl Driver for GtpDriver {
    fn begin(
        &mut self,
        game: &Game,
        side: Side,
        level: Option<SeededLevel>,
    ) -> Result<(), Failure> {
        let mut commands = vec!["clear_board".to_owned()];
        if game.start() != Position::START {
            commands.push(format!("{SET_POSITION} {}", game.start()));
        }
        commands.extend(self.time_settings.clone());
        if let Some(SeededLevel { level, seed }) = level {
            commands.extend([format!("{SET_LEVEL} {level}"), format!("{SET_SEED} {seed}")]);
        }
        self.known_plies = 0;
        let commands = self.catch_up(commands, game, side)?;
        self.command(&commands).map(drop)
    }

    fn choose(&mut self, game: &Game, time_left: Option<Duration>) -> Result<Reply, Failure> {
        let side = game.position().side_to_move();
        let mut commands = self.catch_up(Vec::new(), game, side)?;
        if let (Some(precision), Some(time)) = (self.time_left, time_left) {
            commands.push(precision.time_left(side, time));
        }
        commands.push(format!("genmove {}", colour(side)));
        let answer = self.command(&commands)?;
        // The engine has played its move on its own board.
        self.known_plies += 1;
        if answer.eq_ignore_ascii_case("resign") {
            return Ok(Reply::Resign);
        }
        Ok(Reply::Move(super::move_of(&answer)?, None))
    }

    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn quit(self: Box<Self>) {
        self.process.close("quit\n");
    }
}

impl Precision {
    /// GTP has no increment. Match runners for Othello write one as a byo-yomi period of 0 stones.
    fn time_settings(self, clock: TimeControl) -> String {
        let main = match self {
            Precision::Decimal => clock.main.as_secs_f64(),
            Precision::Whole => clock.main_rounded_up().as_secs_f64(),
        };
        let increment = match self {
            Precision::Decimal => clock.increment.as_secs_f64(),
            Precision::Whole => clock.increment.as_secs_f64().floor(),
        };
        format!("time_settings {main} {increment} 0")
    }

    /// Rounds down, so that an engine is never promised time that it does not have.
    fn time_left(self, side: Side, time: Duration) -> String {
        let (colour, seconds) = (colour(side), time.as_secs());
        match self {
            Precision::Decimal => {
                format!("time_left {colour} {seconds}.{:03} 0", time.subsec_millis())
            }
            Precision::Whole => format!("time_left {colour} {seconds} 0"),
        }
    }
}

fn colour(side: Side) -> &'static str {
    match side {
        Side::Black => "black",
        Side::White => "white",
    }
}

fn parse_response(line: &str) -> Option<Response> {
    // A banner may be ruled off with a row of equals signs.
    let after =
        |sign| preceded((char::<_, ()>(sign), not(char(sign)), space0), rest).map(str::to_owned);
    let (_, response) = after('=').map(Ok).or(after('?').map(Err)).parse(line).ok()?;
    Some(response)
}
