//! Threefry-2x32-20 (Salmon, Moraes, Dror and Shaw, 2011), behind both soups and digests.
//!
//! It needs only 32-bit additions, rotations and xors, so `shaders/threefry.wgsl` computes the same.

/// Scrambles `counter` under `key`. The low half of each value is Threefry's first word.
#[inline(always)]
pub(super) fn threefry(key: u64, counter: u64) -> u64 {
    let [low, high] = threefry_halves(key, [counter as u32, (counter >> 32) as u32]);
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
pub(super) fn threefry_halves(key: u64, counter: [u32; 2]) -> [u32; 2] {
    const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let low = key as u32;
    let high = (key >> 32) as u32;
    let keys = [low, high, low ^ high ^ 0x1BD1_1BDA];
    let mut a = counter[0].wrapping_add(low);
    let mut b = counter[1].wrapping_add(high);
    for group in 1..6 {
        for rotation in ROTATIONS[(group - 1) % 2] {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        a = a.wrapping_add(keys[group % 3]);
        b = b.wrapping_add(keys[(group + 1) % 3]).wrapping_add(group as u32);
    }
    [a, b]
}

#[cfg(test)]
mod tests {
    use super::threefry;

    #[test]
    fn matches_the_published_answers() {
        assert_eq!(threefry(0, 0), 0x99ba4efe_6b200159);
        assert_eq!(threefry(u64::MAX, u64::MAX), 0xbb002be7_1cb996fc);
        assert_eq!(threefry(0x03707344_13198a2e, 0x85a308d3_243f6a88), 0x483df7a0_c4923a9c);
    }
}
