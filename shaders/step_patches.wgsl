// Takes each listed patch through a round, a thread for each, and marks the patches that its change wakes.

// #import ring.wgsl
// #import patches.wgsl

// Each patch's population when it was last stepped.
@group(0) @binding(9) var<storage, read_write> populations: array<u32>;
// The cells that a round's result is compared with.
@group(0) @binding(10) var earlier: texture_2d<u32>;

// The thread's patch: its first row in the texture and the one after its last, and masks of its columns.
struct Patch {
    top: i32,
    bottom: i32,
    own: vec4u,
    seen_from_west: vec4u,
    seen_from_east: vec4u,
}

var<private> current: Patch;
// What `wake_around` is to be given.
var<private> woken: vec3u;
var<private> population: u32;

fn finish_texel(x: i32, y: i32, texel: Texel) {
    if y >= current.bottom {
        return;
    }
    let before = load_planes(earlier, vec2i(x, y));
    var changed = vec4u(0u);
    for (var plane = 0; plane < PLANES; plane++) { // #unroll
        changed |= before.planes[plane] ^ texel.planes[plane];
    }
    let seen = select(0u, WEST, any((changed & current.seen_from_west) != vec4u(0u)))
        | select(0u, MIDDLE, any((changed & current.own) != vec4u(0u)))
        | select(0u, EAST, any((changed & current.seen_from_east) != vec4u(0u)));
    let is_seen_from_above = y < current.top + DEPTH;
    let is_seen_from_below = y >= current.bottom - DEPTH;
    woken |= select(vec3u(0u), vec3u(seen), vec3(is_seen_from_above, true, is_seen_from_below));
    population += count_cells(occupied_cells(texel) & current.own);
    if patches.stores == 1u {
        store_texel(x, y, texel);
    }
}

@compute @workgroup_size(WORKGROUP)
fn advance_patches(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let tally = &tallies[patches.tile];
    if id.x >= atomicLoad(&(*tally).awake[patches.turn]) {
        return;
    }
    let number = i32(list[id.x]);
    let offset = vec2i(number % patches.size.x, number / patches.size.x);
    let cells = patch_cells(offset);
    let texel = texel_of(cells.xy);
    let x = cell_of(texel).x;
    let own = columns_within(cells, x);
    let seen_from_west = own & ~cells_from(cells.x + DEPTH - x);
    let seen_from_east = own & cells_from(cells.z - DEPTH - x);
    current = Patch(texel.y, texel.y + cells.w - cells.y, own, seen_from_west, seen_from_east);

    walk(texel.x, texel.y, patches.height, true);

    if patches.wakes == 1u {
        wake_around(patches.first + offset, woken);
    }
    if population != populations[number] {
        atomicAdd(&(*tally).population, population - populations[number]);
        populations[number] = population;
    }
}
