//! A game of a match that has come to its end.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::settings::Contestant;
use crate::board::Side;
use crate::game::Game;
use crate::notation::MoveNote;

/// A game's place in the schedule, from 0. Games 0 and 1 are the first pair, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot(pub u32);

impl Slot {
    /// The two games of a pair: the first engine has Black, and then White.
    pub fn both_of(pair: u32) -> [Slot; 2] {
        [Slot(2 * pair), Slot(2 * pair + 1)]
    }

    pub fn pair(self) -> u32 {
        self.0 / 2
    }

    /// The number that people see, from 1.
    pub fn number(self) -> u32 {
        self.0 + 1
    }

    /// Who plays a colour.
    pub fn contestant(self, side: Side) -> Contestant {
        if self.side(Contestant::First) == side { Contestant::First } else { Contestant::Second }
    }

    /// Which colour an engine plays.
    pub fn side(self, contestant: Contestant) -> Side {
        if self.0.is_multiple_of(2) == (contestant == Contestant::First) {
            Side::Black
        } else {
            Side::White
        }
    }
}

/// The ways to forfeit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fault {
    /// The clock ran out.
    Time,
    /// The process ended.
    Crash,
    /// An illegal move, an answer that is no move, or the refusal of a legal command.
    Illegal,
    /// No answer for too long while no clock was running.
    Stall,
}

impl Fault {
    pub const ALL: [Fault; 4] = [Fault::Time, Fault::Crash, Fault::Illegal, Fault::Stall];
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Fault::Time => "time",
            Fault::Crash => "crash",
            Fault::Illegal => "illegal",
            Fault::Stall => "stall",
        })
    }
}

/// How a game ended. Result files store these fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Ending {
    /// Neither side has a move.
    Finished,
    Resigned {
        loser: Contestant,
    },
    Forfeited {
        loser: Contestant,
        fault: Fault,
        /// What the engine did, as a sentence without its subject.
        reason: String,
    },
}

impl Ending {
    /// The engine that lost a game which was not played out.
    pub fn loser(&self) -> Option<Contestant> {
        match *self {
            Ending::Finished => None,
            Ending::Resigned { loser } | Ending::Forfeited { loser, .. } => Some(loser),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Played {
    pub slot: Slot,
    /// The opening and the moves after it. It is over if and only if the ending is `Finished`.
    pub game: Game,
    /// For each move that an engine chose, its time and any evaluation that came with it.
    pub notes: Vec<MoveNote>,
    /// All the time that the first and the second engine took when asked to move.
    pub thinking: [Duration; 2],
    pub ending: Ending,
}

impl Played {
    /// The first engine's margin, if the game was played out.
    pub fn discs(&self) -> Option<i32> {
        self.game.position().final_margin(self.slot.side(Contestant::First))
    }

    /// How the first engine fared: `Greater` is a win.
    pub fn outcome(&self) -> Ordering {
        match self.ending.loser() {
            Some(Contestant::First) => Ordering::Less,
            Some(Contestant::Second) => Ordering::Greater,
            None => self.discs().cmp(&Some(0)),
        }
    }
}
