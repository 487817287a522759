// The last dispatch of every pass. It counts only if the pass got to its end and the uploads before it arrived.

// #import receipt.wgsl

@compute @workgroup_size(1)
fn sign_off() {
    atomicAdd(&receipts.count, 1u + receipts.ticket);
}
