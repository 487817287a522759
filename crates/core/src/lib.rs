//! Rules and boards, with the error type and the services that every other layer needs.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

pub mod board;
pub mod error;
pub mod numbers;
pub mod platform;
mod rect;
pub mod rule;
