//! The front end for Rust programs. All that it exports is kept for good.
//!
//! Its types wrap those of the inner layers, which can then change freely.

mod error;
mod setup;
mod simulation;
mod values;

pub use error::{Error, Result};
pub use setup::Setup;
pub use simulation::Simulation;
pub use values::{Pattern, Rule, Size};
