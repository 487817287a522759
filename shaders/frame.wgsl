// The region's part of a frame. Single cells go straight into it. A larger block can lie in several tiles, so it is
// tallied here, and finish_frame.wgsl follows.

// #import tile.wgsl
// #import blocks.wgsl

// A thread tallies at most 2^PIECE_ROWS_SHIFT rows, of at most 2^PIECE_BLOCKS_SHIFT blocks.
const PIECE_ROWS_SHIFT = 5; // #set
const PIECE_BLOCKS_SHIFT = 3u;
const PIECE_BLOCKS = 8;

// Mirrors BlockTally in src/engine/gpu/frame.rs.
struct Tally {
    occupied: atomic<u32>,
    // The sum of the cells' values.
    sum: atomic<u32>,
}

@group(0) @binding(5) var<storage, read_write> tallies: array<Tally>;

// One bit of the value of each cell of a texel. Dead cells may have any.
fn value_bits(texel: vec2i, plane: i32) -> vec4u {
    if blocks.values == STATES {
        return textureLoad(source, texel + vec2i(0, (plane + 1) * tile.pitch), 0);
    } else if blocks.values == AGES {
        return ages[age_index(texel, plane)];
    }
    return ages[age_index(texel, 0)] & ages[age_index(texel, 1)];
}

// The cells that a thread takes, if each takes 2^shifts of them.
fn piece(id: vec2u, shifts: vec2u) -> vec4i {
    let index = (tile.region.xy >> shifts) + vec2i(id);
    return vec4i(index << shifts, (index + 1) << shifts);
}

// A thread takes four cells, which are the same bit of a texel's four words.
@compute @workgroup_size(8, 8)
fn show_cells(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = piece(id.xy, vec2u(2u, 0u)).xy;
    if beyond_region(cell) {
        return;
    }
    let texel = texel_of(cell);
    let bit = vec4u(u32(cell.x & (TEXEL_CELLS - 1)) / 4u);
    let columns = cell.x + WORDS;
    let within = vec4u(columns >= tile.region.xxxx) & vec4u(columns < tile.region.zzzz);
    let occupied = (load(source, texel) >> bit) & within;
    var values = vec4u(0u);
    for (var plane = 0; plane < blocks.planes; plane++) {
        values |= ((value_bits(texel, plane) >> bit) & occupied) << vec4u(u32(plane));
    }
    frame[block_index(cell) / 4] = summarise(occupied, values * blocks.unit);
}

// A thread takes some blocks, or a part of one, within one column of texels.
@compute @workgroup_size(8, 8)
fn tally_blocks(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let rect = piece(id.xy, min(blocks.shift + vec2u(PIECE_BLOCKS_SHIFT, 0u), vec2u(TEXEL_SHIFT, PIECE_ROWS_SHIFT)));
    if beyond_region(rect.xy) {
        return;
    }
    let side = i32(1u << blocks.shift);
    let first_cell = rect.x & ~(TEXEL_CELLS - 1);
    let within = columns_within(tile.region, first_cell);
    var masks: array<vec4u, PIECE_BLOCKS>;
    for (var block = 0; block < PIECE_BLOCKS; block++) { // #unroll
        let start = rect.x - first_cell + block * side;
        masks[block] = cells_between(start, start + side);
    }
    var occupied: array<u32, PIECE_BLOCKS>;
    var sums: array<u32, PIECE_BLOCKS>;
    for (var y = max(rect.y, tile.region.y); y < min(rect.w, tile.region.w); y++) {
        let texel = texel_of(vec2i(rect.x, y));
        let cells = load(source, texel) & within;
        for (var block = 0; block < PIECE_BLOCKS; block++) { // #unroll
            occupied[block] += count_cells(cells & masks[block]);
        }
        for (var plane = 0; plane < blocks.planes; plane++) {
            let bits = value_bits(texel, plane) & cells;
            for (var block = 0; block < PIECE_BLOCKS; block++) { // #unroll
                sums[block] += count_cells(bits & masks[block]) << u32(plane);
            }
        }
    }
    let index = block_index(rect.xy);
    for (var block = 0; block < PIECE_BLOCKS; block++) { // #unroll
        if occupied[block] != 0u {
            atomicAdd(&tallies[index + block].occupied, occupied[block]);
        }
        if sums[block] != 0u {
            atomicAdd(&tallies[index + block].sum, sums[block] * blocks.unit);
        }
    }
}
