//! Errors in the window's words. Every error of the library that the viewer shows goes through `explain`.

use teem_core::error::{Error, Remedy};
use teem_core::platform::IN_A_BROWSER;

/// What went wrong, and the way out.
pub fn explain(error: &Error) -> String {
    error.message(word)
}

fn word(remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::SmallerBoard => "choose a smaller board".into(),
        Remedy::BoardOfAtLeast(size) => format!("choose a board of {size} or more"),
        Remedy::InfinitePlane => "use the infinite plane".into(),
        Remedy::MoreMemory if IN_A_BROWSER => return None,
        Remedy::CpuEngine if IN_A_BROWSER => "give the address the key engine=cpu".into(),
        // The window has no control for these, so they name the options that it can be started with.
        Remedy::MoreMemory => "start teem with a larger --memory".into(),
        Remedy::CpuEngine => "start teem with --engine cpu".into(),
        _ => return None,
    })
}
