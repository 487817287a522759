// Gathers what count.wgsl adds up, for a tile and its halo. It is in plain order, where any shift costs the same.

// #import states.wgsl

// The bits in what a cell counts, or 0 if a live cell counts 1 and any other nothing.
const VALUE_BITS = 0; // #set

// A plane of the live cells, and one for each of those bits.
@group(0) @binding(5) var<storage, read_write> counted: array<vec4u>;
// For each state.
@group(0) @binding(6) var<storage, read> values: array<u32>;

@compute @workgroup_size(8, 8)
fn gather_counted(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let texel = vec2i(id.xy);
    if any(texel >= tile.size) {
        return;
    }
    let cells = planes_at(texel);
    var live = cells.planes[0];
    for (var plane = 1; plane < PLANES; plane++) { // #unroll
        live &= ~cells.planes[plane];
    }
    counted[texel.y * tile.size.x + texel.x] = to_plain(live);

    for (var place = 0; place < VALUE_BITS; place++) {
        var bits = vec4u(0u);
        for (var bit = 0u; bit < 32u; bit++) {
            let states = states_at(cells, bit);
            let four = vec4u(values[states.x], values[states.y], values[states.z], values[states.w]);
            bits |= ((four >> vec4u(u32(place))) & vec4u(1u)) << vec4u(bit);
        }
        counted[((1 + place) * tile.size.y + texel.y) * tile.size.x + texel.x] = to_plain(bits);
    }
}
