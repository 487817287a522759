//! `--mpi`, in a build without it.

use crate::engine::choice::Resources;
use crate::engine::strips::Team;
use std::process::ExitCode;
use teem_core::error::{Error, Result};

pub(super) fn take_part(_: Resources, _: impl FnOnce(Team) -> ExitCode) -> Result<ExitCode> {
    Err(Error::invalid(
        "this teem was built without MPI: install Open MPI or MPICH with its headers, and libclang, and then \
         run `cargo install --path . --features mpi` in teem's source",
    ))
}
