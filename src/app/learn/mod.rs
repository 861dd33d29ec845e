//! Learning: self-play, training the network on its games, tuning the classic evaluator, evolution.

pub(crate) mod biases;
pub(crate) mod evolve;
pub(crate) mod games_file;
pub(crate) mod margins;
mod model;
mod opening;
pub(crate) mod ordering;
pub(crate) mod samples;
pub(crate) mod selfplay;
pub(crate) mod train;
pub(crate) mod tune;
