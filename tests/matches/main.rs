//! `outflank match`, run as a user runs it. The mock engine is a shell script.
#![cfg(feature = "cli")]
#![cfg(unix)]

mod faults;
mod files;
mod harness;
mod playing;
mod signals;
