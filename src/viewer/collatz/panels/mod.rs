//! The bars and the side panel of the Collatz explorer. A panel is given only what it shows.

pub mod controls;
mod readouts;
pub mod status_bar;
pub mod toolbar;
