//! The records of a file or of bytes, one at a time.

use std::io::{BufRead, Cursor};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use outflank::notation::{self, Outcome, ReadError, Record};
use pyo3::prelude::*;

use crate::game::{Game, Names};
use crate::{parsed, value_error};

/// The next record if there is one, and the warnings on the way to it.
type Step = (Option<Result<Record, ReadError>>, Vec<String>);

#[pyclass(frozen, module = "outflank._native")]
pub struct Reader(Mutex<Box<dyn FnMut() -> Step + Send>>);

/// A game with its names, recorded margin, other tags, and the scores of its position and its moves.
type Entry = (Game, Names, Option<f64>, Vec<(String, String)>, Option<f64>, Vec<(String, i32)>);

impl Reader {
    fn of(
        mut reader: notation::Reader<impl BufRead + Send + 'static>,
        side: Option<&str>,
        encoding: Option<&str>,
    ) -> PyResult<Reader> {
        if let Some(side) = side {
            reader = reader.with_side(parsed(side)?);
        }
        if let Some(encoding) = encoding {
            reader = reader.with_encoding(parsed(encoding)?);
        }
        Ok(Reader(Mutex::new(Box::new(move || {
            (reader.next(), reader.take_warnings().iter().map(ToString::to_string).collect())
        }))))
    }
}

#[pymethods]
impl Reader {
    #[staticmethod]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        side: Option<&str>,
        encoding: Option<&str>,
    ) -> PyResult<Reader> {
        Reader::of(py.detach(|| notation::open(path)).map_err(value_error)?, side, encoding)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], side: Option<&str>, encoding: Option<&str>) -> PyResult<Reader> {
        Reader::of(notation::Reader::new(Cursor::new(bytes.to_vec())), side, encoding)
    }

    /// The next record, or else its fault, or neither at the end; and any warnings.
    fn next(&self, py: Python<'_>) -> (Option<Entry>, Option<String>, Vec<String>) {
        let (record, warnings) =
            py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner)());
        match record.transpose() {
            Ok(record) => (record.map(entry), None, warnings),
            Err(fault) => (None, Some(fault.to_string()), warnings),
        }
    }
}

fn entry(Record { game, metadata, score, scores, .. }: Record) -> Entry {
    let margin =
        if let Some(Outcome::Margin(margin)) = metadata.result { Some(margin) } else { None };
    let names = (metadata.black, metadata.white, metadata.event, metadata.date);
    let scores = scores.into_iter().map(|(turn, score)| (turn.to_string(), score)).collect();
    (Game(game), names, margin, metadata.tags, score, scores)
}
