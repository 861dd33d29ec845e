//! `analyze`, `solve` and `review`, run as a user runs them.

mod analyze;
mod check;
mod harness;
mod review;
mod streaming;
