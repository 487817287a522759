//! Pattern files. `reading` tells them apart, and each binary format has a module. The others are in `text`.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

mod archive;
pub mod builtin;
pub mod checkpoint;
mod fence;
mod file_rule;
mod lines;
mod marks;
mod named_soup;
mod notes;
pub mod npy;
mod pattern;
mod placement;
mod png;
mod prefix;
mod reading;
pub mod record;
mod shelf;
mod source;
pub mod text;

pub use named_soup::{NamedSoup, Symmetry};
pub use notes::Notes;
pub use pattern::Pattern;
pub use png::Tone;
pub use shelf::Shelf;
pub use text::is_apgcode;

use std::sync::LazyLock;
use teem_core::rule::Rule;

/// What the user has chosen that bears on reading a file.
#[derive(Clone, Copy)]
pub struct Choices<'a> {
    /// With a rule of the user's own, the file's need not be one that teem runs.
    pub rule: Option<&'a Rule>,
    /// It raises the limits on what a small file may expand to.
    pub memory: Option<u64>,
    pub shelf: &'a Shelf,
    /// With none, the live cells of a picture are the fewer kind of pixel.
    pub live: Option<Tone>,
}

impl Default for Choices<'_> {
    fn default() -> Self {
        static SHELF: LazyLock<Shelf> = LazyLock::new(Shelf::default);
        Self { rule: None, memory: None, shelf: &SHELF, live: None }
    }
}
