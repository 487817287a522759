//! Random boards that are the same everywhere.

use super::Bitmap;
use super::threefry::threefry_halves;
use crate::error::{Error, Result};

/// A random filling of the plane, fixed for good by its density and seed.
///
/// Each cell has a 32-bit random number, and lives if that is below the density's share of 2^32.
/// The numbers depend on position alone, so any part of a soup can be made without the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Soup {
    /// From 0 to 2^32.
    threshold: u64,
    seed: u64,
}

impl Soup {
    pub const EMPTY: Self = Self { threshold: 0, seed: 0 };

    /// A soup in which a share `density`, from 0 to 1, of the cells live.
    pub fn new(density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("density {density} is out of range: use 0 to 1, or 0% to 100%")));
        }
        Ok(Self { threshold: (density * 2f64.powi(32)).round() as u64, seed })
    }

    /// `None` if the threshold is over 2^32.
    pub fn with_threshold(threshold: u64, seed: u64) -> Option<Self> {
        (threshold <= 1 << 32).then_some(Self { threshold, seed })
    }

    /// A seed that any reader of JSON keeps exactly.
    pub fn random_seed() -> u64 {
        rand::random_range(0..1 << 53)
    }

    /// The seed that the soup was made with.
    pub fn seed(self) -> u64 {
        self.seed
    }

    pub fn threshold(self) -> u64 {
        self.threshold
    }

    /// Adds the part of the soup that lies within the bitmap.
    pub fn draw(self, bitmap: &mut Bitmap) {
        for (word, y) in bitmap.rect().blocks(6, 0).positions() {
            bitmap.add_word(64 * word, y, self.words::<1>(64 * word, y)[0]);
        }
    }

    /// The `N` words of row `y` from column `x` on, a multiple of 64.
    #[inline(always)]
    pub fn words<const N: usize>(self, x: i64, y: i64) -> [u64; N] {
        let mut columns = [(x >> 6) as u32; N];
        for (index, column) in columns.iter_mut().enumerate() {
            *column = column.wrapping_add(index as u32);
        }
        self.words_at(columns, [y as u32; N])
    }

    /// Any `N` words, by the low bits of their rows and of their columns of words. Mirrored by `shaders/soup.wgsl`.
    ///
    /// Round r draws bit 31 - r of all the cells' numbers at once. The comparison ends when every
    /// cell is decided, which takes one round at density 0.5 and about ten at most others.
    #[inline(always)]
    pub fn words_at<const N: usize>(self, columns: [u32; N], rows: [u32; N]) -> [u64; N] {
        if self.threshold >> 32 == 1 {
            return [u64::MAX; N];
        }
        // The two halves of a word are kept apart, which lets a vector hold twice as many.
        let mut live = [[0; N]; 2];
        let mut undecided = [[u32::MAX; N]; 2];
        let mut threshold = self.threshold as u32;
        let mut round = 0;
        let mut any_undecided = u32::MAX;
        while threshold != 0 && any_undecided != 0 {
            let threshold_bit = if threshold >> 31 == 1 { u32::MAX } else { 0 };
            any_undecided = 0;
            for index in 0..N {
                let drawn = threefry_halves(self.seed, [columns[index] & 0x3ff_ffff | round << 26, rows[index]]);
                for half in 0..2 {
                    live[half][index] |= undecided[half][index] & threshold_bit & !drawn[half];
                    undecided[half][index] &= !(drawn[half] ^ threshold_bit);
                    any_undecided |= undecided[half][index];
                }
            }
            threshold <<= 1;
            round += 1;
        }
        let mut words = [0; N];
        for (index, word) in words.iter_mut().enumerate() {
            *word = u64::from(live[0][index]) | u64::from(live[1][index]) << 32;
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn density_is_honoured() {
        for density in [0.0, 1e-4, 0.05, 0.375, 0.5, 0.9, 1.0] {
            let soup = Soup::new(density, 7).unwrap();
            let live: u32 = (-2048..2048).flat_map(|y| soup.words::<16>(-512, y)).map(u64::count_ones).sum();
            let cells = 4096.0 * 1024.0;
            let deviation = (cells * density * (1.0 - density)).sqrt();
            assert!((f64::from(live) - cells * density).abs() <= 4.0 * deviation, "{density}: {live}");
        }
    }

    #[test]
    fn bad_densities_are_refused() {
        for density in [-0.1, 1.1, f64::NAN] {
            assert!(Soup::new(density, 0).is_err());
        }
    }
}
