//! What the viewer asks of the system, besides a window.

use std::time::Duration;

/// How often the window looks at work on another thread that it is waiting for.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Lowers the priority of this thread and of those that it starts, so that their work cannot stall the window.
pub fn make_way_for_the_window() {
    // Only on Linux does each thread have a niceness of its own.
    #[cfg(target_os = "linux")]
    {
        const LOWEST_PRIORITY: i32 = 19;
        // SAFETY: it touches no memory, and a failure changes nothing.
        unsafe { libc::nice(LOWEST_PRIORITY) };
    }
}

/// Prints an event with its time, for `scripts/measure-viewer` and `scripts/measure-collatz`.
pub fn trace(event: std::fmt::Arguments<'_>) {
    if std::env::var_os("TEEM_TRACE_FRAMES").is_some() {
        let milliseconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        eprintln!("{milliseconds} {event}");
    }
}
