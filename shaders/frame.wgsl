// Adds the region's cells, and their ages or states, to the tallies of a view's blocks.

// #import tile.wgsl

// A thread counts at most 2^PIECE_ROWS_SHIFT rows.
const PIECE_ROWS_SHIFT = 5; // #set

// The blocks that have tallies. Mirrors Blocks in src/engine/gpu/observe.rs.
struct Blocks {
    // The column and row of the first block.
    first: vec2i,
    // The blocks in a row.
    across: i32,
    // A block is 2^shift cells a side.
    shift: u32,
}

// Mirrors BlockTally in src/engine/gpu/observe.rs.
struct Tally {
    live: atomic<u32>,
    // The sum of the cells' ages, or of how far they have decayed.
    survived: atomic<u32>,
}

@group(0) @binding(4) var<uniform> blocks: Blocks;
@group(0) @binding(5) var<storage, read_write> tallies: array<Tally>;

// The part of a block that this thread counts. It lies within one column of texels.
fn piece(id: vec2u) -> vec4i {
    let shifts = min(vec2u(blocks.shift), vec2u(TEXEL_SHIFT, PIECE_ROWS_SHIFT));
    let index = (tile.region.xy >> shifts) + vec2i(id);
    return vec4i(max(index << shifts, tile.region.xy), min((index + 1) << shifts, tile.region.zw));
}

fn tally_index(cell: vec2i) -> i32 {
    let block = (cell >> vec2u(blocks.shift)) - blocks.first;
    return block.y * blocks.across + block.x;
}

@compute @workgroup_size(8, 8)
fn count_live(@builtin(global_invocation_id) id: vec3u) {
    let rect = piece(id.xy);
    if beyond_region(rect.xy) {
        return;
    }
    let within = columns_within(rect, rect.x & ~(TEXEL_CELLS - 1));
    var live = 0u;
    for (var y = rect.y; y < rect.w; y++) {
        live += count_cells(load(source, texel_of(vec2i(rect.x, y))) & within);
    }
    if live != 0u && tile.plane == 0 {
        atomicAdd(&tallies[tally_index(rect.xy)].live, live);
    } else if live != 0u {
        atomicAdd(&tallies[tally_index(rect.xy)].survived, live << u32(tile.plane - 1));
    }
}

@compute @workgroup_size(8, 8)
fn sum_ages(@builtin(global_invocation_id) id: vec3u) {
    let rect = piece(id.xy);
    if beyond_region(rect.xy) {
        return;
    }
    let within = columns_within(rect, rect.x & ~(TEXEL_CELLS - 1));
    var survived = 0u;
    for (var y = rect.y; y < rect.w; y++) {
        for (var plane = 0; plane < AGE_PLANES; plane++) {
            survived += count_cells(ages[age_index(texel_of(vec2i(rect.x, y)), plane)] & within) << u32(plane);
        }
    }
    if survived != 0u {
        atomicAdd(&tallies[tally_index(rect.xy)].survived, survived);
    }
}
