// Turns a tile's marks into the list of patches to step, and orders the workgroups for the rest of the round.

// #import patches.wgsl

// The threads in a workgroup of step_patches.wgsl.
const STEP_WORKGROUP = 64; // #set

// The workgroups of the indirect dispatches over one tile. Mirrors Orders in src/engine/gpu/sleep/patches.rs.
struct Orders {
    step: array<atomic<u32>, 3>,
    halo: array<atomic<u32>, 3>,
}

// For each tile, in each turn.
@group(0) @binding(5) var<storage, read_write> orders: array<array<Orders, 2>>;

// A mask of bits start..end of a word. They may lie beyond it.
fn bits_between(start: i32, end: i32) -> u32 {
    let ends = vec2u(clamp(vec2i(start, end), vec2i(0), vec2i(32)));
    // A shift by 32 would act as one by 0.
    let above = select(vec2u(ALL_BITS) << ends, vec2u(0u), ends == vec2u(32u));
    return above.x & ~above.y;
}

fn clear_the_next_turn() {
    let turn = 1u - patches.turn;
    let next = &orders[patches.tile][turn];
    atomicStore(&tallies[patches.tile].awake[turn], 0u);
    atomicStore(&(*next).step[0], 1u);
    atomicStore(&(*next).halo[0], 1u);
    atomicStore(&(*next).halo[1], 1u);
}

fn order_a_halo(index: u32) {
    let due = &orders[index][patches.turn];
    atomicStore(&(*due).halo[0], patches.halo_workgroups.x);
    atomicStore(&(*due).halo[1], patches.halo_workgroups.y);
}

// A thread takes one word of marks, which it may share with the next tile.
@compute @workgroup_size(8, 8)
fn list_patches(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    if all(id == vec3u(0u)) {
        clear_the_next_turn();
    }
    let word = patches.first.x / 32 + i32(id.x);
    let row = i32(id.y);
    // The tile's first column, counted from the word's.
    let first = patches.first.x - 32 * word;
    let own = bits_between(first, first + patches.size.x);
    if own == 0u || row >= patches.size.y {
        return;
    }

    // The patches that see nothing of the halo.
    let west = patch_column(tile.owned.x + patches.round) - 32 * word;
    let east = patch_column(tile.owned.z - 1 - patches.round) - 32 * word;
    let inner = select(bits_between(west + 1, east), 0u, row == 0 || row == patches.size.y - 1);

    var awake = atomicAnd(&marks[mark_index(word, patches.first.y + row)], ~own) & own;
    if patches.round == 1 {
        awake |= own & ~inner;
    }
    if awake == 0u {
        return;
    }
    if (awake & ~inner) != 0u {
        // The rows of a halo come by way of the tiles above and below.
        order_a_halo(patches.tile);
        order_a_halo(patches.above);
        order_a_halo(patches.below);
    }
    var length = atomicAdd(&tallies[patches.tile].awake[patches.turn], countOneBits(awake));
    while awake != 0u {
        list[length] = u32(row * patches.size.x + i32(firstTrailingBit(awake)) - first);
        length += 1u;
        awake &= awake - 1u;
    }
    atomicMax(&orders[patches.tile][patches.turn].step[0], (length + STEP_WORKGROUP - 1u) / STEP_WORKGROUP);
}

// Wakes the patches that hold some of the region, and those round them. A thread takes a texel of the region.
@compute @workgroup_size(8, 8)
fn wake_region(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        let row = ((cell.y - tile.owned.y + 1) * patches.size.y - 1) / (tile.owned.w - tile.owned.y);
        wake_around(vec2i(patch_column(cell.x), patches.first.y + row), vec3u(WEST | MIDDLE | EAST));
    }
}
