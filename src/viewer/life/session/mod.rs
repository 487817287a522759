//! The simulation's own thread. The window never waits for it, and it needs no window.
//!
//! `link` and its `messages` are all that the window sees. `state` is what the thread owns, and `serve` is its loop, which hands each
//! command to `editing`, `selection`, `travel` or `files`.

mod change;
mod courier;
mod editing;
mod files;
mod flat_out;
mod history;
mod history_file;
mod link;
mod messages;
mod objects;
mod operation;
mod overview;
mod pace;
mod publish;
mod recording;
mod selection;
mod serve;
mod state;
#[cfg(test)]
mod tests;
mod travel;
mod watch;

pub use change::Change;
pub use flat_out::time_flat_out;
pub use history::{Run, Start};
pub use link::Link;
pub use messages::{
    Command, Count, Event, Identified, LONGEST_STRIDE, NamedObject, Presentation, Scene, Status, WantedView,
};
pub use operation::{Operation, PasteMode, Turn};
pub use serve::spawn;
