//! The pixels of a picture, before they have colours.

/// The shades from a label's plate to its letters. A GIF has a colour for each.
pub(crate) const INKS: u8 = 6;

/// What one pixel shows.
#[derive(Clone, Copy)]
pub(crate) enum Spot {
    Beyond,
    /// A density and a shade.
    Block([u8; 2]),
    /// A part of a label.
    Ink(u8),
}
