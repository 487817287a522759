// Steps a weighted count, with each bit of the counts of 128 cells in a vector of its own.
//
// A thread takes a texel down a strip of rows. A count differs from those above it by only the cells at the rim of the
// neighbourhood, and the host lists those as taps. The thread starts so far above its strip that nothing counts yet,
// and takes the rows that are out of the strip's range for empty.

// #import tile.wgsl
// #import planes.wgsl

const STATES = 2u; // #set

// In a count. Sums wrap.
const BITS = 7; // #set

// How a row's counts follow from the taps and the counts above. Mirrors Recurrence in src/engine/gpu/count/taps.rs.
const RECURRENCE = 0; // #set
const FROM_TWO_ROWS_UP = 1;
const BY_SLOPE = 2;

// So many bits add up to three.
const TAPS_IN_A_GROUP = 7;

// The next three mirror their namesakes in src/engine/gpu/count.
struct Walk {
    range: i32,
    strip_rows: i32,
    // The rows that this dispatch takes, counted from where a thread starts.
    first_turn: i32,
    end_turn: i32,
    groups: u32,
    // Where the limits of birth end, and those of survival.
    birth_end: u32,
    survival_end: u32,
    // It is added to every count, so that none is negative.
    bias: u32,
}

struct Tap {
    x: i32,
    y: i32,
    // Of `counted`.
    plane: i32,
    // The cells that it counts for, in a row whose even columns are the right way up.
    cells: u32,
}

struct Group {
    taps: array<Tap, TAPS_IN_A_GROUP>,
    // All bits are set if the group is taken away.
    subtracts: u32,
    // 1 if all the groups before it are worth twice as much.
    doubles: u32,
}

@group(0) @binding(4) var<uniform> walk: Walk;
// What counted.wgsl has written.
@group(0) @binding(5) var<storage, read> counted: array<u32>;
@group(0) @binding(6) var<storage, read> groups: array<Group>;
// The counts at which a cell's fate changes, four at a time. The least devices have no storage buffer to spare.
@group(0) @binding(7) var<uniform> limits: array<vec4u, 512>;
// Each thread's counts, from one dispatch to the next.
@group(0) @binding(8) var<storage, read_write> carried: array<vec4u>;

struct Counts {
    bits: array<vec4u, BITS>,
}

fn majority(a: vec4u, b: vec4u, c: vec4u) -> vec4u {
    return (a & b) | (c & (a | b));
}

// Takes `b` away instead, if all bits of `subtracts` are set.
fn add(a: Counts, b: Counts, subtracts: u32) -> Counts {
    var sum: Counts;
    var carry = vec4u(subtracts);
    for (var bit = 0; bit < BITS; bit++) { // #unroll
        let other = b.bits[bit] ^ vec4u(subtracts);
        sum.bits[bit] = a.bits[bit] ^ other ^ carry;
        carry = majority(a.bits[bit], other, carry);
    }
    return sum;
}

// 128 cells in plain order, from so many columns after the start of a texel.
fn cells_at(plane: i32, texel: vec2i, columns: i32) -> vec4u {
    let first = 4 * ((plane * tile.size.y + texel.y) * tile.size.x + texel.x) + (columns >> 5u);
    let words = vec4u(counted[first], counted[first + 1], counted[first + 2], counted[first + 3]);
    let next = vec4u(words.yzw, counted[first + 4]);
    let shift = u32(columns & 31);
    return (words >> vec4u(shift)) | ((next << vec4u(1u)) << vec4u(31u - shift));
}

// Rows above `highest` count as empty.
fn sum_of_group(group: u32, texel: vec2i, highest: i32, is_odd: bool) -> Counts {
    var taps: array<vec4u, TAPS_IN_A_GROUP>;
    for (var index = 0; index < TAPS_IN_A_GROUP; index++) { // #unroll
        let tap = groups[group].taps[index];
        let y = texel.y + tap.y;
        let cells = select(tap.cells, shift_in_from_west(tap.cells, tap.cells), is_odd) & all_bits_if(y >= highest);
        taps[index] = cells_at(tap.plane, vec2i(texel.x, max(y, highest)), tap.x) & vec4u(cells);
    }
    let first_ones = taps[0] ^ taps[1] ^ taps[2];
    let second_ones = taps[3] ^ taps[4] ^ taps[5];
    let first_twos = majority(taps[0], taps[1], taps[2]);
    let second_twos = majority(taps[3], taps[4], taps[5]);
    let third_twos = majority(first_ones, second_ones, taps[6]);
    var sum: Counts;
    sum.bits[0] = first_ones ^ second_ones ^ taps[6];
    sum.bits[1] = first_twos ^ second_twos ^ third_twos;
    sum.bits[2] = majority(first_twos, second_twos, third_twos);
    return sum;
}

