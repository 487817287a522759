//! A fast, exact Life simulator for huge boards, on the GPU or the CPU.
//!
//! ```
//! use teem::{Setup, Size};
//!
//! let mut soup = Setup::new().size(Size::new(512, 256)?).seed(7).start()?;
//! soup.advance(1000)?;
//! println!("{} cells live", soup.population()?);
//! soup.save(std::env::temp_dir().join("ash.rle"))?;
//! # Ok::<(), teem::Error>(())
//! ```
//!
//! What is documented here keeps working in later releases. That leaves out the wording of messages, and the traits
//! of clap and serde on [`Edges`] and [`EngineKind`]. Large numbers are those of num-bigint 0.5.
//!
//! Work on the plane recurses once for each doubling of a pattern's width. Past 2^2000 cells, use a thread with a
//! stack of 64 MiB.
#![warn(missing_docs)]
// Much is only for the viewer, for Python or for MPI. A build with them all still finds dead code.
#![cfg_attr(not(all(feature = "viewer", feature = "python", feature = "mpi")), allow(dead_code, unused_imports))]

mod api;
mod bench;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
mod engine;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod gpu;
#[cfg(feature = "python")]
mod python;
mod simulation;
mod studies;
#[cfg(feature = "viewer")]
mod viewer;

pub use api::{
    Census, CensusEntry, Error, Find, Haul, Outcome, Pattern, Result, Rule, Search, Setup, Simulation, Size, Sweep,
    SweepRow,
};
pub use num_bigint::{BigInt, BigUint};
pub use teem_core::board::{Bounds, Edges, Summary};
pub use teem_engines::EngineKind;
