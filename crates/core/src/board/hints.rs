//! Hints about memory that is read at random. Where a system takes none, they do nothing.

/// Asks for `item` to be brought into the processor's cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes no memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks for large pages under all of a large vector's capacity, which spares most address translations.
pub fn prefer_large_pages<T>(items: &mut Vec<T>) {
    let start = items.as_mut_ptr().cast::<std::ffi::c_void>();
    let bytes = items.capacity() * size_of::<T>();
    if bytes >= 2 << 20 {
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no memory, and a failure changes nothing.
        unsafe {
            libc::madvise(
                start.map_addr(|address| address & !4095),
                bytes + (start.addr() & 4095),
                libc::MADV_HUGEPAGE,
            );
        }
        #[cfg(not(target_os = "linux"))]
        let _ = start;
    }
}
