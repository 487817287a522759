// What every pass over a tile shares. src/engine/gpu/layout.rs explains the layout.
//
// Bindings 0 to 3 are declared here. A pass puts its parameters at binding 4, and its other resources from 5 on.

// #import texel.wgsl
// #import receipt.wgsl

const AGE_PLANES = 6; // #set

// Mirrors TileUniform in src/engine/gpu/tiles.rs. Rectangles are (left, top, right, bottom), in cells.
struct Tile {
    board: vec4i,
    // The part of the board that this tile holds, without its halo.
    owned: vec4i,
    // The cells that this pass works on.
    region: vec4i,
    // The position of the texture's first cell.
    origin: vec2i,
    // The size of one plane, in texels.
    size: vec2i,
    // The bit plane that this pass works on.
    plane: i32,
    // The rows from one plane to the next.
    pitch: i32,
}

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var destination: texture_storage_2d<rgba32uint, write>;
// AGE_PLANES planes, each laid out like the texture: the generations that each cell has survived.
// A board that keeps ages only for the view has two earlier copies of its cells here instead.
@group(0) @binding(3) var<storage, read_write> ages: array<vec4u>;

fn load(texture: texture_2d<u32>, texel: vec2i) -> vec4u {
    return textureLoad(texture, texel + vec2i(0, tile.plane * tile.pitch), 0);
}

fn store(texel: vec2i, cells: vec4u) {
    textureStore(destination, texel + vec2i(0, tile.plane * tile.pitch), cells);
}

// The texel that holds a cell.
fn texel_of(cell: vec2i) -> vec2i {
    return (cell - tile.origin) >> vec2u(TEXEL_SHIFT, 0u);
}

// The first cell of a texel.
fn cell_of(texel: vec2i) -> vec2i {
    return tile.origin + texel * vec2i(TEXEL_CELLS, 1);
}

// The first cell of the texel that is `offset` texels into the region.
fn region_cell(offset: vec2u) -> vec2i {
    return cell_of(texel_of(tile.region.xy) + vec2i(offset));
}

fn beyond_region(cell: vec2i) -> bool {
    return any(cell >= tile.region.zw);
}

// Where a cell comes in a rectangle's outline. Mirrors Rect::outline_index.
fn outline_index(rect: vec4i, cell: vec2i) -> i32 {
    let size = rect.zw - rect.xy;
    let place = cell - rect.xy;
    if place.y == 0 || place.y == size.y - 1 {
        return select(size.x, 0, place.y == 0) + place.x;
    }
    return 2 * size.x + select(size.y, 0, place.x == 0) + place.y;
}

fn age_index(texel: vec2i, plane: i32) -> i32 {
    return (plane * tile.size.y + texel.y) * tile.size.x + texel.x;
}
