// Counts the ash of each soup that has settled, with a workgroup for each.
//
// Every live cell works out its own cluster, as the engines' soups/clusters.rs defines that, and so needs no word with
// any other. If the cluster is a shape of the table, its first cell counts it. If not, each cell goes to the host.

// #import soups/shapes.wgsl

// A cluster that is small enough for a shape lies within this distance of each of its cells, with all that it sees.
const RADIUS = SHAPE_SIDE + 1;
const FRAME_ROWS = SHAPE_SIDE + SHAPE_SIDE + 3;

fn envelope_from_here(slot: i32, cell: vec2i) -> u32 {
    let pairs = pairs_at(slot, cell);
    return word_at(cell, envelopes[pairs.x], envelopes[pairs.y]);
}

fn widened(row: u32) -> u32 {
    return row | (row << 1u) | (row >> 1u);
}

fn count_cell(slot: i32, cell: vec2i) {
    let corner = cell - RADIUS;
    var envelope: array<u32, FRAME_ROWS>;
    for (var y = 0; y < FRAME_ROWS; y++) { // #unroll
        envelope[y] = envelope_from_here(slot, corner + vec2i(0, y));
    }
    // It has two empty rows at each end.
    var cluster: array<u32, FRAME_ROWS + 4>;
    cluster[RADIUS + 2] = 1u << u32(RADIUS);
    var columns = 0u;
    var rows = 0u;
    var is_small = true;
    var has_grown = true;
    while has_grown && is_small {
        has_grown = false;
        for (var y = 0; y < FRAME_ROWS; y++) { // #unroll
            let near = cluster[y] | cluster[y + 1] | cluster[y + 2] | cluster[y + 3] | cluster[y + 4];
            let row = envelope[y] & widened(widened(near));
            has_grown = has_grown || row != cluster[y + 2];
            cluster[y + 2] = row;
            columns |= row;
            rows |= u32(row != 0u) << u32(y);
        }
        let spans = firstLeadingBit(vec2u(columns, rows)) - firstTrailingBit(vec2u(columns, rows));
        is_small = all(spans < vec2u(u32(SHAPE_SIDE)));
    }

    var shape = -1;
    var first = cell;
    if is_small {
        // The key is of the live cells alone, and begins at their corner.
        var live: array<u32, FRAME_ROWS + SHAPE_SIDE>;
        var live_columns = 0u;
        var top = FRAME_ROWS;
        for (var y = i32(firstLeadingBit(rows)); y >= i32(firstTrailingBit(rows)); y--) {
            live[y] = cells_from_here(slot, corner + vec2i(0, y)) & cluster[y + 2];
            live_columns |= live[y];
            top = select(top, y, live[y] != 0u);
        }
        let left = firstTrailingBit(live_columns);
        var key: array<u32, KEY_WORDS>;
        for (var word = 0; word < KEY_WORDS; word++) { // #unroll
            key[word] = (live[top + 2 * word] >> left) | ((live[top + 2 * word + 1] >> left) << 16u);
        }
        shape = look_up(key);
        first = corner + vec2i(i32(firstTrailingBit(live[top])), top);
    }
    if shape < 0 {
        report(slot, CELL_REPORT, cell.x | (cell.y << 12u));
    } else if all(first == cell) {
        count_shape(slot, shape);
    }
}

@compute @workgroup_size(WORKGROUP)
fn count_ash(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) workgroup_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    sign_receipt(id);
    let slot = i32(workgroup_id.x);
    if soups[slot].stage != SETTLED {
        return;
    }
    // A thread takes whole rows, and gathers a cell before it turns to counting, so that threads count in step.
    let touched = touched_by(slot);
    var start = vec2i(touched.x - 32, touched.y + i32(thread));
    var uncounted = 0u;
    while start.y < touched.w {
        while uncounted == 0u && start.y < touched.w {
            start.x += 32;
            if start.x >= touched.z {
                start = vec2i(touched.x, start.y + WORKGROUP);
            }
            if start.y < touched.w {
                uncounted = cells_from_here(slot, start);
            }
        }
        if uncounted != 0u {
            count_cell(slot, start + vec2i(i32(firstTrailingBit(uncounted)), 0));
            uncounted &= uncounted - 1u;
        }
    }
}
