//! What teem asks of the operating system.

pub mod files;
pub mod memory;
pub mod threads;
