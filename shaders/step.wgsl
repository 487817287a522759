// Advances cells by DEPTH generations in one trip to memory.
//
// A thread walks down some rows, TEXELS texels wide, two rows at a time. Each generation is a
// stage that lags one row behind the one before it, and keeps what it needs in registers.
//
// There are two ways to get the cells to a thread's left and right, and a file for each. That file defines HELD,
// `load_row`, `sum_row` and `board_columns`. There are also two ways to share out the rows: a whole texture in strips,
// or only the patches that are awake. That file defines `finish_texel`.

// #import ring.wgsl or step_lanes.wgsl
// #import strips.wgsl or step_patches.wgsl
// #import tile.wgsl
// #import generated/circuit.wgsl

// These mirror Kernel in src/engine/gpu/kernel.rs.
const DEPTH = 4; // #set
const TEXELS = 1; // #set
const WORKGROUP = 64; // #set
const PAIRS = 1; // #set

const DEAD_EDGES = false; // #set

// A thread's part of a row.
alias Row = array<Texel, HELD>;
alias Mask = array<vec4u, HELD>;
alias Sums = array<Sum, HELD>;

struct Rows {
    upper: Row,
    lower: Row,
}

// What a generation remembers of the last two rows that it was given.
struct Stage {
    upper: Sums,
    lower: Sums,
    lower_cells: Row,
}

// Sums the thread's own texels, given the words just beyond them.
fn sum_texels(row: Row, west_word: u32, east_word: u32) -> Sums {
    // Element t of `west` and t + 1 of `east` are the words beside texel t.
    var west: array<u32, TEXELS + 1>;
    var east: array<u32, TEXELS + 1>;
    west[0] = west_word;
    east[TEXELS] = east_word;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        west[t + 1] = row[t].planes[LIVE].w;
        east[t] = row[t].planes[LIVE].x;
    }
    var sums: Sums;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        sums[t] = sum_texel(row[t].planes[LIVE], west[t], east[t + 1]);
    }
    return sums;
}

fn stage_of(rows: Rows) -> Stage {
    return Stage(sum_row(rows.upper), sum_row(rows.lower), rows.lower);
}

// Gives rows y - 1 and y of the next generation. `above` is of rows y - 2 and y - 1, and `below` of `rows`,
// which are y and y + 1.
// Some B0 rules have another circuit for every second generation.
fn advance(above: Stage, below: Stage, rows: Rows, is_second: bool) -> Rows {
    var next: Rows;
    for (var t = 0; t < HELD; t++) { // #unroll
        let cells = Pair(above.lower_cells[t], rows.upper[t]);
        let pair = next_pair(above.upper[t], above.lower[t], below.upper[t], below.lower[t], cells, is_second);
        next.upper[t] = pair.upper;
        next.lower[t] = pair.lower;
    }
    return next;
}

// What lies beyond the texture does not matter: it cannot cross the halo in time.
fn load_texel(x: i32, y: i32) -> Texel {
    return load_planes(source, clamp(vec2i(x, y), vec2i(0), tile.size - 1));
}

fn load_planes(texture: texture_2d<u32>, place: vec2i) -> Texel {
    var texel: Texel;
    // The texture's first plane holds the dying cells as well as the live ones.
    texel.planes[LIVE] = textureLoad(texture, place, 0);
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        texel.planes[plane] = textureLoad(texture, place + vec2i(0, plane * tile.pitch), 0);
        texel.planes[LIVE] &= ~texel.planes[plane];
    }
    return texel;
}

fn occupied_cells(texel: Texel) -> vec4u {
    var occupied = texel.planes[LIVE];
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        occupied |= texel.planes[plane];
    }
    return occupied;
}

fn store_texel(x: i32, y: i32, texel: Texel) {
    textureStore(destination, vec2i(x, y), occupied_cells(texel));
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        textureStore(destination, vec2i(x, y + plane * tile.pitch), texel.planes[plane]);
    }
}

// A mask of the cells in a column of texels that lie between the board's sides.
fn board_texel(x: i32) -> vec4u {
    return columns_within(tile.board, cell_of(vec2i(x, 0)).x);
}

// A mask that is full if a row lies between the board's top and bottom, and otherwise empty.
fn board_row(y: i32) -> vec4u {
    // A row above the board wraps round to a large number, so one comparison tests both ends.
    let inside = u32(y + tile.origin.y - tile.board.y) < u32(tile.board.w - tile.board.y);
    return vec4u(all_bits_if(inside));
}

// Kills the cells of rows y and y + 1 that lie beyond a dead edge.
fn clip(rows: Rows, y: i32, columns: Mask) -> Rows {
    var clipped = rows;
    if DEAD_EDGES {
        for (var t = 0; t < HELD; t++) { // #unroll
            clipped.upper[t].planes[LIVE] &= columns[t] & board_row(y);
        }
        for (var t = 0; t < HELD; t++) { // #unroll
            clipped.lower[t].planes[LIVE] &= columns[t] & board_row(y + 1);
        }
    }
    return clipped;
}

// Steps an even number of rows from texel (x, top) down, for which it reads DEPTH more rows above and below.
fn walk(x: i32, top: i32, height: i32, stores: bool) {
    let columns = board_columns(x);
    var stages: array<Stage, DEPTH>;
    var ahead = Rows(load_row(x, top - DEPTH), load_row(x, top - DEPTH + 1));
    // The count is the same for every lane, so the subgroup stays together.
    var offset = -DEPTH;
    let end = height + DEPTH;
    loop {
        // With two pairs in a turn, a stage can alternate between two sets of registers, and need not copy them.
        for (var pair = 0; pair < PAIRS; pair++) { // #unroll
            let y = top + offset;
            var rows = clip(ahead, y, columns);
            // Loading early hides the wait for memory behind the stages.
            ahead = Rows(load_row(x, y + 2), load_row(x, y + 3));
            for (var generation = 0; generation < DEPTH; generation++) { // #unroll
                let above = stages[generation];
                let below = stage_of(rows);
                stages[generation] = below;
                rows = clip(advance(above, below, rows, generation % 2 == 1), y - generation - 1, columns);
            }
            if stores && offset >= DEPTH && (pair == 0 || offset < end) {
                for (var t = 0; t < TEXELS; t++) { // #unroll
                    finish_texel(x + t, y - DEPTH, rows.upper[t]);
                }
                for (var t = 0; t < TEXELS; t++) { // #unroll
                    finish_texel(x + t, y - DEPTH + 1, rows.lower[t]);
                }
            }
            offset += 2;
        }
        continuing {
            break if offset >= end;
        }
    }
}
