//! Learning: self-play, and training the network on its games.

pub(crate) mod games_file;
pub(crate) mod margins;
mod model;
pub(crate) mod ordering;
pub(crate) mod samples;
pub(crate) mod selfplay;
pub(crate) mod train;
