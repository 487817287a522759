//! `teem view`

use super::board::BoardOptions;
use std::process::ExitCode;
use teem_core::error::Result;

#[cfg(feature = "viewer")]
pub(super) fn run(board: BoardOptions) -> Result<ExitCode> {
    crate::viewer::open(board.into_setup()?).map(|()| ExitCode::SUCCESS)
}

#[cfg(feature = "viewer")]
pub(super) fn collatz() -> Result<ExitCode> {
    crate::viewer::open_collatz().map(|()| ExitCode::SUCCESS)
}

#[cfg(not(feature = "viewer"))]
pub(super) fn collatz() -> Result<ExitCode> {
    Err(teem_core::error::Error::invalid("this teem was built without the viewer: see `teem collatz --help`"))
}

#[cfg(not(feature = "viewer"))]
pub(super) fn run(_: BoardOptions) -> Result<ExitCode> {
    Err(teem_core::error::Error::invalid("this teem was built without the viewer: use `teem run`"))
}
