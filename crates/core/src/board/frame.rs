//! What an engine hands to the screen: density and shade for each block of a view.

use super::{Leaf, Rect};

/// The bits in which an engine counts the generations that a live cell has survived.
pub const AGE_PLANES: usize = 6;

/// Where that count stops. A newborn cell has survived 0, so ages run from 1 to 64.
pub const OLDEST: u8 = (1 << AGE_PLANES) - 1;

/// A rule has up to 255 occupied states, and each needs a shade.
const LAST_STATE_SHADE: u8 = 254;

/// A part of the plane, cut into aligned square blocks of 2^`shift` cells a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct View {
    /// In blocks, not cells.
    pub blocks: Rect,
    pub shift: u32,
}

impl View {
    /// Calls `add(index, count)` with the set bits of the leaf at `(x, y)`, block by block.
    #[inline]
    pub fn count_leaf(self, leaf: &Leaf, x: i64, y: i64, add: &mut impl FnMut(usize, u64)) {
        let side = 1 << self.shift.min(5);
        for (y, &row) in (y..).zip(leaf) {
            let mut uncounted = row;
            while uncounted != 0 {
                let start = uncounted.trailing_zeros() & !(side - 1);
                let block = uncounted & u32::MAX >> (32 - side) << start;
                uncounted ^= block;
                let (x, y) = ((x + i64::from(start)) >> self.shift, y >> self.shift);
                if self.blocks.contains(x, y) {
                    add(self.blocks.index_of(x, y), block.count_ones().into());
                }
            }
        }
    }

    pub fn cells(self) -> Rect {
        let Rect { left, top, right, bottom } = self.blocks;
        Rect::spanning(left << self.shift..right << self.shift, top << self.shift..bottom << self.shift)
    }
}

/// The occupied cells of a block, and the sum of their values: the generations that each has survived, or its state
/// less one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub occupied: u64,
    pub sum: u64,
}

impl std::ops::AddAssign for Tally {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.occupied += other.occupied;
        self.sum += other.sum;
    }
}

/// What a block's shade, from 0 to [`Shading::last_shade`], stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Shading {
    #[default]
    None,
    /// The generations that a cell has survived.
    Ages,
    /// The states from 1 up of a rule with so many in all, spread evenly. No two states share a shade.
    States(u16),
}

impl Shading {
    pub fn new(states: u16, has_ages: bool) -> Self {
        match (states, has_ages) {
            (3.., _) => Self::States(states),
            (_, true) => Self::Ages,
            (_, false) => Self::None,
        }
    }

    pub fn last_shade(self) -> u8 {
        match self {
            Self::None | Self::Ages => OLDEST,
            Self::States(_) => LAST_STATE_SHADE,
        }
    }

    /// That of a lone cell in a state from 1 up, which is newborn if there are ages.
    pub fn shade_of(self, state: u8) -> u8 {
        self.summarise(Tally { occupied: 1, sum: u64::from(state - 1) }, 0)[1]
    }

    /// The density and shade of a block of 2^`shift` cells a side. Mirrored in `shaders/blocks.wgsl`.
    #[inline]
    pub fn summarise(self, Tally { occupied, sum }: Tally, shift: u32) -> [u8; 2] {
        if occupied == 0 {
            return [0, 0];
        }
        let rounding = (1u128 << (2 * shift)) - 1;
        let density = (u128::from(occupied) * 255 + rounding) >> (2 * shift);
        let shade = match self {
            Self::None | Self::Ages => (sum / occupied) as u8,
            Self::States(states) => {
                let highest_sum = u128::from(occupied) * u128::from(states - 2);
                (u128::from(sum) * u128::from(LAST_STATE_SHADE)).div_ceil(highest_sum) as u8
            }
        };
        [density as u8, shade]
    }

    /// What a block was summarised from: exactly, if it is one cell, and otherwise as nearly as can be told.
    pub fn tally_of(self, [density, shade]: [u8; 2], shift: u32) -> Tally {
        let occupied = ((u64::from(density) << (2 * shift)) / 255).max(density.min(1).into());
        let shades = occupied * u64::from(shade);
        let sum = match self {
            Self::None | Self::Ages => shades,
            Self::States(states) => (u128::from(shades) * u128::from(states - 2) / u128::from(LAST_STATE_SHADE)) as u64,
        };
        Tally { occupied, sum }
    }

