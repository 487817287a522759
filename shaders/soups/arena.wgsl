// What the passes of a soup search share. src/engine/gpu/soups/mod.rs explains the method.
//
// Each soup has a slot, and each slot an arena of tiles. A tile's row is 64 bits, with its own cells from bit HALO on.

// #import receipt.wgsl

const ROUND = 6;
const HALO = ROUND;
const TILE_WIDTH = 64 - 2 * HALO;
const TILE_ROWS = 32;
const TILE_PAIRS = 16;
const OWN_CELLS = vec2u(~((1u << u32(HALO)) - 1u), 0xffffffffu >> u32(HALO));

const ARENA_COLUMNS = 13; // #set
const ARENA_ROWS = 19; // #set
const ARENA_TILES = ARENA_COLUMNS * ARENA_ROWS;
const ARENA = vec4i(0, 0, ARENA_COLUMNS * TILE_WIDTH, ARENA_ROWS * TILE_ROWS);

const MOST_AWAKE = 2048; // #set
const WORKGROUP = 64; // #set
const MOST_SHIPS = 32; // #set

// A rectangle is its left, top, right and bottom. Any union with this one is the other.
const NO_RECT = vec4i(1 << 20, 1 << 20, -(1 << 20), -(1 << 20));

// What a slot's soup is doing.
const VACANT = 0u;
const RUNNING = 1u;
const TRACED = 2u;
const SETTLED = 3u;
const GIVEN_UP = 4u;

// Mirrors Control in src/engine/gpu/soups/mod.rs.
struct Control {
    // The soups in the block, and how many have been asked for by a slot, and have ended.
    soups: u32,
    launched: atomic<u32>,
    ended: atomic<u32>,
    reports: atomic<u32>,
    long_lifespan: u32,
    gives_up: u32,
}

struct Work {
    control: Control,
    // The lengths of the two lists.
    awake: array<atomic<u32>, 2>,
    // The awake tiles of even rounds, and then those of odd ones.
    lists: array<u32>,
}

struct Tile {
    // The columns and the rows that have cells.
    columns: vec2u,
    rows: u32,
    population: u32,
    hash: u32,
    is_listed: atomic<u32>,
}

// How a spaceship moves, as Motion in the engines' soups/fleet.rs. What stays in place has no displacement.
struct Motion {
    hull: vec4i,
    displacement: vec2i,
    period: i32,
    // The generation whose period the hull is of.
    since: i32,
}

struct Soup {
    number: u32,
    stage: u32,
    generation: i32,
    // The generation at which its trace began, and that at which it ends.
    traced_from: i32,
    traced_until: i32,
    // Of its cells at the last inspection, and at an earlier one.
    hash: u32,
    milestone: u32,
    ships: i32,
    // Whether one of its tiles found no room in the list.
    is_spoilt: atomic<u32>,
    padding: array<u32, 3>,
    // A rectangle round all the cells that it has had between rounds, since it was last inspected while running.
    touched: array<atomic<i32>, 4>,
    ship_shapes: array<u32, MOST_SHIPS>,
    ship_motions: array<Motion, MOST_SHIPS>,
}

// Two rows of a tile in each.
@group(0) @binding(0) var<storage, read_write> cells: array<vec4u>;
// The cells that have been alive during a trace, laid out alike. At other times it is empty.
@group(0) @binding(1) var<storage, read_write> envelopes: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(3) var<storage, read_write> soups: array<Soup>;
@group(0) @binding(4) var<storage, read_write> work: Work;

// A tile's number counts through the arenas of all the slots.
fn tile_at(slot: i32, place: vec2i) -> i32 {
    // An arena's edges are joined, which spares a test. A soup that comes near them is given up.
    let within = (place + vec2i(ARENA_COLUMNS, ARENA_ROWS)) % vec2i(ARENA_COLUMNS, ARENA_ROWS);
    return slot * ARENA_TILES + within.y * ARENA_COLUMNS + within.x;
}

fn place_of(tile: i32) -> vec2i {
    return vec2i(tile % ARENA_COLUMNS, tile % ARENA_TILES / ARENA_COLUMNS);
}

// The places of the tiles that a rectangle of cells touches.
fn places_under(rect: vec4i) -> vec4i {
    let within = clamp(rect, ARENA.xyxy, ARENA.zwzw);
    let size = vec2i(TILE_WIDTH, TILE_ROWS);
    return vec4i(within.xy / size, (within.zw + size - 1) / size);
}

fn grown(rect: vec4i, margin: i32) -> vec4i {
    return rect + vec4i(-margin, -margin, margin, margin);
}

