//! Helpers that know nothing of Othello.

pub(crate) mod clock;
pub(crate) mod edited;
pub(crate) mod lines;
#[cfg(feature = "cli")]
pub(crate) mod log_file;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod random;
#[cfg(feature = "cli")]
pub(crate) mod sole_writer;
#[cfg(feature = "cli")]
pub(crate) mod storage;
pub(crate) mod text;
pub(crate) mod threads;
#[cfg(feature = "cli")]
pub(crate) mod update;
