//! Matches between two engines, and their statistics.
//!
//! A [`Schedule`] says which games to play. The [`Runner`] hands them to referees, each of which
//! talks to two engine processes in their own protocols. Every [`Played`] game goes into a
//! [`ResultFile`] and a [`Tally`], and the tally can be rebuilt from result files alone.

mod driver;
mod generator;
mod openings;
mod played;
mod process;
mod referee;
mod results;
mod runner;
mod schedule;
mod settings;
mod statistics;
mod tally;
mod words;

pub(crate) use generator::generate_openings;
pub(crate) use openings::Openings;
pub(crate) use played::{Ending, Fault, Played};
pub(crate) use process::processor_time;
pub(crate) use results::{Archive, ResultFile};
pub(crate) use runner::Runner;
pub(crate) use schedule::Schedule;
pub(crate) use settings::{Contestant, EngineSettings, MAX_GAMES, Settings, Shard};
pub(crate) use statistics::{Elo, Sprt, SprtState, Verdict};
pub(crate) use tally::Tally;
pub(crate) use words::split_command;
