// Advances many small boards by up to GENERATIONS, each wholly in the registers of one workgroup.
//
// A thread holds a strip of ROWS whole rows. In each generation it shows its first and last row to the
// strips above and below, so there is no halo, and no trip to memory. Small boards share a workgroup.

// #import texel.wgsl
// #import soup.wgsl
// #import receipt.wgsl
// #import generated/circuit.wgsl

// These mirror Shape in src/engine/gpu/batch.rs.
const TEXELS = 2; // #set
const ROWS = 4; // #set
const STRIPS = 64; // #set
const BOARDS = 1; // #set

// The rectangle of every board, in cells.
const LEFT = -128; // #set
const TOP = -128; // #set
const WIDTH = 256; // #set
const HEIGHT = 256; // #set

const DEAD_EDGES = false; // #set
// Whether to hash each generation.
const TRACES = false; // #set
const GENERATIONS = 256; // #set
const FILL_WORKGROUP = 64; // #set

// Mirrors JobRecord in src/engine/gpu/batch.rs.
struct Job {
    soup: Soup,
    generations_left: u32,
    padding: array<u32, 3>,
}

@group(0) @binding(0) var<storage, read_write> jobs: array<Job>;
// In plain order, by board, plane and row. The first plane holds the live cells, not all the occupied ones.
@group(0) @binding(1) var<storage, read_write> boards: array<vec4u>;
// If TRACES, each board's hash before each of the generations.
@group(0) @binding(2) var<storage, read_write> traces: array<u32>;

const THREADS = BOARDS * STRIPS;
const PLANE_TEXELS = STRIPS * ROWS * TEXELS;
// Where the last cell lies in the last texel, and the last row in the last strip.
const LAST_CELL = (WIDTH - 1) % TEXEL_CELLS;
const LAST_ROW = (HEIGHT - 1) % ROWS;

// These hold anything at first.
var<workgroup> first_rows: array<array<vec4u, THREADS>, TEXELS>;
var<workgroup> last_rows: array<array<vec4u, THREADS>, TEXELS>;
var<workgroup> hashes: array<atomic<u32>, BOARDS>;

// Cells beyond the board hold anything.
alias Row = array<Texel, TEXELS>;
alias Live = array<vec4u, TEXELS>;
alias Sums = array<Sum, TEXELS>;

fn live_of(row: Row) -> Live {
    var live: Live;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        live[t] = row[t].planes[LIVE];
    }
    return live;
}

// WGSL's `select`, for whole rows.
fn select_row(when_false: Live, when_true: Live, condition: bool) -> Live {
    var live: Live;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        live[t] = select(when_false[t], when_true[t], condition);
    }
    return live;
}

fn sum_row(row: Live) -> Sums {
    // The lowest bit is the cell that follows the row's last one.
    let first = row[0].x & all_bits_if(!DEAD_EDGES);
    var cells = row;
    // Where the row ends inside a texel, that cell goes just after the end.
    if LAST_CELL != TEXEL_CELLS - 1 {
        const WORD = (LAST_CELL + 1) % 4;
        const BIT = u32((LAST_CELL + 1) / 4 % 32);
        cells[TEXELS - 1][WORD] = (cells[TEXELS - 1][WORD] & ~(1u << BIT)) | (first << BIT);
    }
    // Element t of `west` and t + 1 of `east` are the words beside texel t.
    var west: array<u32, TEXELS + 1>;
    var east: array<u32, TEXELS + 1>;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        west[t + 1] = cells[t].w;
        east[t] = cells[t].x;
    }
    west[0] = (row[TEXELS - 1][LAST_CELL % 4] << u32(31 - LAST_CELL / 4)) & all_bits_if(!DEAD_EDGES);
    east[TEXELS] = first;
    var sums: Sums;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        sums[t] = sum_texel(cells[t], west[t], east[t + 1]);
    }
    return sums;
}

// Empty words leave a hash of 0 as it is, so that an empty board's is 0.
fn hash_word(hash: u32, word: u32) -> u32 {
    const GOLDEN_RATIO = 0x9e3779b1u;
    let product = (hash ^ word) * GOLDEN_RATIO;
    return product ^ (product >> 15u);
}

fn hash_texel(hash: u32, cells: vec4u) -> u32 {
    return hash_word(hash_word(hash_word(hash_word(hash, cells.x), cells.y), cells.z), cells.w);
}

// Cells beyond the board count as dead.
fn hash_row(start: u32, row: Row, is_on_board: bool) -> u32 {
    var hash = start;
    var on_board: Live;
    for (var t = 0; t < TEXELS; t++) { // #unroll
        on_board[t] = cells_between(0, WIDTH - TEXEL_CELLS * t) & vec4u(all_bits_if(is_on_board));
    }
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        for (var t = 0; t < TEXELS; t++) { // #unroll
            hash = hash_texel(hash, row[t].planes[plane] & on_board[t]);
        }
    }
    return hash;
}

fn load_row(index: i32) -> Row {
    var row: Row;
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        for (var t = 0; t < TEXELS; t++) { // #unroll
            row[t].planes[plane] = from_plain(boards[index + plane * PLANE_TEXELS + t]);
        }
    }
    return row;
}

