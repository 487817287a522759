// Working on the cells of one texel.
//
// A texel holds 128 cells of a row, with cell c in bit c / 4 of word c % 4. Most cells then have their neighbours
// in the same bit of another word, where they need no shift. In "plain order", which the host uses, cell c is in
// bit c % 32 of word c / 32.

// Mirrors TEXEL_SHIFT in src/engine/gpu/layout.rs.
const TEXEL_SHIFT = 7u;
const TEXEL_CELLS = 1 << TEXEL_SHIFT;

// The index of each of a texel's words.
const WORDS = vec4i(0, 1, 2, 3);

const ALL_BITS = 0xffffffffu;

fn all_bits_if(condition: bool) -> u32 {
    return select(0u, ALL_BITS, condition);
}

// Moves each bit up by one, and brings in the highest bit of the word to the west.
fn shift_in_from_west(word: u32, west: u32) -> u32 {
    return (word << 1u) | (west >> 31u);
}

// Moves each bit down by one, and brings in the lowest bit of the word to the east.
fn shift_in_from_east(word: u32, east: u32) -> u32 {
    return (word >> 1u) | (east << 31u);
}

// A mask of a texel's cells from `start` on. `start` may lie outside the texel.
fn cells_from(start: i32) -> vec4u {
    let bits = vec4u((clamp(start, 0, TEXEL_CELLS) + 3 - WORDS) >> vec4u(2u));
    // A shift by 32 would act as one by 0.
    return select(vec4u(ALL_BITS) << bits, vec4u(0u), bits == vec4u(32u));
}

fn cells_between(start: i32, end: i32) -> vec4u {
    return cells_from(start) & ~cells_from(end);
}

// A mask of the cells that lie within a rectangle's columns, for the texel that begins at column `x`.
fn columns_within(rect: vec4i, x: i32) -> vec4u {
    return cells_between(rect.x - x, rect.z - x);
}

fn count_cells(cells: vec4u) -> u32 {
    let counts = countOneBits(cells);
    return counts.x + counts.y + counts.z + counts.w;
}

// Moves bit i of each word's low byte to bit 4 i.
fn spread(bytes: vec4u) -> vec4u {
    var bits = bytes & vec4u(0xffu);
    bits = (bits | (bits << vec4u(12u))) & vec4u(0x000f000fu);
    bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
    return (bits | (bits << vec4u(3u))) & vec4u(0x11111111u);
}

// The inverse of spread.
fn gather(words: vec4u) -> vec4u {
    var bits = words & vec4u(0x11111111u);
    bits = (bits | (bits >> vec4u(3u))) & vec4u(0x03030303u);
    bits = (bits | (bits >> vec4u(6u))) & vec4u(0x000f000fu);
    return (bits | (bits >> vec4u(12u))) & vec4u(0xffu);
}

// The 32 cells in the low bytes of a texel's words, in plain order.
fn plain_word(bytes: vec4u) -> u32 {
    let bits = spread(bytes) << vec4u(WORDS);
    return bits.x | bits.y | bits.z | bits.w;
}

fn to_plain(cells: vec4u) -> vec4u {
    return vec4u(
        plain_word(cells),
        plain_word(cells >> vec4u(8u)),
        plain_word(cells >> vec4u(16u)),
        plain_word(cells >> vec4u(24u)),
    );
}

fn from_plain(plain: vec4u) -> vec4u {
    return gather(plain.xxxx >> vec4u(WORDS))
        | (gather(plain.yyyy >> vec4u(WORDS)) << vec4u(8u))
        | (gather(plain.zzzz >> vec4u(WORDS)) << vec4u(16u))
        | (gather(plain.wwww >> vec4u(WORDS)) << vec4u(24u));
}
