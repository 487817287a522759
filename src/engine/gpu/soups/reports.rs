//! What the device tells of a block of soups. `shaders/soups/shapes.wgsl` writes it.

/// A soup is known by its position in the block, and a shape by its place in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    /// All of a shape that is only counted.
    Counted { shape: usize, count: u64 },
    /// One of any other shape.
    Shape { soup: u64, shape: usize },
    /// A live cell of a settled soup, in a cluster that is not in the table.
    Cell { soup: u64, x: i64, y: i64 },
    /// A soup that may have lived long, and had settled by this generation.
    Settled { soup: u64, by: u64 },
    /// Nothing of this soup has been counted.
    GivenUp { soup: u64 },
}

impl Report {
    pub(super) fn decode([soup, packed]: [u32; 2]) -> Self {
        let soup = soup.into();
        let value = packed >> 2;
        match packed & 3 {
            0 => Self::Shape { soup, shape: value as usize },
            1 => Self::Cell { soup, x: (value & 0xfff).into(), y: (value >> 12).into() },
            2 => Self::Settled { soup, by: value.into() },
            _ => Self::GivenUp { soup },
        }
    }
}
