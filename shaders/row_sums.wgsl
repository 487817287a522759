// What a circuit that counts neighbours needs to know of a row. Other circuits import row_cells.wgsl instead.

// #import texel.wgsl
// #import generated/circuit.wgsl

// For each cell, how many live among itself and the two beside it.
struct Sum {
    ones: vec4u,
    twos: vec4u,
}

// `west` and `east` are the nearest words of the texels on each side.
fn sum_texel(cells: vec4u, west: u32, east: u32) -> Sum {
    let ends = vec2u(shift_in_from_west(cells.w, west), shift_in_from_east(cells.x, east));
    // Words x and y both add x and y, and words z and w both add z and w. Putting those last shares their gates.
    return add_three(vec4u(ends.x, cells.zy, ends.y), cells.xxzz, cells.yyww);
}
