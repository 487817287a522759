// Refreshes a tile's halo from the tiles around it, wrapping at the board's edges.
//
// A texture cannot be read and written at once, so the spare carries the tile's border:
// `stage` writes it there, with its sides completed, and `deliver` copies it to the halos.
// Both have a thread for each texel of the border: whole rows at the top and bottom, then the sides.

// #import tile.wgsl
// #import long_dispatch.wgsl

// The texels at each end of a row that can hold halo cells.
const SIDE_TEXELS = 2; // #set

// Mirrors Halo in src/engine/gpu/halo.rs.
struct Halo {
    // In cells.
    depth: i32,
    // Where the textures `before` and `after` begin: a column for `stage`, and a row for `deliver`.
    before_origin: i32,
    after_origin: i32,
}

@group(0) @binding(4) var<uniform> halo: Halo;

// The tiles to the west and east for `stage`, and to the north and south for `deliver`.
@group(0) @binding(5) var before: texture_2d<u32>;
@group(0) @binding(6) var after: texture_2d<u32>;

// For `deliver_twisted`: the cells of the board's outline, and which of them stands at each place just beyond it.
@group(0) @binding(7) var<storage, read_write> outline: array<u32>;
@group(0) @binding(8) var<storage, read> seams: array<u32>;

// The texel that a thread takes, as if the border's top and bottom rows all came first.
// Mirrors border_texels in src/engine/gpu/halo.rs.
fn border_texel(id: vec3u) -> vec2i {
    let index = i32(thread_index(id));
    let depth = halo.depth;
    let in_end_rows = 2 * depth * tile.size.x;
    if index < in_end_rows {
        return vec2i(index % tile.size.x, index / tile.size.x);
    }
    let column = (index - in_end_rows) % (2 * SIDE_TEXELS);
    let x = select(tile.size.x - 2 * SIDE_TEXELS + column, column, column < SIDE_TEXELS);
    return vec2i(x, 2 * depth + (index - in_end_rows) / (2 * SIDE_TEXELS));
}

// Brings a position into start..end. It takes no remainder of a negative number: some back ends leave that undefined.
fn wrap(position: i32, start: i32, end: i32) -> i32 {
    let length = end - start;
    if position < start {
        return end - 1 - (start - 1 - position) % length;
    }
    return start + (position - start) % length;
}

// Cell c of the result is cell c + offset of the texel.
fn slide(cells: vec4u, offset: i32) -> vec4u {
    let origins = WORDS + offset;
    let order = origins & vec4i(3);
    let words = vec4u(cells[order.x], cells[order.y], cells[order.z], cells[order.w]);
    let bits = origins >> vec4u(2u);
    let distance = vec4u(abs(bits)) & vec4u(31u);
    return select(words >> distance, words << distance, bits < vec4i(0));
}

// The texel of the board that begins at `cell`, put together from runs of cells that lie side by side.
fn stitch(cell: vec2i, row: i32) -> vec4u {
    var result = vec4u(0u);
    let depth = halo.depth;
    var filled = max(0, tile.owned.x - depth - cell.x);
    let end = min(TEXEL_CELLS, tile.owned.z + depth - cell.x);
    while filled < end {
        let x = wrap(cell.x + filled, tile.board.x, tile.board.z);
        var cells: vec4u;
        if cell.x + filled < tile.owned.x {
            cells = load(before, vec2i((x - halo.before_origin) >> TEXEL_SHIFT, row));
        } else if cell.x + filled >= tile.owned.z {
            cells = load(after, vec2i((x - halo.after_origin) >> TEXEL_SHIFT, row));
        } else {
            cells = load(source, vec2i((x - tile.origin.x) >> TEXEL_SHIFT, row));
        }
        let within_texel = x & (TEXEL_CELLS - 1);
        let length = min(TEXEL_CELLS - within_texel, tile.board.z - x);
        result |= slide(cells, within_texel - filled) & cells_between(filled, filled + length);
        filled += length;
    }
    return result;
}

@compute @workgroup_size(64)
fn stage(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let depth = halo.depth;
    let owned_rows = tile.owned.w - tile.owned.y;
    var texel = border_texel(id);
    // The first `depth` owned rows, the last `depth`, then those between.
    if texel.y >= 2 * depth {
        texel.y = select(-1, texel.y - depth, texel.y < owned_rows);
    } else if texel.y >= depth {
        texel.y += owned_rows - 2 * depth;
    }
    if texel.x >= 0 && texel.x < tile.size.x && texel.y >= 0 && texel.y < owned_rows {
        texel.y += depth;
        store(texel, stitch(cell_of(texel), texel.y));
    }
}

// What a thread of `deliver` writes, and where.
struct Delivery {
    // False for a thread beyond the end of the border.
    is_due: bool,
    texel: vec2i,
    cells: vec4u,
}

fn delivery(id: vec3u) -> Delivery {
    let depth = halo.depth;
    let owned_rows = tile.owned.w - tile.owned.y;
    var texel = border_texel(id);
    if texel.x < 0 || texel.x >= tile.size.x || texel.y >= owned_rows + 2 * depth {
        return Delivery();
    }
    // The halo above, the halo below, then the sides of the owned rows.
    var cells: vec4u;
    if texel.y < depth {
        let y = wrap(cell_of(texel).y, tile.board.y, tile.board.w);
        cells = load(before, vec2i(texel.x, y - halo.before_origin));
    } else if texel.y < 2 * depth {
        texel.y += owned_rows;
        let y = wrap(cell_of(texel).y, tile.board.y, tile.board.w);
        cells = load(after, vec2i(texel.x, y - halo.after_origin));
    } else {
        texel.y -= depth;
        cells = load(source, texel);
    }
    return Delivery(true, texel, cells);
}

@compute @workgroup_size(64)
fn deliver(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let found = delivery(id);
    if found.is_due {
        store(found.texel, found.cells);
    }
}

// On a twisted grid the halo is one cell deep, and the cells beyond the board are put right one by one.
@compute @workgroup_size(64)
fn deliver_twisted(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    var found = delivery(id);
    if !found.is_due {
        return;
    }
    let first = cell_of(found.texel);
    // The cells just beyond the board are this rectangle's outline.
    let ring = tile.board + vec4i(-1, -1, 1, 1);
    // The ring's top and bottom rows are whole, and the others have only their two ends.
    let stride = select(ring.z - 1 - ring.x, 1, first.y == ring.y || first.y == ring.w - 1);
    let skipped = (max(first.x - ring.x, 0) + stride - 1) / stride;
    for (var x = ring.x + skipped * stride; x < min(ring.z, first.x + TEXEL_CELLS); x += stride) {
        let is_set = outline[seams[outline_index(ring, vec2i(x, first.y))]] == 1u;
        let cell = cells_between(x - first.x, x - first.x + 1);
        found.cells = select(found.cells & ~cell, found.cells | cell, is_set);
    }
    store(found.texel, found.cells);
}
