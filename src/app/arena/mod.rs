//! Matches between two engines, and tournaments of many.
//!
//! A [`Schedule`] says which games to play. The [`Runner`] hands them to referees, each of which
//! talks to two engine processes in their own protocols. Every [`Played`] game goes into a
//! [`ResultFile`] and a [`Tally`], and the tally can be rebuilt from result files alone. A
//! tournament is a [`Match`] for each pairing of its [`Field`], and [`Standings`] rate any matches
//! together.

mod build;
mod driver;
mod openings;
mod played;
mod process;
mod referee;
mod results;
mod runner;
mod schedule;
mod settings;
mod standings;
mod tally;

pub(crate) use crate::rating::statistics::ratings::Rating;
pub(crate) use crate::rating::statistics::{Elo, Sprt, SprtState, Verdict};
pub(crate) use build::Builds;
pub(crate) use driver::Launcher;
pub(crate) use openings::{Openings, generate_openings};
pub(crate) use played::{Ending, Fault, Played};
pub(crate) use process::{Log, processor_time};
pub(crate) use results::{Archive, ResultFile};
pub(crate) use runner::{Event, Runner};
pub(crate) use schedule::{Field, MAX_ENGINES, Schedule};
pub(crate) use settings::{
    Contestant, EngineSettings, MAX_GAMES, Passes, Settings, Shard, split_command,
};
pub(crate) use standings::{Anchor, Results, Row, Standings, StandingsError};
pub(crate) use tally::{Match, Tally};
