//! `teem view`

use super::board::BoardOptions;
use std::process::ExitCode;
use teem_core::error::Result;

#[cfg(feature = "viewer")]
pub(super) fn run(board: BoardOptions) -> Result<ExitCode> {
    let (board, folder) = board.without_a_folder();
    let file = board.pattern_file();
    crate::viewer::open(board.into_address()?, folder.or(file)).map(|()| ExitCode::SUCCESS)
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
