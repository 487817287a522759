// What the passes over sleeping patches share. src/engine/gpu/sleep/patches.rs explains the method.
//
// A patch is one texel wide. Its place is its column and row among all the board's patches.

// #import tile.wgsl

// Mirrors PatchUniform in src/engine/gpu/sleep/patches.rs.
struct Patches {
    // The patches across and down the whole board.
    board: vec2i,
    // The place of this tile's first patch, and the patches across and down the tile.
    first: vec2i,
    size: vec2i,
    // The workgroups of a pass over the border of this tile, or of one above or below it.
    halo_workgroups: vec2u,
    // The numbers of this tile, and of those above and below it.
    tile: u32,
    above: u32,
    below: u32,
    // Rounds alternate between two counts and two sets of orders, so that each can clear those of the next.
    turn: u32,
    // The generations in a round, and so the cells by which a change can spread.
    round: i32,
    // An even number of rows that no patch exceeds.
    height: i32,
    // Whether a step writes the patches, and whether it wakes those that see a change: 0 or 1.
    stores: u32,
    wakes: u32,
}

// Mirrors Tally in src/engine/gpu/sleep/patches.rs.
struct Tally {
    // The length of the tile's list, in each turn.
    awake: array<atomic<u32>, 2>,
    population: atomic<u32>,
}

@group(0) @binding(4) var<uniform> patches: Patches;
// A bit for each patch of the board that the next round must step. Each row begins a new word.
@group(0) @binding(6) var<storage, read_write> marks: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> tallies: array<Tally>;
// The tile's patches that this round steps, numbered in reading order.
@group(0) @binding(8) var<storage, read_write> list: array<u32>;

// The index of a word in a row of marks.
fn mark_index(word: i32, row: i32) -> i32 {
    return row * ((patches.board.x + 31) / 32) + word;
}

// The column of the patch that holds the cells of column x.
fn patch_column(x: i32) -> i32 {
    return (x >> TEXEL_SHIFT) - (tile.board.x >> TEXEL_SHIFT);
}

// The first column of cells in a column of patches, and the one after its last.
fn cell_columns(column: i32) -> vec2i {
    let left = ((tile.board.x >> TEXEL_SHIFT) + column) * TEXEL_CELLS;
    return clamp(vec2i(left, left + TEXEL_CELLS), tile.board.xx, tile.board.zz);
}

// The cells of the patch that lies `offset` patches into this tile.
fn patch_cells(offset: vec2i) -> vec4i {
    let columns = cell_columns(patches.first.x + offset.x);
    let rows = tile.owned.y + (tile.owned.w - tile.owned.y) * vec2i(offset.y, offset.y + 1) / patches.size.y;
    return vec4i(columns.x, rows.x, columns.y, rows.y);
}

fn mark(column: i32, row: i32) {
    atomicOr(&marks[mark_index(column / 32, row)], 1u << u32(column % 32));
}

// Marks the patches to the west or east of a place, as far as a change spreads. It takes more than one only at the
// board's sides, where a patch can be as narrow as one cell.
fn mark_beside(place: vec2i, step: i32) {
    var column = place.x;
    var passed = 0;
    while passed < patches.round {
        column = (column + step + patches.board.x) % patches.board.x;
        mark(column, place.y);
        let columns = cell_columns(column);
        passed += columns.y - columns.x;
    }
}

// The bits that stand for the three patches in one row of the nine.
const WEST = 1u;
const MIDDLE = 2u;
const EAST = 4u;

// Marks some of the nine patches round a place. `rows` has the bits for the row above, its own and the one below.
// Beyond a dead edge it marks those on the far side, which does no harm.
fn wake_around(place: vec2i, rows: vec3u) {
    for (var index = 0; index < 3; index++) {
        let middle = vec2i(place.x, (place.y + index - 1 + patches.board.y) % patches.board.y);
        if (rows[index] & MIDDLE) != 0u {
            mark(middle.x, middle.y);
        }
        if (rows[index] & WEST) != 0u {
            mark_beside(middle, -1);
        }
        if (rows[index] & EAST) != 0u {
            mark_beside(middle, 1);
        }
    }
}
