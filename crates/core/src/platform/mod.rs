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

/// Goes through many small items, and [lets others run](threads::let_others_run) now and then.
pub fn in_turns<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    const ITEMS_BETWEEN_CLOCKS: usize = 1024;
    items.into_iter().enumerate().map(|(index, item)| {
        if index % ITEMS_BETWEEN_CLOCKS == 0 {
            threads::let_others_run();
        }
        item
    })
}

/// For leaving out what a browser cannot do, or what only a browser needs.
pub const IN_A_BROWSER: bool = cfg!(target_family = "wasm");
