//! The time that a player gets for a game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::util::clock::as_seconds;

/// One side's clock as a game begins, in a GGF record or in a match. Match results store its
/// fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimeControl {
    /// The time for the whole game.
    #[serde(with = "as_seconds")]
    pub main: Duration,
    /// Added after each move.
    #[serde(with = "as_seconds")]
    pub increment: Duration,
    /// Extra time to finish a game that is already lost on time. Only GGF records state it.
    #[serde(skip)]
    pub grace: Option<Duration>,
}

impl TimeControl {
    pub fn new(main: Duration, increment: Duration) -> TimeControl {
        TimeControl { main, increment, grace: None }
    }

    /// The main time for engines that count in whole seconds, to whom 0 would mean no clock.
    pub fn main_rounded_up(self) -> Duration {
        Duration::from_secs(self.main.as_secs() + u64::from(self.main.subsec_nanos() > 0))
    }
}
