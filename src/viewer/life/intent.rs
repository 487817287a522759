//! What the panels and the canvas ask for. They change nothing themselves.

use super::action::Action;
use super::stamp::Stamp;
use num_bigint::BigUint;
use teem_core::board::Grid;
use teem_core::rule::Rule;
use teem_formats::Pattern;
use teem_pictures::Palette;

pub enum Intent {
    /// Something that also has a key.
    Action(Action),
    /// With a place in `SPEEDS`.
    SetSpeed(usize),
    SetStepExponent(u32),
    GoTo(BigUint),
    SetRule(Rule),
    /// Fills the board with a soup of this density, under the rule.
    ShowOff(Rule, f64),
    /// With the state to draw in.
    SetInk(u8),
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
