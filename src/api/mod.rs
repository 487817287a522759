//! The front end for Rust programs. All that it exports is kept for good.
//!
//! Its types wrap those of the inner layers, which can then change freely.

mod error;
mod findings;
mod search;
mod setup;
mod simulation;
mod sweep;
mod values;

pub use error::{Error, Result};
pub use findings::{Census, CensusEntry, Outcome};
pub use search::{Find, Haul, Search};
pub use setup::Setup;
pub use simulation::Simulation;
pub use sweep::{Sweep, SweepRow};
pub use values::{Pattern, Rule, Size};
