//! Learning: self-play, training the network on its games, tuning the classic evaluator, evolution.

mod biases;
pub(crate) mod calibrate;
pub(crate) mod corpus;
pub(crate) mod evolve;
pub(crate) mod games_file;
mod margins;
mod opening;
mod ordering;
pub(crate) mod recipe;
pub(crate) mod samples;
pub(crate) mod selfplay;
mod stretch;
pub(crate) mod train;
pub(crate) mod tune;
mod turns;
