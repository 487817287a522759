//! What the panels and the canvas ask for. They change nothing themselves.

use super::action::Action;
use super::stamp::Stamp;
use crate::board::{Grid, Pattern};
use crate::render::Palette;
use crate::rule::Rule;
use num_bigint::BigUint;

pub enum Intent {
    /// Something that also has a key.
    Action(Action),
    /// With a place in `SPEEDS`.
    SetSpeed(usize),
    SetStepExponent(u32),
    GoTo(BigUint),
    SetRule(Rule),
    SetGrid(Grid),
    SetDensity(f64),
    SetPalette(Palette),
    /// With the soup's seed.
    FillWithSoup(u64),
    TakeCensus,
    /// Starts afresh with the pattern.
    Open(Box<Pattern>),
    /// Makes a stamp of the pattern.
    PickUp(Box<Pattern>),
    /// The stamp was put down where it does not fit.
    FindRoomFor(Stamp),
}
