//! Everything round the board. A panel is given only what it shows, and returns what the user has asked for.

pub mod banners;
mod census;
mod colours;
pub mod controls;
mod patterns;
mod plot;
mod rule;
pub mod side;
mod states;
pub mod status_bar;
pub mod toolbar;
