//! Numbers of any size, and columns, as Python's values.

use crate::studies::columns::{Columns, Field};
use num_bigint::{BigInt, BigUint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyInt;
use teem_core::error::{Error, Result};

pub(super) struct Integer(pub BigInt);

impl From<&BigUint> for Integer {
    fn from(number: &BigUint) -> Self {
        Self(number.clone().into())
    }
}

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        // Python limits the length of decimal numbers, but not of these.
        py.get_type::<PyInt>().call1((self.0.to_str_radix(16), 16))
    }
}

impl<'py> IntoPyObject<'py> for Field {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Text(text) => text.into_bound_py_any(py),
            Self::Whole(number) => number.into_bound_py_any(py),
            Self::Real(number) => number.into_bound_py_any(py),
            Self::Missing => f64::NAN.into_bound_py_any(py),
        }
    }
}

/// Each column with its name.
pub(super) type Listed = Vec<(String, Vec<Field>)>;

pub(super) fn listed(Columns { names, rows }: Columns<'_>) -> Result<Listed> {
    let mut columns: Listed = names.into_iter().map(|name| (name, Vec::new())).collect();
    for row in rows {
        let row = row.map_err(|cause| Error::file("read", "a scratch file", cause))?;
        columns.iter_mut().zip(row).for_each(|((_, column), field)| column.push(field));
    }
    Ok(columns)
}
