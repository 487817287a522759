//! Errors in the window's words. Every error of the library that the viewer shows goes through `explain`.

use crate::error::Error;

/// What went wrong, and the way out.
pub fn explain(error: &Error) -> String {
    error.to_string()
}

/// What went wrong with a GPU, for a dialog that offers its own way out.
pub fn explain_without_remedy(error: &Error) -> String {
    let text = explain(error);
    // The remedy follows the last colon.
    match text.rsplit_once(": ") {
        Some((cause, _)) => cause.into(),
        None => text,
    }
}
