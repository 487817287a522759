//! The Collatz mode: three views of the 3n+1 problem.
//!
//! A view's settings say what it is to show. In each pass, it has any missing picture made in the background, and
//! draws the latest that it has, so nothing here waits.
//!
//! `state` is what the mode owns, and `pass` shows it. Keys and `panels` give actions, which `perform` carries out.

mod action;
mod background;
mod canvas;
mod coral;
mod export;
mod export_dialog;
mod fractal;
mod fractal_pass;
mod layer;
mod marks;
mod panels;
mod pass;
mod perform;
mod settings;
#[cfg(test)]
mod shader_tests;
mod state;
mod steering;
mod walk;
mod walker;

pub use action::help;
pub use settings::CollatzSettings;
#[cfg(test)]
pub use settings::View;
pub use state::Explorer;
