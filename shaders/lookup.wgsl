// Steps a tree of states. A thread takes a texel, and follows four of its cells down the tree at a time.

// #import states.wgsl

// The cells that the tree asks about, by their places in the block in reading order.
const ASKED = 5; // #set
const ORDER = array<i32, ASKED>(4, 1, 5, 7, 3); // #set

const FILLS_EMPTY_SPACE = false; // #set

// Mirrors Root in src/engine/gpu/lookup.rs.
struct Root {
    node: u32,
}

@group(0) @binding(4) var<uniform> root: Root;
// Those of the host's StateTree.
@group(0) @binding(5) var<storage, read> entries: array<u32>;

fn next_texel(texel: vec2i) -> Texel {
    // For each of three rows: its planes, four of its states, the state before those, and the four after the texel.
    var rows: array<Texel, 3>;
    var here: array<vec4u, 3>;
    var west: array<u32, 3>;
    var beyond: array<vec4u, 3>;
    var anything = vec4u(0u);
    for (var row = 0; row < 3; row++) { // #unroll
        rows[row] = planes_at(texel + vec2i(0, row - 1));
        here[row] = states_at(rows[row], 0u);
        west[row] = states_at(planes_at(texel + vec2i(-1, row - 1)), 31u).w;
        beyond[row] = states_at(planes_at(texel + vec2i(1, row - 1)), 0u);
        anything |= rows[row].planes[0] | vec4u(west[row] | beyond[row].x);
    }
    var next: Texel;
    if !FILLS_EMPTY_SPACE && all(anything == vec4u(0u)) {
        return next;
    }
    for (var bit = 0u; bit < 32u; bit++) {
        var block: array<vec4u, 9>;
        for (var row = 0; row < 3; row++) { // #unroll
            let east = select(states_at(rows[row], (bit + 1u) & 31u), beyond[row], bit == 31u);
            block[3 * row] = vec4u(west[row], here[row].xyz);
            block[3 * row + 1] = here[row];
            block[3 * row + 2] = vec4u(here[row].yzw, east.x);
            west[row] = here[row].w;
            here[row] = east;
        }
        var nodes = vec4u(root.node);
        for (var asked = 0; asked < ASKED; asked++) { // #unroll
            let places = nodes + block[ORDER[asked]];
            nodes = vec4u(entries[places.x], entries[places.y], entries[places.z], entries[places.w]);
        }
        let occupied = min(nodes, vec4u(1u));
        next.planes[0] |= occupied << vec4u(bit);
        for (var plane = 1; plane < PLANES; plane++) { // #unroll
            next.planes[plane] |= (((nodes - occupied) >> vec4u(u32(plane - 1))) & vec4u(1u)) << vec4u(bit);
        }
    }
    return next;
}

@compute @workgroup_size(8, 8)
fn look_up(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if beyond_region(cell) {
        return;
    }
    let texel = texel_of(cell);
    let next = next_texel(texel);
    let owned = columns_within(tile.owned, cell.x);
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        textureStore(destination, texel + vec2i(0, plane * tile.pitch), next.planes[plane] & owned);
    }
}
