//! `outflank match` and `tournament`, run as a user runs them. The mock engine is a shell script.
#![cfg(feature = "cli")]
#![cfg(unix)]

mod faults;
mod files;
mod foreign;
mod harness;
mod playing;
mod signals;
mod tournaments;
