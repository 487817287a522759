// Neighbours on any device. Beside its own texels, a thread steps a "ring": one word that holds the 16 cells
// on each side of them. The ring goes wrong from its middle by one cell a generation, so DEPTH is at most 16.

// #import step.wgsl

// A row holds the thread's texels and then the ring, in the first word of one more.
// Compilers drop the three words that nothing reads.
const HELD = TEXELS + 1;
const RING = TEXELS;

// The first 16 cells of `east`, then the last 16 of `west`, in plain order.
fn ring_of(west: vec4u, east: vec4u) -> vec4u {
    return vec4u(plain_word((east & vec4u(0xfu)) | ((west >> vec4u(24u)) & vec4u(0xf0u))));
}

fn load_row(x: i32, y: i32) -> Row {
    var row: Row;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        row[t] = load_texel(x + t, y);
    }
    let west = load_texel(x - 1, y);
    let east = load_texel(x + TEXELS, y);
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        row[RING].planes[plane] = ring_of(west.planes[plane], east.planes[plane]);
    }
    return row;
}

fn sum_row(row: Row) -> Sums {
    let first = row[0].planes[LIVE].x;
    let last = row[TEXELS - 1].planes[LIVE].w;
    let ring = row[RING].planes[LIVE].x;
    var sums = sum_texels(row, ring, ring);
    sums[RING] = add_three(vec4u(shift_in_from_west(ring, last)), vec4u(ring), vec4u(shift_in_from_east(ring, first)));
    return sums;
}

fn board_columns(x: i32) -> Mask {
    var columns: Mask;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        columns[t] = board_texel(x + t);
    }
    columns[RING] = ring_of(board_texel(x - 1), board_texel(x + TEXELS));
    return columns;
}
