// The step kernel for devices with subgroups. A thread gets the cells to its left and right from the next lanes.
// The first and last lane of a subgroup store nothing: they only feed the others.

// #import strips.wgsl

// Whether lanes pass their cells by ballots. A Radeon takes a dozen instructions to shuffle among 64 lanes.
const BALLOTS = false; // #set

// The bits of a ballot that come from the lanes beside this one.
var<private> west_lane: vec2u;
var<private> east_lane: vec2u;

// A row holds only the thread's own texels.
const HELD = TEXELS;

fn load_row(x: i32, y: i32) -> Row {
    var row: Row;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        row[t] = load_texel(x + t, y);
    }
    return row;
}

// It has no bit for a lane beyond the first 64.
fn ballot_bit(lane: u32) -> vec2u {
    return select(vec2u(0u), vec2u(1u << (lane % 32u)), vec2u(lane / 32u) == vec2u(0u, 1u));
}

// 1 if the lane with this bit of a ballot has set it, and otherwise 0.
fn vote_of(lane: vec2u, ballot: vec4u) -> u32 {
    let vote = ballot.xy & lane;
    return min(vote.x | vote.y, 1u);
}

fn sum_row(row: Row) -> Sums {
    let first = row[0].planes[LIVE].x;
    let last = row[TEXELS - 1].planes[LIVE].w;
    if BALLOTS {
        let west = vote_of(west_lane, subgroupBallot(i32(last) < 0)) << 31u;
        let east = vote_of(east_lane, subgroupBallot((first & 1u) != 0u));
        return sum_texels(row, west, east);
    }
    return sum_texels(row, subgroupShuffleUp(last, 1u), subgroupShuffleDown(first, 1u));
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
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) width: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    sign_receipt(id);
    west_lane = ballot_bit(lane - 1u);
    east_lane = ballot_bit(lane + 1u);
    let slots = strips.slots;
    // The slot of the subgroup's second lane, which is the first that stores.
    let first = (workgroup.x * subgroups + subgroup) * (width - 2u);
    if first < slots {
        let slot = first + lane - 1u;
        walk_slot(min(slot, slots - 1u), lane != 0u && lane != width - 1u && slot < slots);
    }
}
