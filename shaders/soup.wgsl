// The cells of a random soup. Mirrors Soup::words.

// #import texel.wgsl
// #import threefry.wgsl

// Mirrors SoupUniform in src/engine/gpu/transfer.rs.
struct Soup {
    // The low half, then the high one.
    seed: vec2u,
    // A cell lives if its random 32-bit number is below this.
    threshold: u32,
    // 1 if the threshold is 2^32, so that every cell lives.
    is_full: u32,
}

// The first half of Threefry's counter holds a word's column in this many bits, and the round above them.
const COLUMN_BITS = 26u;

// The 64 cells of row `y` from column `x`, rounded down to a multiple of 64, in plain order.
// Each round draws one more bit of every cell's number, the highest first, and compares it with the threshold's.
fn soup_word(soup: Soup, x: i32, y: i32) -> vec2u {
    if soup.is_full == 1u {
        return vec2u(ALL_BITS);
    }
    let column = u32(x >> 6u) & ((1u << COLUMN_BITS) - 1u);
    var live = vec2u(0u);
    var undecided = vec2u(ALL_BITS);
    var threshold = soup.threshold;
    for (var round = 0u; threshold != 0u && any(undecided != vec2u(0u)); round++) {
        let drawn = threefry(soup.seed, vec2u(column | (round << COLUMN_BITS), u32(y)));
        let threshold_bit = vec2u(u32(i32(threshold) >> 31u));
        live |= undecided & threshold_bit & ~drawn;
        undecided &= ~(drawn ^ threshold_bit);
        threshold <<= 1u;
    }
    return live;
}