    /// [`Shading::summarise`] for blocks of up to 16 cells a side, whose sums are in `unit`s, in a form that compilers vectorise.
    #[inline(always)]
    pub fn for_small_blocks(self, shift: u32, unit: u8) -> impl Fn(u16, u16) -> [u8; 2] {
        // Adding this rounds a number to the nearest integer, which then lies in the low bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        // Two different quotients lie further apart than this.
        const HAIR: f64 = 1e-6;
        let (scale, bias) = match self {
            Self::None | Self::Ages => (f64::from(unit), HAIR - 0.5),
            Self::States(states) => (f64::from(LAST_STATE_SHADE) / f64::from(states - 2), 0.5 - HAIR),
        };
        let rounding = (1 << (2 * shift)) - 1;
        #[inline(always)]
        move |occupied: u16, sum: u16| {
            let density = (occupied * 255 + rounding) >> (2 * shift);
            let mean = f64::from(sum) * scale / f64::from(occupied.max(1));
            let shade = (mean + bias + ROUNDER).to_bits() as u16;
            (density | shade << 8).to_le_bytes()
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Frame {
    pub view: View,
    /// For each block in reading order: its density, which is 0 only when it is empty and 255 when
    /// it is full, and the mean shade of its occupied cells.
    pub blocks: Vec<[u8; 2]>,
    pub shading: Shading,
}

impl Frame {
    /// A frame from one tally for each block of the view.
    pub fn new(view: View, tallies: &[Tally], shading: Shading) -> Self {
        Self { view, blocks: tallies.iter().map(|&tally| shading.summarise(tally, view.shift)).collect(), shading }
    }

    /// A frame in this one's memory. Its blocks that touch `board` hold anything, and the others are empty.
    pub fn reused_for(self, view: View, shading: Shading, board: Rect) -> Self {
        let mut blocks = self.blocks;
        if !board.blocks(view.shift, view.shift).encloses(view.blocks) {
            blocks.clear();
        }
        blocks.resize(view.blocks.area() as usize, [0, 0]);
        Self { view, blocks, shading }
    }

    /// Each row of some of the view's blocks.
    pub fn rows_mut(&mut self, part: Rect) -> impl Iterator<Item = &mut [[u8; 2]]> {
        let first = self.view.blocks.index_of(part.left, part.top);
        let rows = self.blocks[first..].chunks_mut(self.view.blocks.width() as usize);
        rows.take(part.height() as usize).map(move |row| &mut row[..part.width() as usize])
    }

    /// The block at `(x, y)`, counted in blocks, or an empty one outside the view.
    #[inline]
    pub fn block(&self, x: i64, y: i64) -> [u8; 2] {
        if self.view.blocks.contains(x, y) { self.blocks[self.view.blocks.index_of(x, y)] } else { [0, 0] }
    }

    /// The exact state of a cell, if the frame shows that cell alone.
    pub fn state_at(&self, x: i64, y: i64) -> Option<u8> {
        let is_shown = self.view.shift == 0 && self.view.blocks.contains(x, y);
        is_shown.then(|| match (self.block(x, y), self.shading) {
            ([0, _], _) => 0,
            (block, Shading::States(_)) => 1 + self.shading.tally_of(block, 0).sum as u8,
            _ => 1,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_blocks_are_summarised_like_any_other() {
        for (shading, highest) in
            [(Shading::Ages, 63), (Shading::States(3), 1), (Shading::States(7), 5), (Shading::States(256), 254)]
        {
            let summarise = shading.for_small_blocks(4, 1);
            for occupied in [0, 1, 2, 3, 49, 127, 255, 256] {
                for sum in 0..=occupied * highest {
                    let tally = Tally { occupied: occupied.into(), sum: sum.into() };
                    assert_eq!(summarise(occupied, sum), shading.summarise(tally, 4), "{shading:?} of {tally:?}");
                }
            }
        }
    }

    #[test]
    fn a_frame_of_single_cells_carries_every_state() {
        for states in 3..=256u16 {
            let view = View { blocks: Rect::new(0, 0, states.into(), 1), shift: 0 };
            let tally = |state: u64| Tally { occupied: state.min(1), sum: state.saturating_sub(1) };
            let tallies: Vec<_> = (0..states.into()).map(tally).collect();
            let frame = Frame::new(view, &tallies, Shading::States(states));
            assert!((0..states).all(|state| frame.state_at(state.into(), 0) == Some(state as u8)), "{states}");
            assert_eq!(frame.state_at(-1, 0), None);
        }
    }
}
