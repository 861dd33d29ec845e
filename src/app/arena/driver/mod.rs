//! An engine as the referee sees it, whichever protocol it speaks.

mod gtp;
mod nboard;

use std::time::{Duration, Instant};

use super::process::{Failure, Process, quoted};
use super::settings::{EngineSettings, Protocol};
use crate::board::{Move, Side};
use crate::game::Game;
use crate::search::Stop;

/// What an engine says when asked to move. The referee decides whether it is legal.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Move(Move),
    Resign,
}

/// The conversation with one engine. After a [`Failure`] its state is unknown: drop it.
pub(super) trait Driver: Send {
    /// Sets up a game after its opening, and waits until the engine is ready.
    fn begin(&mut self, game: &Game, side: Side, deadline: Instant) -> Result<(), Failure>;

    /// Tells the moves that the engine has not seen, and asks for its own. It has one.
    fn choose(
        &mut self,
        game: &Game,
        time_left: Option<Duration>,
        deadline: Instant,
    ) -> Result<Reply, Failure>;

    /// Lets the engine exit in good order.
    fn quit(self: Box<Self>);
}

/// What starting an engine takes besides its own settings.
#[derive(Clone)]
pub(super) struct Launcher {
    pub timeout: Duration,
    /// Whether some opening does not come from the usual start.
    pub has_set_up_positions: bool,
    pub stop: Stop,
}

/// Why an engine is not ready to play.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error("cannot start `{command}`: {cause}")]
    Engine { command: String, cause: String },
    #[error("cannot start a job: {0}")]
    Job(std::io::Error),
}

impl Launcher {
    /// Starts an engine and checks that it can play this match.
    pub fn start(&self, engine: &EngineSettings) -> Result<Box<dyn Driver>, StartError> {
        let error = |cause| StartError::Engine { command: engine.command.clone(), cause };
        let process = Process::spawn(engine, &self.stop).map_err(|io| error(io.to_string()))?;
        self.greet(process, engine).map_err(|failure| {
            error(match failure {
                Failure::Silent => {
                    let (protocol, seconds) = (engine.protocol, self.timeout.as_secs_f64());
                    format!("it did not answer in {protocol} within {seconds} s")
                }
                Failure::Crashed(what) | Failure::Illegal(what) => format!("it {what}"),
                Failure::Stopped => "interrupted".into(),
            })
        })
    }

    fn greet(&self, process: Process, engine: &EngineSettings) -> Result<Box<dyn Driver>, Failure> {
        let deadline = Instant::now() + self.timeout;
        Ok(match engine.protocol {
            Protocol::Gtp => Box::new(gtp::GtpDriver::greet(
                process,
                engine,
                self.has_set_up_positions,
                deadline,
            )?),
            Protocol::Nboard => Box::new(nboard::NboardDriver::greet(process, engine, deadline)?),
        })
    }
}

/// The moves of a game from ply `first` on, each with the side that made it.
fn moves_from(game: &Game, first: usize) -> impl Iterator<Item = (Side, Move)> {
    let sides = game.positions().iter().map(|position| position.side_to_move());
    sides.zip(game.moves().iter().copied()).skip(first)
}

/// The move that an engine's word names.
fn reply_of(word: &str) -> Result<Reply, Failure> {
    let no_move = |_| Failure::Illegal(format!("answered {}, which is no move", quoted(word)));
    word.parse().map(Reply::Move).map_err(no_move)
}
