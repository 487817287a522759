//! The size of a board and what lies beyond its edges.

use super::Rect;
use crate::error::{Error, Result, quoted};

use std::fmt;
use std::str::FromStr;

/// What lies beyond the edge of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edges {
    /// The opposite edge: a torus
    Wrap,
    /// Cells that are always dead
    Dead,
    /// There is no edge: the infinite plane
    Infinite,
}

/// The width and height of a board, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The longest side. Positions on a board, halo included, then fit a shader's 32 bits.
    pub const LONGEST_SIDE: u64 = 1 << 30;

    /// A size whose sides are each from 1 to 2^30.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side)) {
            Ok(Self { width: width as u32, height: height as u32 })
        } else {
            Err(Error::invalid(format!(
                "size {width}x{height} is out of range: each side must be from 1 to {}",
                Self::LONGEST_SIDE
            )))
        }
    }

    pub const fn square(side: u32) -> Self {
        Self { width: side, height: side }
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.height.into()
    }

    /// The cells of a board of this size.
    pub fn centred(self) -> Rect {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        Rect::new(-width / 2, -height / 2, width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |side: &str| {
            let side = side.trim();
            let (digits, unit) = side.strip_suffix(['k', 'K']).map_or((side, 1), |digits| (digits, 1024));
            digits.parse::<u64>().ok().and_then(|count| count.checked_mul(unit)).ok_or_else(|| {
                Error::invalid(format!("{} is not a size: write W or WxH, as in 4096, 64k or 1920x1080", quoted(text)))
            })
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Self::new(side(width)?, side(height)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_centred_as_in_golly() {
        assert_eq!("11x8".parse::<Size>().unwrap().centred(), Rect::new(-5, -4, 11, 8));
        assert_eq!("1".parse::<Size>().unwrap().centred(), Rect::new(0, 0, 1, 1));
    }

    #[test]
    fn bad_sizes_are_refused() {
        for text in ["", "0", "5x0", "-3", "1.5", "4x", "3x4x5", "99999999999999999999", "18014398509481985k"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
