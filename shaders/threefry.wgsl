// Threefry-2x32-20. Mirrors the host's threefry.rs.

fn threefry_round(state: vec2u, rotation: u32) -> vec2u {
    let sum = state.x + state.y;
    return vec2u(sum, ((state.y << rotation) | (state.y >> (32u - rotation))) ^ sum);
}

fn threefry_group(state: vec2u, by: vec4u) -> vec2u {
    return threefry_round(threefry_round(threefry_round(threefry_round(state, by.x), by.y), by.z), by.w);
}

fn threefry(key: vec2u, counter: vec2u) -> vec2u {
    const ODD = vec4u(13u, 15u, 26u, 6u);
    const EVEN = vec4u(17u, 29u, 16u, 24u);
    let keys = vec3u(key, key.x ^ key.y ^ 0x1bd11bdau);
    var state = counter + key;
    state = threefry_group(state, ODD) + keys.yz + vec2u(0u, 1u);
    state = threefry_group(state, EVEN) + keys.zx + vec2u(0u, 2u);
    state = threefry_group(state, ODD) + keys.xy + vec2u(0u, 3u);
    state = threefry_group(state, EVEN) + keys.yz + vec2u(0u, 4u);
    return threefry_group(state, ODD) + keys.zx + vec2u(0u, 5u);
}
