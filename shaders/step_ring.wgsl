// The step kernel for any device.

// #import ring.wgsl
// #import strips.wgsl

@compute @workgroup_size(WORKGROUP)
fn advance_strips(@builtin(global_invocation_id) id: vec3u) {
    sign_receipt(id);
    if id.x < strips.slots {
        walk_slot(id.x, true);
    }
}
