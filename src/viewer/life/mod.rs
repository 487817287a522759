//! The Life mode. `session` holds the board on its own thread. The rest turns input into commands for it, and draws
//! what it last published.
//!
//! `state` is what the mode owns, and `pass` shows it. Keys and `panels` give intents, which `perform` carries out.

mod action;
mod benchmark;
mod board;
mod browser;
mod canvas;
mod dialogs;
mod editor;
mod intent;
mod minimap;
mod opening;
mod overlay;
mod panels;
mod pass;
mod perform;
mod placing;
mod present;
mod reading;
mod runs;
mod searcher;
mod session;
mod settings;
mod stamp;
mod state;
mod thumbnails;
mod trails;

pub use action::help;
pub use opening::Opening;
pub use present::install as install_render_pass;
pub use session::time_flat_out;
pub use settings::LifeSettings;
pub use state::Life;
#[cfg(test)]
pub use {
    action::Action,
    dialogs::Dialog,
    intent::Tab,
    session::{Command, Status},
};
