// Notes the tile's cells of the board's outline, for the seams of a twisted grid. A thread takes one cell.

// #import tile.wgsl
// #import long_dispatch.wgsl

@group(0) @binding(5) var<storage, read_write> outline: array<u32>;

// Mirrors Rect::outline.
fn outline_cell(index: i32) -> vec2i {
    let size = tile.board.zw - tile.board.xy;
    if index < 2 * size.x {
        return tile.board.xy + vec2i(index % size.x, index / size.x * (size.y - 1));
    }
    let rest = index - 2 * size.x;
    return tile.board.xy + vec2i(rest / size.y * (size.x - 1), rest % size.y);
}

@compute @workgroup_size(64)
fn note_outline(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let index = thread_index(id);
    let cell = outline_cell(i32(index));
    if index < arrayLength(&outline) && all(cell >= tile.owned.xy) && all(cell < tile.owned.zw) {
        let within_texel = cell.x & (TEXEL_CELLS - 1);
        outline[index] = count_cells(load(source, texel_of(cell)) & cells_between(within_texel, within_texel + 1));
    }
}
