//! The soup search: many small named soups, each run to ash on the plane and counted.
//!
//! A `plan` says which soups. Threads take them in blocks (`workers`), and each has a `counter` that turns a block into
//! a `haul`. A `card` can do most of that first. Hauls are added up in order, so that the `record` of a search always
//! covers its first so many soups, and can be gone on from.
//!
//! What a soup comes to depends on the soup alone. That is why engines, threads and shards make no difference.

mod card;
mod counter;
mod growth;
mod haul;
mod job;
mod lifespans;
mod outputs;
mod plan;
mod record;
#[cfg(test)]
mod tests;
mod workers;

pub(crate) use job::{SearchJob, SearchObserver, merge};
pub(crate) use outputs::Outputs;
pub(crate) use plan::Search;
pub(crate) use record::Record;
#[cfg(feature = "viewer")]
pub(crate) use {haul::Find, plan::Soups};