fn union_of(one: vec4i, other: vec4i) -> vec4i {
    return vec4i(min(one.xy, other.xy), max(one.zw, other.zw));
}

// The rectangle round a tile's cells.
fn bounds_of(tile: i32) -> vec4i {
    let columns = tiles[tile].columns;
    let rows = tiles[tile].rows;
    if rows == 0u {
        return NO_RECT;
    }
    let left = select(32u + firstTrailingBit(columns.y), firstTrailingBit(columns.x), columns.x != 0u);
    let right = select(firstLeadingBit(columns.x), 32u + firstLeadingBit(columns.y), columns.y != 0u) + 1u;
    let corner = place_of(tile) * vec2i(TILE_WIDTH, TILE_ROWS) - vec2i(HALO, 0);
    return corner.xyxy + vec4i(vec4u(left, firstTrailingBit(rows), right, firstLeadingBit(rows) + 1u));
}

fn touched_by(slot: i32) -> vec4i {
    let sides = &soups[slot].touched;
    return vec4i(atomicLoad(&(*sides)[0]), atomicLoad(&(*sides)[1]), atomicLoad(&(*sides)[2]), atomicLoad(&(*sides)[3]));
}

fn set_touched(slot: i32, rect: vec4i) {
    for (var side = 0; side < 4; side++) { // #unroll
        atomicStore(&soups[slot].touched[side], rect[side]);
    }
}

// Puts a tile on the list for an even round or an odd one, once.
fn wake(tile: i32, turn: u32) {
    if atomicExchange(&tiles[tile].is_listed, 1u) == 1u {
        return;
    }
    let position = atomicAdd(&work.awake[turn], 1u);
    if position < u32(MOST_AWAKE) {
        work.lists[turn * u32(MOST_AWAKE) + position] = u32(tile);
    } else {
        atomicStore(&tiles[tile].is_listed, 0u);
        atomicStore(&soups[tile / ARENA_TILES].is_spoilt, 1u);
    }
}

// Wakes the tiles under a rectangle for the first round after an inspection.
fn wake_all(slot: i32, rect: vec4i) {
    let places = places_under(rect);
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            wake(tile_at(slot, vec2i(x, y)), 0u);
        }
    }
}

fn empty_tile(tile: i32) {
    for (var pair = 0; pair < TILE_PAIRS; pair++) { // #unroll
        cells[tile * TILE_PAIRS + pair] = vec4u(0u);
    }
    tiles[tile].columns = vec2u(0u);
    tiles[tile].rows = 0u;
    tiles[tile].population = 0u;
    tiles[tile].hash = 0u;
}

fn empty_envelopes(slot: i32) {
    let places = places_under(grown(touched_by(slot), HALO));
    for (var y = places.y; y < places.w; y++) {
        for (var x = places.x; x < places.z; x++) {
            let first = tile_at(slot, vec2i(x, y)) * TILE_PAIRS;
            for (var pair = 0; pair < TILE_PAIRS; pair++) { // #unroll
                envelopes[first + pair] = vec4u(0u);
            }
        }
    }
}

// Where the 32 cells from one on are kept: the pair of rows in its tile, and the same pair in the next tile.
fn pairs_at(slot: i32, cell: vec2i) -> vec2i {
    let place = cell / vec2i(TILE_WIDTH, TILE_ROWS);
    return vec2i(tile_at(slot, place), tile_at(slot, place + vec2i(1, 0))) * TILE_PAIRS + cell.y % TILE_ROWS / 2;
}

// Those 32 cells, given the two pairs.
fn word_at(cell: vec2i, own_pair: vec4u, next_pair: vec4u) -> u32 {
    let is_lower = cell.y % 2 == 1;
    let own = select(own_pair.xy, own_pair.zw, is_lower);
    let next = select(next_pair.xy, next_pair.zw, is_lower);
    let joined = vec3u(own.x, own.y | (next.x << u32(TILE_WIDTH - 32)), (next.x >> u32(64 - TILE_WIDTH)) | (next.y << u32(TILE_WIDTH - 32)));
    let first = u32(cell.x % TILE_WIDTH + HALO);
    let words = select(joined.xy, joined.yz, first >= 32u);
    // A shift by 32 would act as one by 0.
    return (words.x >> (first % 32u)) | ((words.y << 1u) << (31u - first % 32u));
}

fn cells_from_here(slot: i32, cell: vec2i) -> u32 {
    let pairs = pairs_at(slot, cell);
    return word_at(cell, cells[pairs.x], cells[pairs.y]);
}
