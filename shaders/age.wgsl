// Keeps the region's ages.

// #import tile.wgsl

// Mirrors Forgetting in src/engine/gpu/transfer.rs.
struct Forgetting {
    // 1 to clear the ages of live cells as well as those of dead ones.
    includes_live: u32,
}

@group(0) @binding(4) var<uniform> forgetting: Forgetting;
// The generation before the one in `source`.
@group(0) @binding(5) var previous: texture_2d<u32>;

// Counts one more generation for cells that live in both `previous` and `source`, and clears the rest.
// Mirrors grow_older in the CPU engine's aging.rs.
@compute @workgroup_size(8, 8)
fn grow_older(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if beyond_region(cell) {
        return;
    }
    let texel = texel_of(cell);
    let survived = load(previous, texel) & load(source, texel);
    // A count that has all its bits set stays there.
    var oldest = vec4u(ALL_BITS);
    for (var plane = 0; plane < AGE_PLANES; plane++) {
        oldest &= ages[age_index(texel, plane)];
    }
    var carry = survived & ~oldest;
    for (var plane = 0; plane < AGE_PLANES; plane++) {
        let bits = ages[age_index(texel, plane)];
        ages[age_index(texel, plane)] = (bits ^ carry) & survived;
        carry &= bits;
    }
}

// Clears ages after the cells have been replaced.
@compute @workgroup_size(8, 8)
fn forget(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let cell = region_cell(id.xy);
    if beyond_region(cell) {
        return;
    }
    let kept = select(load(source, texel_of(cell)), vec4u(0u), forgetting.includes_live == 1u);
    for (var plane = 0; plane < AGE_PLANES; plane++) {
        ages[age_index(texel_of(cell), plane)] &= kept;
    }
}
