//! Population, bounds and digest, gathered from words in any order.

use super::threefry::threefry;
use super::{Bitmap, Rect};

/// Mirrored by `shaders/survey.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Survey {
    pub population: u64,
    pub bounds: Option<Rect>,
    /// The sum of a hash of each live word and its position. Each half is summed by itself,
    /// because shaders have no 64-bit integers.
    pub digest: [u32; 2],
}

impl Survey {
    /// The survey of the 64 cells from `(x, y)` on, where `x` is a multiple of 64.
    #[inline(always)]
    pub fn of_word((x, y, bits): (i64, i64, u64)) -> Self {
        if bits == 0 {
            return Self::default();
        }
        Self {
            population: bits.count_ones().into(),
            bounds: Some(Self::word_bounds(x, y, bits)),
            digest: word_digest(x, y, bits),
        }
    }

    /// The same as merging each word's survey, in loops that the compiler turns into SIMD.
    #[inline(always)]
    pub fn of_row(x: i64, y: i64, words: &[u64]) -> Self {
        let mut survey = Self::default();
        for (index, &bits) in words.iter().enumerate() {
            let live = u32::from(bits != 0).wrapping_neg();
            let [low, high] = word_digest(x + 64 * index as i64, y, bits);
            survey.digest = [survey.digest[0].wrapping_add(low & live), survey.digest[1].wrapping_add(high & live)];
            survey.population += u64::from(bits.count_ones());
        }
        let ends = [words.iter().position(|&bits| bits != 0), words.iter().rposition(|&bits| bits != 0)];
        let bounds = |index: usize| Self::word_bounds(x + 64 * index as i64, y, words[index]);
        survey.bounds = ends.into_iter().flatten().map(bounds).reduce(Rect::union);
        survey
    }

    #[inline(always)]
    pub fn word_bounds(x: i64, y: i64, bits: u64) -> Rect {
        Rect::spanning(x + i64::from(bits.trailing_zeros())..x + 64 - i64::from(bits.leading_zeros()), y..y + 1)
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            bounds: [self.bounds, other.bounds].into_iter().flatten().reduce(Rect::union),
            digest: Self::add_digests(self.digest, other.digest),
        }
    }

    /// The survey of some bit planes.
    pub fn of_bitmaps(planes: &[Bitmap]) -> Self {
        Self::of_planes(planes.iter().map(|plane| {
            let rows = plane.rect().rows().map(|y| Self::of_row(plane.origin(), y, plane.row(y)));
            rows.fold(Self::default(), Self::merge)
        }))
    }

    /// Puts together the surveys of a board's bit planes.
    pub fn of_planes(planes: impl Iterator<Item = Self>) -> Self {
        let add = |whole: Self, (plane, survey): (usize, Self)| match plane {
            0 => survey,
            _ => Self { digest: Self::add_digests(whole.digest, Self::weighted(plane, survey.digest)), ..whole },
        };
        planes.enumerate().fold(Self::default(), add)
    }

    /// Each plane's digest counts a different odd number of times.
    pub fn weighted(plane: usize, digest: [u32; 2]) -> [u32; 2] {
        digest.map(|half| half.wrapping_mul(2 * plane as u32 + 1))
    }

    pub fn add_digests(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|half| a[half].wrapping_add(b[half]))
    }

    pub fn digest_text([low, high]: [u32; 2]) -> String {
        format!("{high:08x}{low:08x}")
    }
}

impl FromIterator<(i64, i64, u64)> for Survey {
    fn from_iter<I: IntoIterator<Item = (i64, i64, u64)>>(words: I) -> Self {
        words.into_iter().map(Self::of_word).fold(Self::default(), Self::merge)
    }
}

#[inline(always)]
fn word_digest(x: i64, y: i64, bits: u64) -> [u32; 2] {
    let hash = threefry(bits, u64::from((x >> 6) as u32) | (y as u64) << 32);
    [hash as u32, (hash >> 32) as u32]
}

/// Far out on the plane, a digest knows a block's position modulo this prime.
pub(super) const FAR_MODULUS: u64 = (1 << 61) - 1;

/// The digest of a block of 64 by 64 cells, whose position counts blocks modulo [`FAR_MODULUS`].
pub(super) fn block_digest(x: u64, y: u64, rows: &[u64; 64]) -> [u32; 2] {
    let signed = |position: u64| position as i64 - if position > FAR_MODULUS / 2 { FAR_MODULUS as i64 } else { 0 };
    let (column, top) = match (i32::try_from(signed(x)), i32::try_from(signed(y).saturating_mul(64))) {
        (Ok(column), Ok(top)) => (column, top),
        // A word's hash takes only 32 bits of each coordinate, so a far block stands in a scrambled place.
        _ => bytemuck::cast::<_, [i32; 2]>(threefry(x, y)).into(),
    };
    let live = (i64::from(top)..).zip(rows).filter(|(_, bits)| **bits != 0);
    live.map(|(y, &bits)| word_digest(64 * i64::from(column), y, bits)).fold([0; 2], Survey::add_digests)
}
