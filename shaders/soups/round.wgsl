// A round of the awake tiles, with a thread for each. One pass steps them, and another puts the results in place.

// #import soups/arena.wgsl
// #import generated/circuit.wgsl

struct Round {
    // Which list is this round's.
    turn: u32,
}

// The new cells of each listed tile. Neighbouring threads write neighbouring pairs.
@group(0) @binding(5) var<storage, read_write> stepped: array<vec4u>;
@group(0) @binding(6) var<uniform> this_round: Round;

// The thread's tile, or -1.
fn listed_tile(position: u32) -> i32 {
    if position >= min(atomicLoad(&work.awake[this_round.turn]), u32(MOST_AWAKE)) {
        return -1;
    }
    return i32(work.lists[this_round.turn * u32(MOST_AWAKE) + position]);
}

// Where the pairs of three tiles side by side begin.
fn tier_at(slot: i32, place: vec2i) -> vec3i {
    return vec3i(tile_at(slot, place - vec2i(1, 0)), tile_at(slot, place), tile_at(slot, place + vec2i(1, 0))) * TILE_PAIRS;
}

// A pair of the middle tile's rows, with their halos.
fn window_pair(tier: vec3i, pair: i32) -> vec4u {
    let from_west = cells[tier.x + pair].yw >> vec2u(u32(TILE_WIDTH - 32));
    let from_east = cells[tier.z + pair].xz << vec2u(u32(TILE_WIDTH - 32));
    return cells[tier.y + pair] | vec4u(from_west.x, from_east.x, from_west.y, from_east.y);
}

// The circuit takes four words. A row fills two, and compilers leave out the gates of the others.
fn sum_row(row: vec2u) -> Sum {
    let west = vec2u(row.x << 1u, shift_in_from_west(row.y, row.x));
    let east = vec2u(shift_in_from_east(row.x, row.y), row.y >> 1u);
    return add_three(west.xyxy, row.xyxy, east.xyxy);
}

fn add_to_envelope(tile: i32, y: i32, row: vec2u) {
    if y >= 0 && y < TILE_ROWS {
        let own = row & OWN_CELLS;
        envelopes[tile * TILE_PAIRS + y / 2] |= select(vec4u(own, 0u, 0u), vec4u(0u, 0u, own), y % 2 == 1);
    }
}

// The window's rows go down a pipeline with a stage for each generation, two at a time. Each stage lags by a row.
@compute @workgroup_size(WORKGROUP)
fn step_tiles(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    if id.x == 0u {
        atomicStore(&work.awake[1u - this_round.turn], 0u);
    }
    let tile = listed_tile(id.x);
    if tile < 0 {
        return;
    }
    atomicStore(&tiles[tile].is_listed, 0u);
    let slot = tile / ARENA_TILES;
    let is_traced = soups[slot].stage == TRACED;
    let above = tier_at(slot, place_of(tile) - vec2i(0, 1));
    let level = tier_at(slot, place_of(tile));
    let below = tier_at(slot, place_of(tile) + vec2i(0, 1));

    // For each stage, the sums of the last two rows that it took, and the cells of the last.
    var second_last_sums: array<Sum, ROUND>;
    var last_sums: array<Sum, ROUND>;
    var last_rows: array<vec2u, ROUND>;
    for (var turn = 0; turn < TILE_PAIRS + HALO; turn++) {
        let pair = turn - HALO / 2;
        let tier = select(select(level, above, pair < 0), below, pair >= TILE_PAIRS);
        var rows = window_pair(tier, (pair + TILE_PAIRS) % TILE_PAIRS);
        for (var stage = 0; stage < ROUND; stage++) { // #unroll
            // Before that, its rows would be spoilt ones.
            if turn >= stage {
                let upper = sum_row(rows.xy);
                let lower = sum_row(rows.zw);
                let middle = Pair(Texel(array(last_rows[stage].xyxy)), Texel(array(rows.xyxy)));
                let next = next_pair(second_last_sums[stage], last_sums[stage], upper, lower, middle, stage % 2 == 1);
                second_last_sums[stage] = upper;
                last_sums[stage] = lower;
                last_rows[stage] = rows.zw;
                rows = vec4u(next.upper.planes[LIVE].xy, next.lower.planes[LIVE].xy);
                if is_traced {
                    add_to_envelope(tile, 2 * pair - stage - 1, rows.xy);
                    add_to_envelope(tile, 2 * pair - stage, rows.zw);
                }
            }
        }
        if turn >= HALO {
            stepped[(turn - HALO) * MOST_AWAKE + i32(id.x)] = rows & OWN_CELLS.xyxy;
        }
    }
}

