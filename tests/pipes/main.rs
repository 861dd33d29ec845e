//! `analyze`, `solve`, `review`, `book`, the classic players and their learning, run as a user runs them.

mod analyze;
mod book;
mod check;
mod harness;
mod kernels;
mod learning;
mod leaving;
mod players;
mod review;
mod streaming;
#[cfg(target_os = "linux")]
mod survival;
