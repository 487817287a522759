//! The simulation's own thread. The window never waits for it, and it needs no window.
//!
//! `link` is all that the window sees. `state` is what the thread owns, and `serve` is its loop, which hands each
//! command to `editing`, `travel` or `files`.

mod change;
mod courier;
mod editing;
mod files;
mod flat_out;
mod history;
mod link;
mod objects;
mod pace;
mod publish;
mod recording;
mod serve;
mod state;
#[cfg(test)]
mod tests;
mod travel;
mod watch;

pub use change::Change;
pub use flat_out::time_flat_out;
pub use link::{Command, Count, Event, LARGEST_STEP_EXPONENT, Link, NamedObject, Scene, Status};
pub use serve::spawn;
