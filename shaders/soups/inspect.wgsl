// Looks at each soup between two epochs, with a thread for each: for a repeat, and for spaceships that have escaped.

// #import soups/shapes.wgsl

// The generations from one inspection to the next.
const EPOCH = 60; // #set
const LAST_GENERATION = 18000; // #set

// A repeat is seen if its period divides this many generations, or a smaller number of epochs.
const MILESTONE_INTERVAL = 8 * EPOCH;

// No cell that is looked at lies further than this from one that has been alive between two rounds.
const RIM = HALO + SHAPE_SIDE + 2;

// More would take too many turns of a loop to count.
const MOST_CELLS = 2048u;

// How far ahead of everything else a ship must be to leave the tiles. One that is caught up with costs its soup.
const HEAD_START = 26;
const MOST_LEAVING = 4;

// The parts of a ship that lie in different tiles are no further apart than this.
const LONGEST_GAP = 4;

// What a soup's tiles hold.
struct Survey {
    bounds: vec4i,
    population: u32,
    hash: u32,
}

fn survey_of(slot: i32, places: vec4i) -> Survey {
    var survey = Survey(NO_RECT, 0u, 0u);
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            let tile = tile_at(slot, vec2i(x, y));
            survey.bounds = union_of(survey.bounds, bounds_of(tile));
            survey.population += tiles[tile].population;
            survey.hash += tiles[tile].hash;
        }
    }
    return survey;
}

fn staying_in(rect: vec4i) -> Motion {
    return Motion(rect, vec2i(0), 1, 0);
}

fn hull_at(motion: Motion, generation: i32) -> vec4i {
    return motion.hull + motion.displacement.xyxy * ((generation - motion.since) / motion.period);
}

// Whether, from a generation on, one lies beyond the other along an axis on which they are not closing.
fn are_apart_for_good(one: Motion, other: Motion, generation: i32) -> bool {
    let gain = one.displacement * other.period - other.displacement * one.period;
    let own = hull_at(one, generation);
    let others = hull_at(other, generation);
    let is_ahead = select(vec2(false), own.xy >= others.zw, gain >= vec2i(0));
    let is_behind = select(vec2(false), own.zw <= others.xy, gain <= vec2i(0));
    return any(is_ahead) || any(is_behind);
}

// `ships` is a range of the soup's list.
fn is_apart_from_ships(slot: i32, ships: vec2i, motion: Motion, generation: i32) -> bool {
    for (var ship = ships.x; ship < ships.y; ship++) {
        if !are_apart_for_good(soups[slot].ship_motions[ship], motion, generation) {
            return false;
        }
    }
    return true;
}

fn overlaps(one: vec4i, other: vec4i) -> bool {
    return all(one.xy < other.zw) && all(other.xy < one.zw);
}

fn is_small(rect: vec4i) -> bool {
    return all(rect.zw - rect.xy <= vec2i(SHAPE_SIDE));
}

// The bounds of the ships that are about to leave together. They are already in the soup's list, beyond its end.
var<private> leaving: array<vec4i, MOST_LEAVING>;
var<private> leavers: i32;

fn is_leaving(bounds: vec4i) -> bool {
    var is_within = false;
    for (var ship = 0; ship < MOST_LEAVING; ship++) { // #unroll
        is_within = is_within || (ship < leavers && all(union_of(bounds, leaving[ship]) == leaving[ship]));
    }
    return is_within;
}

// Says whether a tile's cells, with those near them, are a ship that could leave with the others.
fn add_leaver(slot: i32, first: vec4i) -> bool {
    if !is_small(first) || leavers == MOST_LEAVING || soups[slot].ships + leavers == MOST_SHIPS {
        return false;
    }
    let near = grown(first, LONGEST_GAP);
    let places = places_under(near);
    var own = NO_RECT;
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            let bounds = bounds_of(tile_at(slot, vec2i(x, y)));
            own = union_of(own, select(NO_RECT, bounds, overlaps(bounds, near)));
        }
    }
    if !is_small(own) {
        return false;
    }
    var key: array<u32, KEY_WORDS>;
    for (var y = 0; y < own.w - own.y; y++) {
        let row = cells_from_here(slot, own.xy + vec2i(0, y)) & ((1u << u32(own.z - own.x)) - 1u);
        key[y / 2] |= row << u32(y % 2 * 16);
    }
    let shape = look_up(key);
    if shape < 0 || all(table[shape].displacement == vec2i(0)) {
        return false;
    }
    let now = soups[slot].generation;
    let motion = Motion(table[shape].hull + own.xyxy, table[shape].displacement, table[shape].period, now);
    let ship = soups[slot].ships + leavers;
    if !is_apart_from_ships(slot, vec2i(0, ship), motion, now) {
        return false;
    }
    soups[slot].ship_shapes[ship] = u32(shape);
    soups[slot].ship_motions[ship] = motion;
    leaving[leavers] = own;
    leavers++;
    return true;
}

