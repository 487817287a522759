//! Stepping boards that come as arrays of bytes, and go back as such. Each lot of boards stays in the cache throughout.

use super::super::layout::MOST_WORDS;
use super::super::transpose::{pack, unpack};
use super::{HALO, Lanes, WORDS_IN_A_MOMENT};
use crate::simd::{Simd, SimdLevel, lanes, lanes_mut, with_simd};
use teem_core::board::Grid;
use teem_core::error::Result;
use teem_core::rule::CompiledRule;

/// Boards of two states that have a [capacity](super::capacity), one after another with a byte for each cell.
pub struct Arrays<'a> {
    pub grid: Grid,
    pub compiled: &'a CompiledRule,
    pub generations: u64,
    /// Whether the bytes are the inverse of the cells that are stepped: before, and after.
    pub inverted: [bool; 2],
}

impl Arrays<'_> {
    /// Returns the highest byte of `before`. The boards `after` mean nothing if that is over 1, or if `go_on` stopped it.
    pub fn step(&self, level: SimdLevel, before: &[u8], after: &mut [u8], go_on: &dyn Fn() -> bool) -> Result<u8> {
        with_simd!(level, step_lots(self, before, after, go_on))
    }
}

fn step_lots<S: Simd>(
    simd: S,
    arrays: &Arrays<'_>,
    before: &[u8],
    after: &mut [u8],
    go_on: &dyn Fn() -> bool,
) -> Result<u8> {
    let mut batch = Lanes::new(simd, arrays.grid, arrays.compiled, &[])?;
    let lot = S::LANES * arrays.grid.bounds().area() as usize;
    let mut highest = 0;
    let mut stepped = 0;
    simd.run(
        #[inline(always)]
        || {
            for (before, after) in before.chunks(lot).zip(after.chunks_mut(lot)) {
                highest = before.iter().copied().fold(highest, u8::max);
                batch.load(before, arrays.inverted[0]);
                while batch.generation < arrays.generations {
                    batch.round(
                        (arrays.generations - batch.generation).min(batch.deepest_round() as u64) as usize,
                        &mut [],
                    );
                    stepped += batch.live.len();
                    if stepped > WORDS_IN_A_MOMENT {
                        stepped = 0;
                        if !go_on() {
                            return;
                        }
                    }
                }
                batch.store(after, arrays.inverted[1]);
            }
        },
    );
    Ok(highest)
}

impl<S: Simd> Lanes<'_, S> {
    #[inline(always)]
    fn load(&mut self, boards: &[u8], inverted: bool) {
        let simd = self.simd;
        let width = self.bounds.width() as usize;
        let area = self.bounds.area() as usize;
        let words = self.shape.words;
        let mut plain = [simd.splat(0); MOST_WORDS];
        let rows = self.live.chunks_exact_mut(self.shape.pitch()).skip(HALO).take(self.bounds.height() as usize);
        for (y, row) in rows.enumerate() {
            for (lane, board) in boards.chunks_exact(area).enumerate() {
                for (word, plain) in plain[..words].iter_mut().enumerate() {
                    // Bits beyond the row may hold anything.
                    lanes_mut(plain)[lane] = bits_of(simd, &board[y * width + 64 * word..]) ^ mask_if(inverted);
                }
            }
            pack(simd, &plain[..words], &mut row[1..=words]);
            self.shape.close(simd, row);
        }
        self.generation = 0;
    }

    #[inline(always)]
    fn store(&self, boards: &mut [u8], inverted: bool) {
        let width = self.bounds.width() as usize;
        let area = self.bounds.area() as usize;
        let mut plain = [self.simd.splat(0); MOST_WORDS];
        let plain = &mut plain[..self.shape.words];
        let rows = self.live.chunks_exact(self.shape.pitch()).skip(HALO).take(self.bounds.height() as usize);
        for (y, row) in rows.enumerate() {
            unpack(self.simd, row[1..=plain.len()].iter().copied(), plain);
            for (lane, board) in boards.chunks_exact_mut(area).enumerate() {
                for (cells, word) in board[y * width..][..width].chunks_mut(64).zip(&*plain) {
                    let bytes = self.simd.bytes_of_bits(lanes(word)[lane] ^ mask_if(inverted));
                    match cells.first_chunk_mut::<64>() {
                        Some(cells) => *cells = bytes,
                        None => cells.copy_from_slice(&bytes[..cells.len()]),
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn mask_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// A bit for each of the first 64 bytes that is not 0.
#[inline(always)]
fn bits_of<S: Simd>(simd: S, bytes: &[u8]) -> u64 {
    let mut padded = [0; 64];
    let bytes = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let mut bits = 0;
    for (index, vector) in bytes.chunks_exact(size_of::<S::Vector>()).enumerate() {
        bits |= simd.at_most::<u8>(simd.repeat(1u8), bytemuck::pod_read_unaligned(vector)) << (index * vector.len());
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::Reference;
    use crate::{Aging, Engine};
    use teem_core::board::{Edges, Size, Soup, append_states};
    use teem_core::rule::Rule;

    #[test]
    fn every_instruction_set_steps_arrays_as_the_reference_does() {
        let rule: Rule = "B36/S23".parse().unwrap();
        for (width, edges) in [(5, Edges::Wrap), (64, Edges::Wrap), (64, Edges::Dead), (150, Edges::Wrap)] {
            let grid = Grid::new(Size::new(width, 7).unwrap(), edges);
            let [mut before, mut expected] = [Vec::new(), Vec::new()];
            for seed in 0..11 {
                let mut board = Reference::new(grid, &rule);
                board.fill(Soup::new(0.4, seed).unwrap()).unwrap();
                append_states(&board.read(grid.bounds()).unwrap(), false, &mut before);
                board.advance(3, Aging::Skip).unwrap();
                append_states(&board.read(grid.bounds()).unwrap(), false, &mut expected);
            }
            let arrays = Arrays { grid, compiled: &CompiledRule::of(&rule), generations: 3, inverted: [false; 2] };
            for level in SimdLevel::available() {
                let mut after = vec![9; before.len()];
                assert_eq!(arrays.step(level, &before, &mut after, &|| true).unwrap(), 1);
                assert_eq!(after, expected, "{level:?} on {grid:?}");
            }
        }
    }
}
