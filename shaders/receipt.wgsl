// Proof that work ran. Every entry point that the device runs begins by signing. See src/gpu/receipts.rs.

struct Receipts {
    count: atomic<u32>,
    // The host raises it with each batch of uploads.
    ticket: u32,
}

// Mirrors Receipts::BINDING.
@group(0) @binding(15) var<storage, read_write> receipts: Receipts;

// Counts the dispatch, given the thread's global id.
fn sign_receipt(id: vec3u) {
    if all(id == vec3u(0u)) {
        atomicAdd(&receipts.count, 1u);
    }
}
