// Stepping a whole texture, halo included, in strips of rows.

// #import step.wgsl

// How the texture is shared among threads. Mirrors Strips in src/engine/gpu/kernel.rs.
struct Strips {
    // The rows in a strip: an even number.
    rows: u32,
    // The threads side by side in a strip.
    across: u32,
    // The threads that all the strips need. Each has a "slot", numbered in reading order.
    slots: u32,
}

@group(0) @binding(4) var<uniform> strips: Strips;

fn walk_slot(slot: u32, stores: bool) {
    let x = i32(slot % strips.across) * TEXELS;
    let top = i32(slot / strips.across * strips.rows);
    walk(x, top, i32(strips.rows), stores);
}

fn finish_texel(x: i32, y: i32, texel: Texel) {
    if x < tile.size.x && y < tile.size.y {
        store_texel(x, y, texel);
    }
}
