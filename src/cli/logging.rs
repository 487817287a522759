//! What the library logs, as lines on standard error.

use log::LevelFilter;
use std::io::Write;

/// Warnings always show. `verbosity` counts the `-v`s.
pub(super) fn start(verbosity: u8) {
    let (own, others) = match verbosity {
        0 => (LevelFilter::Warn, LevelFilter::Off),
        1 => (LevelFilter::Info, LevelFilter::Off),
        _ => (LevelFilter::Debug, LevelFilter::Debug),
    };
    env_logger::Builder::new()
        .filter_level(others.min(LevelFilter::Warn))
        .filter_module("wgpu", others)
        .filter_module("teem", own)
        .format(|out, record| {
            let source = record.target().split("::").next().filter(|name| !name.starts_with("teem")).unwrap_or("teem");
            writeln!(out, "{source}: {}", super::one_line(&record.args().to_string()))
        })
        .init();
}
