//! NumPy's arrays of bytes, and `teem.step`.

use super::calls::call;
use super::options::checked_threads;
use crate::simulation::{ArrayJob, Setup, choice};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use teem_core::board::{GridRule, Size};
use teem_core::error::{Error, Result};
use teem_core::platform::memo::Memo;
use teem_formats::Shelf;

/// As with NumPy's own functions, the caller must not change the array from another thread meanwhile.
pub(super) fn bytes_of(array: &PyBuffer<u8>) -> PyResult<&[u8]> {
    if !array.is_c_contiguous() {
        return Err(PyValueError::new_err("the array is not contiguous"));
    } else if array.len_bytes() == 0 {
        return Ok(&[]);
    }
    // SAFETY: the buffer is one stretch of that many bytes, which its owner keeps for as long as it is borrowed.
    Ok(unsafe { std::slice::from_raw_parts(array.buf_ptr().cast(), array.len_bytes()) })
}

/// For an array that nothing else has seen yet.
fn bytes_of_new(array: &mut PyBuffer<u8>) -> PyResult<&mut [u8]> {
    if array.readonly() {
        return Err(PyValueError::new_err("the array is read-only"));
    } else if bytes_of(array)?.is_empty() {
        return Ok(&mut []);
    }
    // SAFETY: as above, and it can be written.
    Ok(unsafe { std::slice::from_raw_parts_mut(array.buf_ptr().cast(), array.len_bytes()) })
}

/// That of the last two axes.
pub(super) fn size_of_boards(array: &PyBuffer<u8>) -> PyResult<Size> {
    let [.., height, width] = *array.shape() else { return Err(PyValueError::new_err("a board has two axes")) };
    Size::new(width as u64, height as u64).map_err(super::errors::exception)
}

/// Reading a rule takes longer than stepping a small board. One from a file is read anew, since that may have changed.
fn rule_named(text: &str) -> Result<GridRule> {
    static RULES: Memo<String, Option<GridRule>> = Memo::new();
    let read = || Shelf::default().rule_as_typed(text);
    let known = RULES.get(text.into(), || read().ok().filter(|named| named.rule.table().is_none()));
    Option::clone(&known).map_or_else(read, Ok)
}

/// Fills `after`, and returns how many states the rule has.
#[pyfunction]
pub(super) fn step(
    py: Python<'_>,
    before: PyBuffer<u8>,
    mut after: PyBuffer<u8>,
    generations: u64,
    rule: &str,
    edges: Option<&str>,
    threads: Option<i64>,
) -> PyResult<u16> {
    let size = size_of_boards(&before)?;
    if before.shape() != after.shape() {
        return Err(PyValueError::new_err("the arrays differ in shape"));
    }
    let before = bytes_of(&before)?;
    let after = bytes_of_new(&mut after)?;
    call(py, |watch| {
        let rule = rule_named(rule).map_err(|error| error.in_context("rule"))?;
        if rule.grid.is_some_and(|grid| !grid.is_endless() && grid.size != size) {
            return Err(Error::invalid(format!("the boards are {size} cells, which contradicts the suffix of {rule}")));
        }
        let edges = edges.map(choice).transpose().map_err(|error| error.in_context("edges"))?;
        let facts =
            Setup { rule: Some(rule), size: Some(size), edges, seed: Some(0), ..Setup::default() }.snapshot()?.facts;
        if facts.grid.is_endless() {
            return Err(Error::invalid("an array has edges: for an endless board, make a Simulation of it"));
        }
        let job = ArrayJob { grid: facts.grid, rule: &facts.rule, generations, threads: checked_threads(threads)? };
        job.step(before, after, &|| watch.go_on())?;
        Ok(facts.rule.states())
    })
}
