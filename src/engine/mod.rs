//! The GPU engine, and the choice between it and the engines of `teem_engines`.

pub(crate) mod batcher;
pub(crate) mod choice;
#[cfg(test)]
mod conformance;
pub(crate) mod gpu;
pub(crate) mod strips;
