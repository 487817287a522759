// The table of small shapes that the host has classified, and what the device tells the host.

// #import soups/arena.wgsl

// The longest side of a shape. Two of its rows go in each word of its key, from the corner of its cells.
const SHAPE_SIDE = 12; // #set
const KEY_WORDS = 6;
const TABLE_SIZE = 1024; // #set
const MOST_REPORTS = 4096; // #set

// Mirrors Shape in src/engine/gpu/soups/shapes.rs.
struct Shape {
    hull: vec4i,
    displacement: vec2i,
    period: i32,
    // Whether the host wants only a count of it, and not its soups.
    is_only_counted: u32,
    // Its first word is 0 in an unused entry.
    key: array<u32, KEY_WORDS>,
    padding: vec2u,
}

// The kinds of report, which mirror those in src/engine/gpu/soups/reports.rs.
const SHAPE_REPORT = 0u;
const CELL_REPORT = 1u;
const SETTLED_REPORT = 2u;
const GIVEN_UP_REPORT = 3u;

struct Results {
    counts: array<atomic<u32>, TABLE_SIZE>,
    // A soup's number, and then a kind in two bits with a value above them.
    reports: array<vec2u>,
}

@group(0) @binding(7) var<storage, read> table: array<Shape>;
@group(0) @binding(8) var<storage, read_write> results: Results;

// The shape's place in the table, or -1. The table is never over half full.
fn look_up(wanted: array<u32, KEY_WORDS>) -> i32 {
    var hash = 0u;
    for (var word = 0; word < KEY_WORDS; word++) { // #unroll
        hash = (hash ^ (hash >> 15u) ^ wanted[word]) * 0x9e3779b1u;
    }
    var shape = i32(hash >> 16u) % TABLE_SIZE;
    while table[shape].key[0] != 0u {
        var difference = 0u;
        for (var word = 0; word < KEY_WORDS; word++) { // #unroll
            difference |= table[shape].key[word] ^ wanted[word];
        }
        if difference == 0u {
            return shape;
        }
        shape = (shape + 1) % TABLE_SIZE;
    }
    return -1;
}

// The host sees from the count if some have found no room.
fn report(slot: i32, kind: u32, value: i32) {
    let position = atomicAdd(&work.control.reports, 1u);
    if position < u32(MOST_REPORTS) {
        results.reports[position] = vec2u(soups[slot].number, kind | (u32(value) << 2u));
    }
}

fn count_shape(slot: i32, shape: i32) {
    if table[shape].is_only_counted == 1u {
        atomicAdd(&results.counts[shape], 1u);
    } else {
        report(slot, SHAPE_REPORT, shape);
    }
}
