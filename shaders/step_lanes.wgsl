// The step kernel for devices with subgroups. A thread gets the cells to its left and right from the next lanes.
// The first and last lane of a subgroup store nothing: they only feed the others.

// #import step.wgsl

// A row holds only the thread's own texels.
const HELD = TEXELS;

fn load_row(x: i32, y: i32) -> Row {
    var row: Row;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        row[t] = load_texel(x + t, y);
    }
    return row;
}

fn sum_row(row: Row) -> Sums {
    let west = subgroupShuffleUp(row[TEXELS - 1].planes[LIVE].w, 1u);
    let east = subgroupShuffleDown(row[0].planes[LIVE].x, 1u);
    return sum_texels(row, west, east);
}

fn board_columns(x: i32) -> Mask {
    var columns: Mask;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        columns[t] = board_texel(x + t);
    }
    return columns;
}

// Lanes run on from the end of one strip into the next. They exchange wrong cells there, but only in the halo.
@compute @workgroup_size(WORKGROUP)
fn advance_strips(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) width: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    let slots = strips.slots;
    // The slot of the subgroup's second lane, which is the first that stores.
    let first = (workgroup.x * subgroups + subgroup) * (width - 2u);
    if first < slots {
        let slot = first + lane - 1u;
        walk(min(slot, slots - 1u), lane != 0u && lane != width - 1u && slot < slots);
    }
}
