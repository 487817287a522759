//! `teem patterns`

use super::say;
use std::process::ExitCode;
use teem_core::error::Result;
use teem_formats::builtin::BUILTINS;

pub(super) fn run() -> Result<ExitCode> {
    for group in BUILTINS.chunk_by(|a, b| a.kind() == b.kind()) {
        say(group[0].kind())?;
        group.iter().try_for_each(|builtin| say(format!("  {:<23} {}", builtin.name, builtin.description())))?;
    }
    Ok(ExitCode::SUCCESS)
}