fn store_row(index: i32, row: Row) {
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        for (var t = 0; t < TEXELS; t++) { // #unroll
            boards[index + plane * PLANE_TEXELS + t] = to_plain(row[t].planes[plane]);
        }
    }
}

@compute @workgroup_size(THREADS)
fn advance_boards(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    sign_receipt(id);
    let thread = i32(local);
    // Which of the workgroup's boards this thread works on.
    let slot = thread / STRIPS;
    let strip = thread % STRIPS;
    let board = i32(workgroup.x) * BOARDS + slot;
    let is_first = strip == 0;
    let is_last = strip == STRIPS - 1;
    let start = board * PLANES * PLANE_TEXELS + strip * ROWS * TEXELS;
    let generations_left = jobs[board].generations_left;
    var rows: array<Row, ROWS>;
    for (var y = 0; y < ROWS; y++) { // #unroll
        rows[y] = load_row(start + y * TEXELS);
    }
    if TRACES {
        if is_first {
            atomicStore(&hashes[slot], 0u);
        }
        workgroupBarrier();
    }
    // A board that has stopped must still meet the barriers.
    for (var generation = 0u; generation < GENERATIONS; generation++) {
        for (var t = 0; t < TEXELS; t++) { // #unroll
            first_rows[t][thread] = rows[0][t].planes[LIVE];
        }
        for (var t = 0; t < TEXELS; t++) { // #unroll
            last_rows[t][thread] = select(rows[ROWS - 1][t].planes[LIVE], rows[LAST_ROW][t].planes[LIVE], is_last);
        }
        if TRACES {
            var hash = 0u;
            for (var y = 0; y < ROWS; y++) { // #unroll
                hash = hash_row(hash, rows[y], !is_last || y <= LAST_ROW);
            }
            // Each strip has an odd factor of its own, so that the sum depends on where the cells are.
            atomicAdd(&hashes[slot], hash_word(0u, hash * (2u * u32(strip) + 1u)));
        }
        workgroupBarrier();
        var above: Live;
        var below: Live;
        for (var t = 0; t < TEXELS; t++) { // #unroll
            let thread_above = thread - 1 + select(0, STRIPS, is_first);
            above[t] = last_rows[t][thread_above] & vec4u(all_bits_if(!DEAD_EDGES || !is_first));
        }
        for (var t = 0; t < TEXELS; t++) { // #unroll
            let thread_below = thread + 1 - select(0, STRIPS, is_last);
            below[t] = first_rows[t][thread_below] & vec4u(all_bits_if(!DEAD_EDGES || !is_last));
        }
        if TRACES && is_first {
            traces[u32(board) * GENERATIONS + generation] = atomicExchange(&hashes[slot], 0u);
        }
        workgroupBarrier();
        if generation < generations_left {
            // Element y + 1 is of row y.
            var sums: array<Sums, ROWS + 2>;
            sums[0] = sum_row(above);
            for (var y = 0; y < ROWS; y++) { // #unroll
                // Where the board ends inside a strip, the row from below goes just after the end.
                sums[y + 1] = sum_row(select_row(live_of(rows[y]), below, is_last && y == LAST_ROW + 1));
            }
            sums[ROWS + 1] = sum_row(below);
            let is_odd = generation % 2u == 1u;
            for (var t = 0; t < TEXELS; t++) { // #unroll
                for (var y = 0; y < ROWS; y += 2) { // #unroll
                    let cells = Pair(rows[y][t], rows[y + 1][t]);
                    let pair = next_pair(sums[y][t], sums[y + 1][t], sums[y + 2][t], sums[y + 3][t], cells, is_odd);
                    rows[y][t] = pair.upper;
                    rows[y + 1][t] = pair.lower;
                }
            }
        }
    }
    for (var y = 0; y < ROWS; y++) { // #unroll
        store_row(start + y * TEXELS, rows[y]);
    }
    storageBarrier();
    if is_first {
        jobs[board].generations_left = generations_left - min(generations_left, GENERATIONS);
    }
}

// A thread for each texel of each board. A board can begin anywhere in a word of the soup, so a texel's cells
// come from three of those words.
@compute @workgroup_size(FILL_WORKGROUP)
fn fill_boards(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let texel = i32(id.x);
    if texel < PLANE_TEXELS {
        let soup = jobs[id.y].soup;
        let x = LEFT + texel % TEXELS * TEXEL_CELLS;
        let y = TOP + texel / TEXELS;
        let first = soup_word(soup, x, y);
        let second = soup_word(soup, x + 64, y);
        let third = soup_word(soup, x + 128, y);
        let skips_a_half = (x & 32) != 0;
        let low = select(vec4u(first, second), vec4u(first.y, second, third.x), skips_a_half);
        let high = vec4u(low.yzw, select(third.x, third.y, skips_a_half));
        let shift = vec4u(u32(x & 31));
        // A shift by 32 would act as one by 0.
        boards[i32(id.y) * PLANES * PLANE_TEXELS + texel] = (low >> shift) | ((high << vec4u(1u)) << (31u - shift));
    }
}
