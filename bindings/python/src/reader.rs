//! The records of a file, or of one of Python's streams, one at a time.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use outflank::notation::{self, ReadError, Record};
use pyo3::prelude::*;

use crate::game::Game;
use crate::{parsed, value_error};

/// The next record if there is one, and the warnings on the way to it.
type Step = (Option<Result<Record, ReadError>>, Vec<String>);

#[pyclass(frozen, module = "outflank._native")]
pub struct Reader(Mutex<Box<dyn FnMut() -> Step + Send>>);

/// A Python function that reads up to a given number of bytes. Python hears Ctrl-C while it waits.
struct Stream(Py<PyAny>);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let bytes = self.0.call1(py, (buffer.len(),)).map_err(io::Error::other)?;
            bytes.extract::<&[u8]>(py).map_err(|_| io::Error::other("expected bytes"))?.read(buffer)
        })
    }
}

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
    fn from_stream(
        read: Py<PyAny>,
        side: Option<&str>,
        encoding: Option<&str>,
    ) -> PyResult<Reader> {
        Reader::of(notation::Reader::new(BufReader::new(Stream(read))), side, encoding)
    }

    /// The next record, or else its fault, or neither at the end; and any warnings.
    fn next(&self, py: Python<'_>) -> (Option<Game>, Option<String>, Vec<String>) {
        let (record, warnings) =
            py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner)());
        match record.transpose() {
            Ok(record) => (record.map(Game::from), None, warnings),
            Err(fault) => (None, Some(fault.to_string()), warnings),
        }
    }
}
