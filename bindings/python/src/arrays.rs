//! The library's `batch` functions on NumPy's arrays. The package has made each array contiguous,
//! and has checked its shape.

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use outflank::batch::{self, ACTIONS, BatchError, Discs, SYMMETRIES};
use pyo3::prelude::*;

use crate::setup::Setup;
use crate::value_error;

type Boards<'py> = PyReadonlyArray2<'py, u64>;
type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

fn pairs<'a>(boards: &'a Boards) -> PyResult<&'a [Discs]> {
    Ok(boards.as_slice()?.as_chunks().0)
}

/// A new array of this shape, which `work` fills without the GIL.
fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    work: impl FnOnce(&mut [T]) -> Result<(), BatchError> + Send,
) -> PyResult<Array<'py, T>> {
    let array = PyArrayDyn::zeros(py, shape, false);
    let mut borrowed = array.readwrite();
    let cells = borrowed.as_slice_mut()?;
    py.detach(|| work(cells)).map_err(value_error)?;
    Ok(array)
}

#[pyfunction]
pub fn play<'py>(boards: Boards<'py>, moves: PyReadonlyArray1<i64>) -> PyResult<Array<'py, u64>> {
    let (py, boards, moves) = (boards.py(), pairs(&boards)?, moves.as_slice()?);
    filled(py, &[boards.len(), 2], |next| batch::play(boards, moves, next.as_chunks_mut().0))
}

#[pyfunction]
pub fn legal_actions(boards: Boards<'_>) -> PyResult<Array<'_, bool>> {
    let (py, boards) = (boards.py(), pairs(&boards)?);
    filled(py, &[boards.len(), ACTIONS], |legal| {
        batch::legal_moves(boards, legal.as_chunks_mut().0)
    })
}

#[pyfunction]
pub fn final_scores(boards: Boards<'_>) -> PyResult<Array<'_, f32>> {
    let (py, boards) = (boards.py(), pairs(&boards)?);
    filled(py, &[boards.len()], |scores| batch::final_scores(boards, scores))
}

#[pyfunction]
pub fn evaluate<'py>(setup: &Setup, boards: Boards<'py>) -> PyResult<Array<'py, f32>> {
    let (py, boards) = (boards.py(), pairs(&boards)?);
    filled(py, &[boards.len()], |scores| batch::evaluate(&setup.options.evaluator, boards, scores))
}

#[pyfunction]
pub fn symmetries(boards: Boards<'_>) -> PyResult<Array<'_, u64>> {
    let (py, boards) = (boards.py(), pairs(&boards)?);
    filled(py, &[SYMMETRIES, boards.len(), 2], |images| {
        let mut parts = images.as_chunks_mut().0.chunks_mut(boards.len().max(1)).enumerate();
        parts.try_for_each(|(symmetry, part)| batch::images(boards, symmetry, part))
    })
}

/// The least image of each board, and the symmetry that gives it.
#[pyfunction]
pub fn canonical(boards: Boards<'_>) -> PyResult<(Array<'_, u64>, Bound<'_, PyArray1<u8>>)> {
    let (py, boards) = (boards.py(), pairs(&boards)?);
    let mut symmetries = vec![0; boards.len()];
    let least = filled(py, &[boards.len(), 2], |least| {
        batch::canonical(boards, least.as_chunks_mut().0, &mut symmetries)
    })?;
    Ok((least, PyArray1::from_vec(py, symmetries)))
}

/// For each symmetry, the number to which it takes each move.
#[pyfunction]
pub fn move_maps() -> Vec<Vec<usize>> {
    let moves = || (0..).map_while(|number| batch::move_of(number).ok());
    let image = |turn, symmetry| batch::number_of(batch::image_of_move(turn, symmetry)).into();
    (0..SYMMETRIES).map(|symmetry| moves().map(|turn| image(turn, symmetry)).collect()).collect()
}
