// Reading the states of cells from their bit planes.

// #import tile.wgsl
// #import planes.wgsl

const HAS_DEAD_EDGES = false; // #set

// Each plane of a texel, without the cells that lie beyond a dead edge.
fn planes_at(texel: vec2i) -> Texel {
    var kept = vec4u(ALL_BITS);
    if HAS_DEAD_EDGES {
        let cell = cell_of(texel);
        kept = columns_within(tile.board, cell.x) & vec4u(all_bits_if(cell.y >= tile.board.y && cell.y < tile.board.w));
    }
    var cells: Texel;
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        cells.planes[plane] = textureLoad(source, texel + vec2i(0, plane * tile.pitch), 0) & kept;
    }
    return cells;
}

// The states of four cells side by side, which are the same bit of a texel's four words.
fn states_at(cells: Texel, bit: u32) -> vec4u {
    var states = (cells.planes[0] >> vec4u(bit)) & vec4u(1u);
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        states += ((cells.planes[plane] >> vec4u(bit)) & vec4u(1u)) << vec4u(u32(plane - 1));
    }
    return states;
}
