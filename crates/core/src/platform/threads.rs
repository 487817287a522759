//! Threads that can work on the plane.

/// Quadtrees recurse once for each of up to thousands of levels.
pub const DEEP_STACK_BYTES: usize = 64 << 20;

pub fn with_a_deep_stack() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(DEEP_STACK_BYTES)
}
