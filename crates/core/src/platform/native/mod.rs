//! An operating system.

pub(super) mod files;
pub(super) mod room;
pub mod threads;
