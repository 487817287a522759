//! Many soups: every rule, with every density and every seed.

mod axes;
mod batches;
mod figures;
mod job;
mod plan;
mod runner;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use axes::{Densities, Seeds, Shard};
pub(crate) use job::{SweepJob, SweepObserver};
pub(crate) use plan::Sweep;
pub(crate) use runner::{Finished, Runner};
