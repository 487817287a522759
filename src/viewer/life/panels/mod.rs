//! Everything round the board. A panel is given only what it shows, and returns what the user has asked for.

mod about;
pub mod banners;
mod census;
mod colours;
pub mod controls;
pub mod embedded;
mod files;
mod filter;
mod inquiry;
mod patterns;
pub mod plot;
mod rule;
mod search;
pub mod side;
mod states;
pub mod status_bar;
pub mod toolbar;
