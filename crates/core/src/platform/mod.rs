//! What teem asks of the operating system.

pub mod files;
pub mod memo;
pub mod memory;
pub mod threads;
