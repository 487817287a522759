//! The front end for Python: the module `teem._teem`.
//!
//! Users call the typed functions in `python/teem`, which check their arguments, and pass most of them here as the
//! text that the command line would take. Arrays come and go as plain bytes.

mod arrays;
mod calls;
mod errors;
mod options;
mod simulation;
mod studies;
mod values;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the `teem` command, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| crate::cli::run(arguments));
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}

#[pymodule]
fn _teem(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<simulation::Board>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::step, module)?)?;
    module.add_function(wrap_pyfunction!(studies::sweep, module)?)?;
    module.add_function(wrap_pyfunction!(studies::search, module)?)
}
