// Clears the slots of the soups that have ended, and gives each free slot the next soup of the block.

// #import soups/arena.wgsl

// A soup's cells are SEED_WORDS words, in rows of ROW_WORDS.
const SEED_WORDS = 32;
const ROW_WORDS = 1; // #set
const SEED_WIDTH = 16; // #set
const SEED_HEIGHT = 16; // #set

@group(0) @binding(9) var<storage, read> seeds: array<u32>;

fn clear_slot(slot: i32) {
    empty_envelopes(slot);
    let places = places_under(touched_by(slot));
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            empty_tile(tile_at(slot, vec2i(x, y)));
        }
    }
    soups[slot].stage = VACANT;
}

// Adds those of 32 cells that lie in the tile at a place.
fn paint(slot: i32, place: vec2i, first: vec2i, word: u32) {
    let shift = first.x - place.x * TILE_WIDTH + HALO;
    let shifts = vec2i(shift, shift - 32);
    let moved = select(vec2u(word) >> vec2u(-shifts), vec2u(word) << vec2u(shifts), shifts >= vec2i(0));
    let row = select(vec2u(0u), moved, abs(shifts) < vec2i(32)) & OWN_CELLS;
    let pair = tile_at(slot, place) * TILE_PAIRS + first.y % TILE_ROWS / 2;
    cells[pair] |= select(vec4u(row, 0u, 0u), vec4u(0u, 0u, row), first.y % 2 == 1);
}

@compute @workgroup_size(WORKGROUP)
fn launch_soups(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let slot = i32(id.x);
    let soup = &soups[slot];
    if (*soup).stage == SETTLED || (*soup).stage == GIVEN_UP {
        clear_slot(slot);
    }
    if (*soup).stage != VACANT || atomicLoad(&work.control.launched) >= work.control.soups {
        return;
    }
    let number = atomicAdd(&work.control.launched, 1u);
    if number >= work.control.soups {
        return;
    }

    let size = vec2i(SEED_WIDTH, SEED_HEIGHT);
    let corner = (ARENA.zw - size) / 2;
    for (var word = 0; word < ROW_WORDS * SEED_HEIGHT; word++) {
        let first = corner + vec2i(word % ROW_WORDS * 32, word / ROW_WORDS);
        let place = first / vec2i(TILE_WIDTH, TILE_ROWS);
        let bits = seeds[i32(number) * SEED_WORDS + word];
        paint(slot, place, first, bits);
        paint(slot, place + vec2i(1, 0), first, bits);
    }
    (*soup).number = number;
    (*soup).stage = RUNNING;
    (*soup).generation = 0;
    (*soup).hash = 0u;
    (*soup).milestone = 0u;
    (*soup).ships = 0;
    atomicStore(&(*soup).is_spoilt, 0u);
    set_touched(slot, vec4i(corner, corner + size));
    wake_all(slot, grown(vec4i(corner, corner + size), HALO));
}
