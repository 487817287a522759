// Fills the region with a soup.

// #import tile.wgsl
// #import soup.wgsl

@group(0) @binding(4) var<uniform> soup: Soup;

@compute @workgroup_size(8, 8)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if !beyond_region(cell) {
        let plain = vec4u(soup_word(soup, cell.x, cell.y), soup_word(soup, cell.x + 64, cell.y));
        store(texel_of(cell), from_plain(plain));
    }
}
