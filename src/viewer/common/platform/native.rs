//! A desktop.

use eframe::egui::{self, ViewportCommand};
use std::path::PathBuf;

/// A file that the user has dropped on the window since the last pass.
pub fn given_file(context: &egui::Context) -> Option<PathBuf> {
    context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
}

/// Says whether the system has a picker that gives files in that way. Here the viewer browses folders itself.
pub fn pick_file() -> bool {
    false
}

pub fn set_title(context: &egui::Context, title: String) {
    context.send_viewport_cmd(ViewportCommand::Title(title));
}

/// The address of the page that shows the viewer.
pub fn own_page() -> Option<String> {
    None
}

/// A window has no address bar.
pub fn show_link(_: &str) {}

/// What draws the window, if users may wonder.
pub fn graphics() -> Option<String> {
    None
}

/// A page has the browser ask before it closes. A window asks by itself.
pub fn note_unsaved_drawing(_: bool) {}

/// For a report.
pub fn describe_machine() -> String {
    format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH)
}

/// Tells a screen reader what is shown, unless it can see the widgets, as it can here.
pub fn describe_window(_: impl FnOnce() -> String) {}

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
