//! The soups of apgsearch and Catagolue, whose 256 random cells are the SHA-256 of a name. They must never change.

use crate::{Notes, Pattern};
use sha2::{Digest, Sha256};
use teem_core::board::{Cells, Rect};
use teem_core::rule::{Rule, Table};

/// How a soup is made of its random cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
#[allow(non_camel_case_types, reason = "these are as near to Catagolue's names as Rust allows")]
#[clap(rename_all = "verbatim")]
pub enum Symmetry {
    #[default]
    C1,
    C2_1,
    C2_2,
    C2_4,
    C4_1,
    C4_4,
    #[value(name = "D2_+1")]
    D2_Plus1,
    #[value(name = "D2_+2")]
    D2_Plus2,
    D2_x,
    #[value(name = "D4_+1")]
    D4_Plus1,
    #[value(name = "D4_+2")]
    D4_Plus2,
    #[value(name = "D4_+4")]
    D4_Plus4,
    D4_x1,
    D4_x4,
    D8_1,
    D8_4,
    #[value(name = "8x32")]
    Rows8,
    #[value(name = "4x64")]
    Rows4,
    #[value(name = "2x128")]
    Rows2,
    #[value(name = "1x256")]
    Rows1,
}

impl std::fmt::Display for Symmetry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).expect("none is hidden").get_name())
    }
}

impl Symmetry {
    /// Where its soups lie.
    pub fn bounds(self) -> Rect {
        match self {
            Self::C1 | Self::D2_x => Rect::new(0, 0, 16, 16),
            Self::D2_Plus1 | Self::D2_Plus2 => Rect::new(0, -16, 16, 32),
            Self::Rows8 => Rect::new(0, 0, 32, 8),
            Self::Rows4 => Rect::new(0, 0, 64, 4),
            Self::Rows2 => Rect::new(0, 0, 128, 2),
            Self::Rows1 => Rect::new(0, 0, 256, 1),
            _ => Rect::new(-16, -16, 32, 32),
        }
    }

    /// The words in a row of one of its soups.
    pub fn row_words(self) -> usize {
        (self.bounds().width() as usize).div_ceil(32)
    }

    /// The quarters beside the first, which is `square`, and which way each faces.
    fn quarters(self, square: Square) -> [Option<Square>; 3] {
        let (beside, above) = match self {
            Self::C2_1 | Self::C2_2 | Self::C2_4 => return [None, None, Some(square)],
            Self::D2_Plus1 | Self::D2_Plus2 => return [None, Some(square), None],
            Self::C4_1 | Self::C4_4 => (transposed(square), transposed(square)),
            _ => (square, square),
        };
        [Some(beside), Some(above), Some(square)]
    }

    /// Whether the halves share their middle column, and their middle row.
    fn shares_axes(self) -> [bool; 2] {
        match self {
            Self::C2_1 | Self::C4_1 | Self::D2_Plus1 | Self::D4_Plus1 | Self::D4_x1 | Self::D8_1 => [true, true],
            Self::C2_2 => [true, false],
            Self::D4_Plus2 => [false, true],
            _ => [false, false],
        }
    }
}

/// Sixteen rows of sixteen cells. The lowest bit is leftmost.
type Square = [u16; 16];

fn transposed(square: Square) -> Square {
    std::array::from_fn(|y| (0..16).map(|x| (square[x] >> y & 1) << x).sum())
}

/// The half above the diagonal, or else the half below it, with its mirror image.
fn folded(square: Square, keeps_the_upper_half: bool) -> Square {
    let mirrored = transposed(square);
    let (upper, lower) = if keeps_the_upper_half { (square, mirrored) } else { (mirrored, square) };
    std::array::from_fn(|y| upper[y] & u16::MAX << y | lower[y] & !(u16::MAX << y))
}

/// The rows of a soup's [bounds](Symmetry::bounds), in words whose lowest bit is leftmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedSoup {
    symmetry: Symmetry,
    pub words: [u32; 32],
}

