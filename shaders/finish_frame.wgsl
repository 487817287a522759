// Turns the tallies of frame.wgsl into a frame, and clears them for the next. A thread takes four blocks.

// #import blocks.wgsl
// #import receipt.wgsl

// Two tallies in each element.
@group(0) @binding(5) var<storage, read_write> tallies: array<vec4u>;

@compute @workgroup_size(64)
fn finish_frame(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    let index = i32(id.x);
    if 4 * index < blocks.size.x * blocks.size.y {
        let first = tallies[2 * index];
        let second = tallies[2 * index + 1];
        frame[index] = summarise(vec4u(first.xz, second.xz), vec4u(first.yw, second.yw));
        tallies[2 * index] = vec4u(0u);
        tallies[2 * index + 1] = vec4u(0u);
    }
}
