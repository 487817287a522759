// Draws a frame in the window, coloured by density and age. crates/pictures/src/shot.rs does the like for pictures.

// Mirrors Placement in src/viewer/life/present.rs. A place is counted in blocks from the frame's corner.
struct Placement {
    // The places of its left, top, right and bottom.
    board: vec4f,
    // The colour beyond the board.
    surround: vec4f,
    // Their alpha is how strongly the lines show.
    grid_line: vec4f,
    bold_line: vec4f,
    // In the window's pixels.
    frame_corner: vec2f,
    // The frame fills only this much of its texture.
    frame_size: vec2f,
    // How far the frame's corner lies beyond a bold line.
    decade: vec2f,
    // In pixels.
    block_size: f32,
    // At 1, a colour runs evenly from the middle of one block to the next, and above that it changes in a shorter
    // stretch. At 0, a pixel shows just one block.
    sharpness: f32,
    is_hexagonal: u32,
}

// Whether the surface encodes sRGB by itself. It is no uniform, because software drivers would then compile the
// shader again at every frame.
override WANTS_LINEAR: bool;

const GRID_LINE_PIXELS = 1.0;
const CELLS_BETWEEN_BOLD_LINES = 10.0;

// From one row of hexagons to the next, if each is one wide.
const HEXAGON_ROW = 0.8660254;

@group(0) @binding(0) var<uniform> placement: Placement;
// Each texel is a block's density and shade, which are its column and row in the colour table.
@group(0) @binding(1) var frame: texture_2d<u32>;
@group(0) @binding(2) var colour_table: texture_2d<u32>;

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn colour_of(block: vec2f) -> vec3f {
    let nearest_on_board = clamp(block, placement.board.xy, placement.board.zw - 1.0);
    // The camera may have moved beyond the latest frame.
    let is_in_frame = all(nearest_on_board >= vec2f(0.0)) && all(nearest_on_board < placement.frame_size);
    let texel = textureLoad(frame, vec2u(max(nearest_on_board, vec2f(0.0))), 0).xy;
    return vec3f(textureLoad(colour_table, select(vec2u(0u), texel, is_in_frame), 0).rgb) / 255.0;
}

fn is_on_board(place: vec2f) -> bool {
    return all(place >= placement.board.xy) && all(place < placement.board.zw);
}

// The four blocks round a place, each by how near it is.
fn blended(place: vec2f) -> vec3f {
    let first = floor(place - 0.5);
    let share = saturate((place - 1.0 - first) * placement.sharpness + 0.5);
    let above = mix(colour_of(first), colour_of(first + vec2f(1.0, 0.0)), share.x);
    let below = mix(colour_of(first + vec2f(0.0, 1.0)), colour_of(first + 1.0), share.x);
    return mix(above, below, share.y);
}

fn square_at(place: vec2f) -> vec3f {
    let cell = floor(place);
    let is_on_line = (place - cell) * placement.block_size < vec2f(GRID_LINE_PIXELS);
    let is_tenth = fract((cell + placement.decade + 0.5) / CELLS_BETWEEN_BOLD_LINES) < vec2f(1.0 / CELLS_BETWEEN_BOLD_LINES);
    let line = select(placement.grid_line, placement.bold_line, any(is_on_line & is_tenth));
    return mix(colour_of(cell), line.rgb, select(0.0, line.a, any(is_on_line)));
}

// A hexagon is all that lies nearest to its middle. Mirrors Camera::cell_at in crates/pictures/src/camera.rs.
fn hexagon_at(place: vec2f) -> vec3f {
    let first = floor(place - 0.5);
    var cell = first;
    // The squares of the distances to the two nearest middles.
    var nearest = 9.0;
    var second = 9.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let candidate = first + vec2f(vec2u(corner & 1u, corner >> 1u));
        let offset = place - 0.5 - candidate;
        let square = dot(offset, offset) - offset.x * offset.y;
        second = min(second, max(nearest, square));
        cell = select(cell, candidate, square < nearest);
        nearest = min(nearest, square);
    }
    if !is_on_board(cell) {
        return placement.surround.rgb;
    }
    let pixels_from_side = (second - nearest) / 2.0 * placement.block_size;
    let cover = saturate(GRID_LINE_PIXELS - pixels_from_side);
    return mix(colour_of(cell), placement.grid_line.rgb, cover * placement.grid_line.a);
}

fn colour_at(pixel: vec2f) -> vec3f {
    var place = (pixel - placement.frame_corner) / placement.block_size;
    if placement.is_hexagonal == 1u {
        place.y /= HEXAGON_ROW;
        place.x += place.y / 2.0;
        if placement.sharpness == 0.0 {
            return hexagon_at(place);
        }
    }
    if !is_on_board(place) {
        return placement.surround.rgb;
    }
    if placement.sharpness == 0.0 {
        return square_at(place);
    }
    return blended(place);
}

// The sRGB standard's decoding curve: a straight line near black, and a power above that.
fn linear_from_srgb(encoded: vec3f) -> vec3f {
    let near_black = encoded / 12.92;
    let brighter = pow((encoded + 0.055) / 1.055, vec3f(2.4));
    return select(brighter, near_black, encoded < vec3f(0.04045));
}

@fragment
fn colour(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let encoded = colour_at(pixel.xy);
    if !WANTS_LINEAR {
        return vec4f(encoded, 1.0);
    }
    return vec4f(linear_from_srgb(encoded), 1.0);
}
