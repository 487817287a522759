// Draws a frame in the window, coloured by density and age. Mirrors crates/pictures/src/picture.rs.

// Mirrors Placement in src/viewer/life/present.rs. Positions are in the window's pixels.
struct Placement {
    // Its left, top, right and bottom.
    board: vec4f,
    // The colour beyond the board.
    surround: vec4f,
    // Its alpha is how strongly the lines show.
    grid_line: vec4f,
    frame_corner: vec2f,
    // The frame fills only this much of its texture.
    frame_size: vec2f,
    block_size: f32,
}

// Whether the surface encodes sRGB by itself. It is no uniform, because software drivers would then compile the
// shader again at every frame.
override WANTS_LINEAR: bool;

const GRID_LINE_PIXELS = 1.0;

@group(0) @binding(0) var<uniform> placement: Placement;
// Each texel is a block's density and shade, which are its column and row in the colour table.
@group(0) @binding(1) var frame: texture_2d<u32>;
@group(0) @binding(2) var colour_table: texture_2d<u32>;

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn colour_at(pixel: vec2f) -> vec3f {
    if any(pixel < placement.board.xy) || any(pixel >= placement.board.zw) {
        return placement.surround.rgb;
    }
    let place = (pixel - placement.frame_corner) / placement.block_size;
    // The camera may have moved beyond the latest frame.
    var block = vec2u(0u);
    if all(place >= vec2f(0.0)) && all(place < placement.frame_size) {
        block = textureLoad(frame, vec2u(place), 0).xy;
    }
    let colour = vec3f(textureLoad(colour_table, block, 0).rgb) / 255.0;
    let on_line = any(fract(place) * placement.block_size < vec2f(GRID_LINE_PIXELS));
    return mix(colour, placement.grid_line.rgb, select(0.0, placement.grid_line.a, on_line));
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