// If a tile's cells are a ship that has escaped, it takes that out of the tiles. Ships that fly near each other can
// only leave together.
fn take_out_if_a_ship(slot: i32, places: vec4i, first: vec4i) {
    leavers = 0;
    var next = first;
    loop {
        if !add_leaver(slot, next) {
            return;
        }
        var rest = NO_RECT;
        next = NO_RECT;
        for (var y = places.y; y < places.w; y++) {
            for (var x = places.x; x < places.z; x++) {
                let bounds = bounds_of(tile_at(slot, vec2i(x, y)));
                if !is_leaving(bounds) {
                    rest = union_of(rest, bounds);
                    next = select(next, bounds, overlaps(bounds, grown(first, 2 * HEAD_START)));
                }
            }
        }
        let ships = soups[slot].ships + vec2i(0, leavers);
        if is_apart_from_ships(slot, ships, staying_in(grown(rest, HEAD_START)), soups[slot].generation) {
            break;
        }
        if next.x == NO_RECT.x {
            return;
        }
    }
    soups[slot].ships += leavers;
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            let tile = tile_at(slot, vec2i(x, y));
            if tiles[tile].rows != 0u && is_leaving(bounds_of(tile)) {
                empty_tile(tile);
            }
        }
    }
}

// Only what lies furthest out can have escaped.
fn take_out_ships(slot: i32, outline: vec4i) {
    let places = places_under(outline);
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            let bounds = bounds_of(tile_at(slot, vec2i(x, y)));
            if any(bounds == outline) {
                take_out_if_a_ship(slot, places, bounds);
            }
        }
    }
}

fn give_up(slot: i32) {
    soups[slot].stage = GIVEN_UP;
    // It may have gone round the arena's edges.
    set_touched(slot, ARENA);
    report(slot, GIVEN_UP_REPORT, 0);
    atomicAdd(&work.control.ended, 1u);
}

fn settle(slot: i32) {
    soups[slot].stage = SETTLED;
    for (var ship = 0; ship < soups[slot].ships; ship++) {
        count_shape(slot, i32(soups[slot].ship_shapes[ship]));
    }
    if u32(soups[slot].traced_from) >= work.control.long_lifespan {
        report(slot, SETTLED_REPORT, soups[slot].traced_from);
    }
    atomicAdd(&work.control.ended, 1u);
}

// The generations since its cells last had this hash, or 0.
fn likely_period(slot: i32, hash: u32) -> i32 {
    if hash == soups[slot].hash {
        return EPOCH;
    }
    return select(0, (soups[slot].generation - 1) % MILESTONE_INTERVAL + 1, hash == soups[slot].milestone);
}

@compute @workgroup_size(WORKGROUP)
fn inspect_soups(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let slot = i32(id.x);
    let soup = &soups[slot];
    if (*soup).stage != RUNNING && (*soup).stage != TRACED {
        return;
    }
    let touched = touched_by(slot);
    let reach = grown(touched, RIM);
    let is_inside = all(reach.xy >= ARENA.xy) && all(reach.zw <= ARENA.zw);
    let ships = vec2i(0, (*soup).ships);
    let ships_are_untouched = is_apart_from_ships(slot, ships, staying_in(grown(touched, HALO + 1)), (*soup).generation);
    let is_spoilt = atomicLoad(&(*soup).is_spoilt) == 1u;
    let now = (*soup).generation + EPOCH;
    (*soup).generation = now;
    let survey = survey_of(slot, places_under(touched));
    if !is_inside || !ships_are_untouched || is_spoilt || now > LAST_GENERATION || survey.population > MOST_CELLS
        || work.control.gives_up == 1u {
        give_up(slot);
        return;
    }

    if (*soup).stage == TRACED {
        if now < (*soup).traced_until {
            return;
        }
        if survey.hash == (*soup).hash {
            settle(slot);
            return;
        }
        empty_envelopes(slot);
        (*soup).stage = RUNNING;
    }
    let period = likely_period(slot, survey.hash);
    (*soup).hash = survey.hash;
    if now % MILESTONE_INTERVAL == 0 {
        (*soup).milestone = survey.hash;
    }
    if period > 0 {
        (*soup).stage = TRACED;
        (*soup).traced_from = now;
        (*soup).traced_until = now + period;
        // Sleeping tiles have envelopes too, so they are stepped once more.
        wake_all(slot, grown(survey.bounds, HALO));
        set_touched(slot, survey.bounds);
    } else {
        take_out_ships(slot, survey.bounds);
        set_touched(slot, survey_of(slot, places_under(survey.bounds)).bounds);
    }
}
