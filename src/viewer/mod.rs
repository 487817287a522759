//! The window: a small shell, `app`, round two modes, `life` and `collatz`.
//!
//! A mode owns its state, and knows neither the other mode nor the shell's `App`. What both use is in `common`.
//! `window` opens it on a desktop, and `page` in a browser.

mod advice;
mod app;
mod collatz;
mod common;
mod launch;
mod life;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(not(target_family = "wasm"))]
mod rescue;
mod settings;
mod surface;
#[cfg(test)]
mod tests;
#[cfg(not(target_family = "wasm"))]
mod window;

pub(crate) use life::time_flat_out;
#[cfg(not(target_family = "wasm"))]
pub(crate) use window::{open, open_collatz};
