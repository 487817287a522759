//! Many soups: every rule, with every size, density and seed.
//!
//! A `plan` numbers the runs, and a `runner` makes them. Their rows go into a `table`, and whatever else is wanted of
//! them into the `details`. The seeds of one point of the other axes are an ensemble, which is what gets averaged.

mod atlas;
mod axes;
mod batches;
mod details;
mod endings;
mod job;
mod moments;
mod plan;
mod plot;
mod rows;
mod rules;
mod runner;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use axes::{Densities, Probabilities, Seeds, parse_generation};
pub(crate) use details::{Details, Wanted};
pub(crate) use job::{SweepFiles, SweepJob, SweepObserver, Swept};
pub(crate) use plan::{Ending, Run, SweepSetup};
pub(crate) use plot::{Axis, Quantity};
pub(crate) use rules::{rules_as_typed, rules_listed_in};
pub(crate) use runner::{Finished, Runner};
