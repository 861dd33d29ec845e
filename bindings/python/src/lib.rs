//! `outflank._native`: the library's types as Python sees them.
//!
//! Only the package in `python/` calls this. It checks the ranges of numbers, and documents all but
//! the members that its `Game` inherits. The results of searches cross as the JSON that the command
//! prints, so the two cannot differ.

mod agents;
mod arrays;
mod batch;
mod collection;
mod engine;
mod game;
mod interrupt;
mod reader;
mod setup;

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn parsed<T: std::str::FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(value_error)
}

fn json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("our objects have only strings for keys")
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use outflank::Square;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        agents::{Environment, rate, serve_gtp},
        arrays::{canonical, evaluate, final_scores, legal_actions, move_maps, play, symmetries},
        batch::Batch,
        collection::Collection,
        engine::{Engine, Limits},
        game::Game,
        interrupt::Call,
        reader::Reader,
        setup::Setup,
    };

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }

    #[pyfunction]
    fn squares() -> Vec<String> {
        Square::all().map(|square| square.to_string()).collect()
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| outflank::cli::main_within(launcher, arguments))
    }
}