impl NamedSoup {
    pub fn new(name: &str, symmetry: Symmetry) -> Self {
        let bytes: [u8; 32] = Sha256::digest(name).into();
        let halves = bytes.as_chunks().0;
        let square: Square = std::array::from_fn(|y| u16::from_be_bytes(halves[y]).reverse_bits());
        let mut words = [0; 32];
        match symmetry {
            Symmetry::C1 => words[..16].copy_from_slice(&square.map(u32::from)),
            Symmetry::D2_x => words[..16].copy_from_slice(&folded(square, true).map(u32::from)),
            Symmetry::Rows8 | Symmetry::Rows4 | Symmetry::Rows2 | Symmetry::Rows1 => {
                for (word, &bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
                    *word = u32::from_be_bytes(bytes).reverse_bits();
                }
            }
            _ => words = with_images(square, symmetry, name),
        }
        Self { symmetry, words }
    }

    /// Whether soups are to be [mirrored](Self::mirrored) under a rule. apgsearch's are the mirror images of
    /// Catagolue's, which matters only where the rule tells left from right, as a hexagonal one does.
    pub fn is_mirrored_under(rule: &Rule) -> bool {
        let mirror = |cells: usize| cells & 0b010_010_010 | cells >> 2 & 0b001_001_001 | cells << 2 & 0b100_100_100;
        let table = rule.of_live_cells().block().map(|block| block.table);
        table.is_some_and(|table| table != Table::from_fn(|cells| table.get(mirror(cells))))
    }

    #[must_use]
    pub fn mirrored(mut self) -> Self {
        let unused = 32 - self.symmetry.bounds().width().min(32);
        self.words = self.words.map(|word| word.reverse_bits() >> unused);
        self.words.chunks_mut(self.symmetry.row_words()).for_each(<[u32]>::reverse);
        self
    }

    /// Each word with where it lies, counted from the corner of the bounds.
    pub fn placed_words(&self) -> impl Iterator<Item = (i64, i64, u64)> + '_ {
        let rows = (0..).zip(self.words.chunks(self.symmetry.row_words()));
        rows.flat_map(|(y, row)| (0..).zip(row).map(move |(column, &word)| (32 * column, y, word.into())))
    }

    /// The soup of this name under a rule, as a pattern that names no rule.
    pub fn pattern(name: &str, symmetry: Symmetry, rule: &Rule) -> Pattern {
        let soup = Self::new(name, symmetry);
        let soup = if Self::is_mirrored_under(rule) { soup.mirrored() } else { soup };
        let live = |(x, y, bits): (i64, i64, u64)| {
            (0..32).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| (x + bit, y))
        };
        let cells: Cells = soup.placed_words().flat_map(live).collect();
        let bounds = symmetry.bounds();
        Pattern {
            cells: cells.into(),
            corner: Some((bounds.left.into(), bounds.top.into())),
            notes: Notes { name: Some(format!("{symmetry} soup {name}")), ..Notes::default() },
            ..Pattern::default()
        }
    }
}

