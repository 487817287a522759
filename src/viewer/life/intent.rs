//! What the panels and the canvas ask for. They change nothing themselves.

use super::action::Action;
use super::board::GridChoice;
use super::session::PasteMode;
use crate::studies::search::Search;
use num_bigint::BigUint;
use std::path::PathBuf;
use teem_core::rule::Rule;
use teem_formats::Pattern;
use teem_pictures::Palette;

pub enum Intent {
    /// Something that also has a key.
    Action(Action),
    /// With a place in `SPEEDS`.
    SetSpeed(usize),
    SetStride(u64),
    GoTo(BigUint),
    SetRule(Rule),
    /// Begins a soup of this density, under the rule.
    ShowOff(Rule, f64),
    /// With the state to draw in.
    SetInk(u8),
    SetPasteMode(PasteMode),
    SetGrid(GridChoice),
    SetDensity(f64),
    SetPalette(Palette),
    /// With the soup's seed.
    BeginSoup(u64),
    ShowTab(Tab),
    TakeCensus,
    StartSearch(Box<Search>),
    StopSearch,
    /// Opens a file, or browses a folder.
    OpenPath(PathBuf),
    /// Starts afresh with a pattern.
    Open(Box<Pattern>),
    /// Makes a stamp of the pattern.
    PickUp(Box<Pattern>),
    /// Puts the stamp down, with its middle on a cell.
    PutDown([i64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Controls,
    Patterns,
    Files,
    Census,
    Search,
    About,
}
