// Moves the region's cells between the texture and a buffer of rows in plain order.

// #import tile.wgsl

// The part of the board that `rows` holds. Mirrors Window in src/engine/gpu/transfer.rs.
struct Window {
    // The position of its first cell.
    left: i32,
    top: i32,
    // The texels in a row.
    across: i32,
}

@group(0) @binding(4) var<uniform> window: Window;
@group(0) @binding(5) var<storage, read_write> rows: array<vec4u>;

fn row_index(cell: vec2i) -> i32 {
    let offset = cell - vec2i(window.left, window.top);
    return offset.y * window.across + (offset.x >> TEXEL_SHIFT);
}

@compute @workgroup_size(8, 8)
fn download(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        rows[row_index(cell)] = to_plain(load(source, texel_of(cell)));
    }
}

// A texture cannot be read and written at once, so this writes the spare, and copy_back follows.
@compute @workgroup_size(8, 8)
fn upload(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        let replaced = columns_within(tile.region, cell.x);
        let kept = load(source, texel_of(cell)) & ~replaced;
        store(texel_of(cell), kept | (from_plain(rows[row_index(cell)]) & replaced));
    }
}

@compute @workgroup_size(8, 8)
fn copy_back(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        store(texel_of(cell), load(source, texel_of(cell)));
    }
}

// Sets the cells aside, as the copy that the tile's `plane` names.
@compute @workgroup_size(8, 8)
fn remember(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        ages[age_index(texel_of(cell), tile.plane)] = textureLoad(source, texel_of(cell), 0);
    }
}

// Downloads from that copy.
@compute @workgroup_size(8, 8)
fn recall(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        rows[row_index(cell)] = to_plain(ages[age_index(texel_of(cell), tile.plane)]);
    }
}