fn mixed(hash: vec4u, rows: vec4u) -> vec4u {
    let product = (hash ^ rows) * vec4u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
    return product ^ (product >> vec4u(15u));
}

// Wakes those of three tiles side by side that see a change in these columns of the middle one.
fn wake_tier(tier: vec3i, changed: vec2u) {
    const STRIP = (1u << u32(HALO)) - 1u;
    let turn = 1u - this_round.turn;
    if (changed.x & (STRIP << u32(HALO))) != 0u {
        wake(tier.x / TILE_PAIRS, turn);
    }
    if any(changed != vec2u(0u)) {
        wake(tier.y / TILE_PAIRS, turn);
    }
    if (changed.y & (STRIP << u32(TILE_WIDTH - 32))) != 0u {
        wake(tier.z / TILE_PAIRS, turn);
    }
}

@compute @workgroup_size(WORKGROUP)
fn commit_tiles(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let tile = listed_tile(id.x);
    if tile < 0 {
        return;
    }
    var changed = vec4u(0u);
    var changed_at_the_top = vec4u(0u);
    var changed_at_the_bottom = vec4u(0u);
    var columns = vec4u(0u);
    var rows = 0u;
    var population = 0u;
    var hash = vec4u(u32(tile % ARENA_TILES));
    for (var pair = 0; pair < TILE_PAIRS; pair++) { // #unroll
        let after = stepped[pair * MOST_AWAKE + i32(id.x)];
        let difference = after ^ cells[tile * TILE_PAIRS + pair];
        if any(difference != vec4u(0u)) {
            cells[tile * TILE_PAIRS + pair] = after;
        }
        changed |= difference;
        changed_at_the_top |= select(vec4u(0u), difference, pair < HALO / 2);
        changed_at_the_bottom |= select(vec4u(0u), difference, pair >= TILE_PAIRS - HALO / 2);
        columns |= after;
        rows |= (u32((after.x | after.y) != 0u) | (u32((after.z | after.w) != 0u) << 1u)) << u32(2 * pair);
        population += count_cells(after);
        hash = mixed(hash, after);
    }
    hash = mixed(hash, vec4u(0u));
    tiles[tile].columns = columns.xy | columns.zw;
    tiles[tile].rows = rows;
    tiles[tile].population = population;
    tiles[tile].hash = select(0u, hash.x + hash.y + hash.z + hash.w, rows != 0u);
    if all(changed == vec4u(0u)) {
        return;
    }

    let slot = tile / ARENA_TILES;
    let bounds = bounds_of(tile);
    atomicMin(&soups[slot].touched[0], bounds.x);
    atomicMin(&soups[slot].touched[1], bounds.y);
    atomicMax(&soups[slot].touched[2], bounds.z);
    atomicMax(&soups[slot].touched[3], bounds.w);
    wake_tier(tier_at(slot, place_of(tile) - vec2i(0, 1)), changed_at_the_top.xy | changed_at_the_top.zw);
    wake_tier(tier_at(slot, place_of(tile)), changed.xy | changed.zw);
    wake_tier(tier_at(slot, place_of(tile) + vec2i(0, 1)), changed_at_the_bottom.xy | changed_at_the_bottom.zw);
}
