//! The memory that a page has left. WebAssembly never gives any back, so what is in use has to be counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Of the 4 GiB that can be addressed, the rest is left for gaps between allocations.
const MOST_BYTES: u64 = 2 << 30;

static IN_USE: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

impl Counting {
    /// Passes on what an allocation gave, and counts it unless it failed.
    fn note(memory: *mut u8, gained: usize, freed: usize) -> *mut u8 {
        if !memory.is_null() {
            IN_USE.fetch_add(gained.wrapping_sub(freed), Ordering::Relaxed);
        }
        memory
    }
}

// SAFETY: each call goes to the usual allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        Self::note(unsafe { System.alloc(layout) }, layout.size(), 0)
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        Self::note(unsafe { System.realloc(memory, layout, size) }, size, layout.size())
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(Self::note(memory, 0, layout.size()), layout) }
    }
}

pub fn room_in_the_system() -> u64 {
    MOST_BYTES.saturating_sub(IN_USE.load(Ordering::Relaxed) as u64)
}

pub fn addresses_left() -> Option<u64> {
    None
}
