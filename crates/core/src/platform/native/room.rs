//! The memory that the system has left.

/// What can be had without swapping, on the machine and in its container.
pub fn room_in_the_system() -> u64 {
    let memory = sysinfo::RefreshKind::nothing().with_memory(sysinfo::MemoryRefreshKind::nothing().with_ram());
    sysinfo::System::new_with_specifics(memory).map_or(u64::MAX, |system| {
        // A container's free figure counts its file cache as used, so go by what it has resident.
        let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        system.available_memory().min(container.unwrap_or(u64::MAX))
    })
}

/// `None` unless there is a `ulimit -v` or `ulimit -d`, which is how some clusters limit a job.
#[cfg(target_os = "linux")]
pub fn addresses_left() -> Option<u64> {
    // `field` is the one in `statm` that the limit counts.
    let left = |(resource, field)| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: it writes only to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        (limit.rlim_cur != libc::RLIM_INFINITY).then(|| {
            // SAFETY: it touches no memory.
            let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
            let sizes = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
            let pages: u64 = sizes.split(' ').nth(field).and_then(|pages| pages.parse().ok()).unwrap_or(0);
            limit.rlim_cur.saturating_sub(pages * page_bytes as u64)
        })
    };
    [(libc::RLIMIT_AS, 0), (libc::RLIMIT_DATA, 5)].into_iter().filter_map(left).min()
}

#[cfg(not(target_os = "linux"))]
pub fn addresses_left() -> Option<u64> {
    None
}
