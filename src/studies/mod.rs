//! What a run amounts to.

pub(crate) mod census;
pub(crate) mod columns;
mod copies;
pub(crate) mod gauge;
pub(crate) mod identity;
mod outcome;
pub(crate) mod run;
pub(crate) mod search;
mod shard;
mod stability;
pub(crate) mod sweep;

pub(crate) use outcome::Outcome;
pub(crate) use shard::Shard;
pub(crate) use stability::{confirm_repeat, until_stable};
