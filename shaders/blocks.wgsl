// The blocks of a frame, and what the screen needs to know of each. Mirrors the host's Frame.

// What a cell's value is.
const STATES = 0u;
const AGES = 1u;
const STEADY = 2u;

const LAST_STATE_SHADE = 254u;

// Mirrors Blocks in src/engine/gpu/frame.rs.
struct Blocks {
    // The column and row of the first block. The column is a multiple of 4.
    first: vec2i,
    // The blocks in a row, which are also a multiple of 4, and the rows.
    size: vec2i,
    // A block is 2^shift cells a side.
    shift: u32,
    // STATES, AGES or STEADY.
    values: u32,
    // The bits in a value, and what the lowest is worth.
    planes: i32,
    unit: u32,
    // Those of the rule.
    states: u32,
}

@group(0) @binding(4) var<uniform> blocks: Blocks;
// Four blocks in each element, with a byte of density and one of shade for each.
@group(0) @binding(6) var<storage, read_write> frame: array<vec2u>;

fn block_index(cell: vec2i) -> i32 {
    let block = (cell >> vec2u(blocks.shift)) - blocks.first;
    return block.y * blocks.size.x + block.x;
}

// Four blocks, from their occupied cells and the sums of their values. Up to a shift of 8, nothing overflows.
fn summarise(occupied: vec4u, sums: vec4u) -> vec2u {
    let area_shift = 2u * blocks.shift;
    let density = (occupied * 255u + ((1u << area_shift) - 1u)) >> vec4u(area_shift);
    let cells = max(occupied, vec4u(1u));
    var shade = sums;
    if blocks.states > 2u {
        let highest_sum = cells * (blocks.states - 2u);
        shade = (sums * LAST_STATE_SHADE + highest_sum - 1u) / highest_sum;
    } else if blocks.shift > 0u {
        shade = sums / cells;
    }
    let halves = density | (shade << vec4u(8u));
    return halves.xz | (halves.yw << vec2u(16u));
}
