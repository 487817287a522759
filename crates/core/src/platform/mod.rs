//! All that teem asks of the system: threads, clocks, files and memory. `native` and `browser` each provide the same
//! names, so that nothing else needs to know where it runs.

pub mod files;
pub mod memo;
pub mod memory;
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
mod system;

pub use system::threads;
/// It is the standard one, except in a browser.
pub use web_time::Instant;

/// For leaving out what a browser cannot do, or what only a browser needs.
pub const IN_A_BROWSER: bool = cfg!(target_family = "wasm");
