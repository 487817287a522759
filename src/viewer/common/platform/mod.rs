//! What the viewer asks of the system or the page, besides a window.

#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod system;

pub use system::*;

/// How often the window looks at work on another thread that it is waiting for.
pub const POLL_INTERVAL: std::time::Duration = std::time::Duration::from_millis(100);
