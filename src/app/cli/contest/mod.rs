//! What `match` and `tournament` share: their options, and the course of a run.

mod arguments;
mod console;
pub(super) mod engine_option;
mod engines;
mod play;
mod status;

pub(super) use arguments::ContestArguments;
pub(super) use console::{Console, progress_bar};
pub(super) use engines::engine;
pub(super) use play::{Contest, Reporter, read_results};
pub(super) use status::Status;
