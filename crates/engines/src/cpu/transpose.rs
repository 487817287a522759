//! Between a tile's interleaved rows and rows in plain order, in every lane at once.

use super::layout::MOST_WORDS;
use crate::simd::Simd;

/// Writes the cells of an interleaved row to `plain`, which is as long.
#[inline(always)]
pub(super) fn unpack<S: Simd>(simd: S, mut interleaved: impl Iterator<Item = S::Word>, plain: &mut [S::Word]) {
    let words = plain.len();
    // One word is in order as it is.
    if words == 1 {
        plain[0] = interleaved.next().expect("it is as long");
        return;
    }
    let mut block = [simd.splat(0); MOST_WORDS];
    block.iter_mut().zip(interleaved).for_each(|(slot, word)| *slot = word);
    transpose(simd, &mut block);
    // Each half of a word of the block now holds `words` cells in a row. They are put end to end, two halves at once.
    let low_half = simd.splat(u32::MAX.into());
    let mut filling = simd.splat(0);
    let mut filled = 0;
    let mut index = 0;
    for half in [0, 32] {
        for [first, second] in block.as_chunks().0 {
            let first = simd.and(simd.shift_down(*first, half), low_half);
            let second = simd.and(simd.shift_down(*second, half), low_half);
            let cells = simd.or(first, simd.shift_up(second, words));
            filling = simd.or(filling, simd.shift_up(cells, filled));
            if filled + 2 * words >= 64 {
                plain[index] = filling;
                index += 1;
                // One shift could be by all 64 bits.
                filling = simd.shift_down(simd.shift_down(cells, 1), 63 - filled);
            }
            filled = (filled + 2 * words) % 64;
        }
    }
}

/// The inverse of [`unpack`].
#[inline(always)]
pub(super) fn pack<S: Simd>(simd: S, plain: &[S::Word], interleaved: &mut [S::Word]) {
    let words = plain.len();
    if words == 1 {
        interleaved[0] = plain[0];
        return;
    }
    let mut block = [simd.splat(0); MOST_WORDS];
    for bit in 0..64 {
        let index = bit * words / 64;
        let offset = bit * words % 64;
        let mut group = simd.shift_down(plain[index], offset);
        if offset + words > 64 {
            group = simd.or(group, simd.shift_up(plain[index + 1], 64 - offset));
        }
        group = simd.and(group, simd.splat((1 << words) - 1));
        block[bit % 32] = simd.or(block[bit % 32], simd.shift_up(group, bit & 32));
    }
    transpose(simd, &mut block);
    interleaved.copy_from_slice(&block[..words]);
}

/// Transposes the two 32x32 bit matrices in the words' low and high halves, by swapping ever smaller corners.
#[inline(always)]
fn transpose<S: Simd>(simd: S, block: &mut [S::Word; MOST_WORDS]) {
    for side in [16, 8, 4, 2, 1] {
        let low_bits = simd.splat(u64::MAX / ((1 << side) + 1));
        for pair in 0..MOST_WORDS / 2 {
            let upper = pair + (pair & !(side - 1));
            let a = block[upper];
            let b = block[upper + side];
            block[upper] = simd.select(low_bits, a, simd.shift_up(b, side));
            block[upper + side] = simd.select(low_bits, simd.shift_down(a, side), b);
        }
    }
}
