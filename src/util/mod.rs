//! Helpers that know nothing of Othello.

pub(crate) mod edited;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod random;
pub(crate) mod storage;
pub(crate) mod text;