fn sum_of_taps(texel: vec2i, highest: i32) -> Counts {
    let is_odd = ((tile.board.x + cell_of(texel).y - tile.board.y) & 1) == 1;
    var sum: Counts;
    for (var group = 0u; group < walk.groups; group++) {
        if groups[group].doubles == 1u {
            sum = add(sum, sum, 0u);
        }
        sum = add(sum, sum_of_group(group, texel, highest, is_odd), groups[group].subtracts);
    }
    return sum;
}

// The cells whose counts have reached an odd number of some limits.
fn within(counts: Counts, start: u32, end: u32) -> vec4u {
    var cells = vec4u(0u);
    for (var index = start; index < end; index++) {
        let limit = limits[index / 4u][index % 4u];
        var has_reached = vec4u(ALL_BITS);
        for (var bit = 0; bit < BITS; bit++) { // #unroll
            let is_clear = all_bits_if(((limit >> u32(bit)) & 1u) == 0u);
            has_reached = majority(counts.bits[bit], has_reached, vec4u(is_clear));
        }
        cells ^= has_reached;
    }
    return cells;
}

// Writes each plane of a texel. Dying cells move on by one state, and cannot be born.
fn write_texel(texel: vec2i, counts: Counts) {
    let live = cells_at(LIVE, texel, 0);
    let born = within(counts, 0u, walk.birth_end);
    let survives = within(counts, walk.birth_end, walk.survival_end);
    let owned = columns_within(tile.owned, cell_of(texel).x);
    let lives = from_plain((live & survives) | (~live & born)) & owned;

    let before = planes_at(texel);
    var is_dying = vec4u(0u);
    var is_last = vec4u(ALL_BITS);
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        is_dying |= before.planes[plane];
        is_last &= before.planes[plane] | vec4u(all_bits_if((((STATES - 2u) >> u32(plane - 1)) & 1u) == 0u));
    }
    var occupied = lives & ~is_dying;
    var carry = before.planes[0] & ~occupied;
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        let bits = (before.planes[plane] ^ carry) & ~is_last & owned;
        carry &= before.planes[plane];
        occupied |= bits;
        textureStore(destination, texel + vec2i(0, plane * tile.pitch), bits);
    }
    store(texel, occupied);
}

fn planes_at(texel: vec2i) -> Texel {
    var cells: Texel;
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        cells.planes[plane] = textureLoad(source, texel + vec2i(0, plane * tile.pitch), 0);
    }
    return cells;
}

@compute @workgroup_size(8, 8)
fn step_counts(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy * vec2u(1u, u32(walk.strip_rows)));
    if beyond_region(cell) {
        return;
    }
    let first = texel_of(cell);
    let turns = 2 * walk.range + min(walk.strip_rows, tile.region.w - cell.y);
    let slot = 2 * BITS * (i32(id.y) * tile.size.x + i32(id.x));

    // `other` is the counts of the row above, or their slope.
    var counts: Counts;
    var other: Counts;
    for (var bit = 0; bit < BITS; bit++) { // #unroll
        if walk.first_turn == 0 {
            counts.bits[bit] = vec4u(all_bits_if(((walk.bias >> u32(bit)) & 1u) == 1u));
            other.bits[bit] = counts.bits[bit] & vec4u(all_bits_if(RECURRENCE == FROM_TWO_ROWS_UP));
        } else {
            counts.bits[bit] = carried[slot + bit];
            other.bits[bit] = carried[slot + BITS + bit];
        }
    }
    for (var turn = walk.first_turn; turn < min(walk.end_turn, turns); turn++) {
        let texel = first + vec2i(0, turn - 2 * walk.range);
        var change = sum_of_taps(texel, first.y - walk.range);
        if RECURRENCE == FROM_TWO_ROWS_UP {
            let two_rows_up = other;
            other = counts;
            counts = two_rows_up;
        } else if RECURRENCE == BY_SLOPE {
            other = add(other, change, 0u);
            change = other;
        }
        counts = add(counts, change, 0u);
        if texel.y >= first.y {
            write_texel(texel, counts);
        }
    }
    if walk.end_turn < turns {
        for (var bit = 0; bit < BITS; bit++) { // #unroll
            carried[slot + bit] = counts.bits[bit];
            carried[slot + BITS + bit] = other.bits[bit];
        }
    }
}
