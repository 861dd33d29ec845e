//! `analyze`, `solve`, `review`, `book`, the classic players and their learning, run as a user runs
//! them.
#![cfg(feature = "cli")]

mod analyze;
mod batches;
mod book;
mod check;
mod collection;
mod exchange;
mod harness;
mod kernels;
mod learning;
mod leaving;
mod library;
mod long_solves;
mod players;
mod proofs;
mod review;
mod streaming;
#[cfg(target_os = "linux")]
mod survival;
