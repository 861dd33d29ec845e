//! Starting an engine, and greeting it in its protocol.

use std::sync::Arc;
use std::time::Duration;

use super::Driver;
use super::gtp::GtpDriver;
use super::nboard::NboardDriver;
use crate::app::arena::build::Builds;
use crate::app::arena::process::{Failure, GameLabel, Limit, Log, Process, Trace};
use crate::app::arena::settings::EngineSettings;
use crate::app::protocol::Protocol;
use crate::search::Stop;

/// What starting an engine takes besides its own settings.
#[derive(Clone)]
pub(crate) struct Launcher {
    /// How long an engine may take to start.
    pub timeout: Duration,
    /// Whether the stall timeout also limits the moves of an engine without a clock.
    pub limits_thinking: bool,
    pub builds: Arc<Builds>,
    /// Whether some opening does not come from the usual start.
    pub has_set_up_positions: bool,
    pub log: Option<Arc<Log>>,
    pub stop: Stop,
}

/// Why an engine is not ready to play.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error("cannot start `{command}`: {cause}")]
    Engine { command: String, cause: String },
    #[error(transparent)]
    Job(std::io::Error),
}

impl Launcher {
    /// Starts an engine and checks that it can play this match.
    pub(in crate::app::arena) fn start(
        &self,
        engine: &EngineSettings,
        game: &GameLabel,
    ) -> Result<Box<dyn Driver>, StartError> {
        let error = |cause| StartError::Engine { command: engine.command.clone(), cause };
        self.builds.verify(engine).map_err(error)?;
        let trace = Arc::new(Trace::new(&engine.name, game.clone(), self.log.clone()));
        let process = Process::spawn(engine, Arc::clone(&trace), &self.stop);
        self.greet(process.map_err(|io| error(io.to_string()))?, engine).map_err(|failure| {
            error(match failure {
                Failure::Silent => {
                    let (protocol, seconds) = (engine.protocol, self.timeout.as_secs_f64());
                    format!(
                        "it did not answer in {protocol} within {seconds} s{}",
                        trace.all_words()
                    )
                }
                Failure::Crashed(crash) => format!("it {}{}", crash.fate, trace.all_words()),
                Failure::Illegal(what) => format!("it {what}{}", trace.last_words()),
                Failure::Stopped => "interrupted".into(),
            })
        })
    }

    fn greet(
        &self,
        mut process: Process,
        engine: &EngineSettings,
    ) -> Result<Box<dyn Driver>, Failure> {
        process.allow(Limit::Time(self.timeout));
        Ok(match engine.protocol {
            Protocol::Gtp => {
                Box::new(GtpDriver::greet(process, engine, self.has_set_up_positions)?)
            }
            Protocol::Nboard => Box::new(NboardDriver::greet(process, engine)?),
        })
    }
}