/// The 32 rows of a soup that has `square` as its south-eastern quarter.
fn with_images(square: Square, symmetry: Symmetry, name: &str) -> [u32; 32] {
    let (own, [beside, above, opposite]) = match symmetry {
        Symmetry::D4_x1 | Symmetry::D4_x4 => {
            let [upper, lower] = [true, false].map(|half| folded(square, half));
            (upper, [Some(lower), Some(lower), Some(upper)])
        }
        Symmetry::D8_1 | Symmetry::D8_4 => (folded(square, true), symmetry.quarters(folded(square, true))),
        _ => (square, symmetry.quarters(square)),
    };
    let mut shared = symmetry.shares_axes();
    // The apgsearch that made such roots had this symmetry's axes the other way round.
    if symmetry == Symmetry::C2_2 && name.starts_with("l_") {
        shared.reverse();
    }
    let [shared_column, shared_row] = shared.map(usize::from);
    let middle = -symmetry.bounds().left;
    let east = |quarter: Option<Square>, y: usize| quarter.map_or(0, |rows| u32::from(rows[y]) << middle);
    let west = |quarter: Option<Square>, y: usize| {
        quarter.map_or(0, |rows| u32::from(rows[y].reverse_bits()) << shared_column)
    };
    let mut rows = [0; 32];
    for y in 0..16 {
        rows[16 + y] |= east(Some(own), y) | west(beside, y);
        rows[15 + shared_row - y] |= east(above, y) | west(opposite, y);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::ValueEnum;
    use std::collections::BTreeSet;

    /// Straight from the definitions, a cell at a time.
    fn by_definition(name: &str, symmetry: &str) -> BTreeSet<(i64, i64)> {
        let bytes = Sha256::digest(name);
        let bit = |number: i64| bytes[number as usize / 8] >> (7 - number % 8) & 1 == 1;
        if let Some(Ok(width)) =
            symmetry.split_once('x').filter(|_| !symmetry.contains('_')).map(|(_, width)| width.parse::<i64>())
        {
            return (0..256).filter(|&number| bit(number)).map(|number| (number % width, number / width)).collect();
        }
        let mut cells = BTreeSet::new();
        for (x, y) in Rect::new(0, 0, 16, 16).positions() {
            let a = bit(16 * y + x);
            let s = bit(16 * x.min(y) + x.max(y));
            let t = bit(16 * x.max(y) + x.min(y));
            let [odd, even] = [0, -1];
            let mirrors = |lives, i: i64, j: i64| {
                vec![(lives, x, y), (lives, i - x, y), (lives, x, j - y), (lives, i - x, j - y)]
            };
            let turns = |k: i64| vec![(a, x, y), (a, y, k - x), (a, k - x, k - y), (a, k - y, x)];
            let cross = |k: i64| vec![(s, x, y), (s, k - x, k - y), (t, x, k - y), (t, k - x, y)];
            let images = match symmetry {
                "C1" => vec![(a, x, y)],
                "D2_x" => vec![(s, x, y)],
                "D2_+1" => vec![(a, x, y), (a, x, odd - y)],
                "D2_+2" => vec![(a, x, y), (a, x, even - y)],
                "C2_1" => vec![(a, x, y), (a, odd - x, odd - y)],
                "C2_2" if name.starts_with("l_") => vec![(a, x, y), (a, even - x, odd - y)],
                "C2_2" => vec![(a, x, y), (a, odd - x, even - y)],
                "C2_4" => vec![(a, x, y), (a, even - x, even - y)],
                "D4_+1" => mirrors(a, odd, odd),
                "D4_+2" => mirrors(a, even, odd),
                "D4_+4" => mirrors(a, even, even),
                "D8_1" => mirrors(s, odd, odd),
                "D8_4" => mirrors(s, even, even),
                "C4_1" => turns(odd),
                "C4_4" => turns(even),
                "D4_x1" => cross(odd),
                "D4_x4" => cross(even),
                other => panic!("{other} has no definition here"),
            };
            cells.extend(images.into_iter().filter(|&(lives, _, _)| lives).map(|(_, x, y)| (x, y)));
        }
        cells
    }

    fn cells_of(name: &str, symmetry: Symmetry, rule: &str) -> BTreeSet<(i64, i64)> {
        let Rect { left, top, .. } = symmetry.bounds();
        NamedSoup::pattern(name, symmetry, &rule.parse().unwrap()).cells.moved(left, top).positions().collect()
    }

    #[test]
    fn every_symmetry_follows_its_definition() {
        for &symmetry in Symmetry::value_variants() {
            for name in ["teem_0", "l_old7"] {
                let expected = by_definition(name, &symmetry.to_string());
                assert_eq!(cells_of(name, symmetry, "B3/S23"), expected, "{symmetry} {name}");
                let Rect { left, right, .. } = symmetry.bounds();
                let mirrored = expected.iter().map(|&(x, y)| (left + right - 1 - x, y)).collect();
                assert_eq!(cells_of(name, symmetry, "B2/S34H"), mirrored, "{symmetry} {name}");
            }
        }
    }

    #[test]
    fn the_first_row_is_the_start_of_the_hash() {
        // The SHA-256 of "abc" begins with ba 78.
        assert_eq!(NamedSoup::new("abc", Symmetry::C1).words[0], 0b0001_1110_0101_1101);
    }
}
