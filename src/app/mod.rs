//! The `outflank` command: everything that needs a terminal, other processes or arguments.
//!
//! `cli` parses the arguments and prints. The others do the work of its subcommands.

mod arena;
pub mod cli;
mod cores;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game_file;
mod learn;
mod own_program;
mod protocol;
mod tui;
mod web;
