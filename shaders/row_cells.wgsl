// What a circuit that tells its neighbours apart needs to know of a row. It takes the place of row_sums.wgsl,
// and has the same names, but it adds nothing up.

// #import texel.wgsl

// Each cell and the two beside it.
struct Sum {
    west: vec4u,
    centre: vec4u,
    east: vec4u,
}

fn add_three(west: vec4u, centre: vec4u, east: vec4u) -> Sum {
    return Sum(west, centre, east);
}

// `west` and `east` are the nearest words of the texels on each side.
fn sum_texel(cells: vec4u, west: u32, east: u32) -> Sum {
    let ends = vec2u(shift_in_from_west(cells.w, west), shift_in_from_east(cells.x, east));
    return Sum(vec4u(ends.x, cells.xyz), cells, vec4u(cells.yzw, ends.y));
}
