//! How much more memory the process can have. Rust aborts where an allocation is refused, and Linux kills a process
//! that takes too much, so every large buffer is checked here before it is made.

use crate::error::{Error, Result};
use crate::numbers::in_units;
use std::fmt::Display;

/// Buffers up to this size are not checked, because asking the system takes longer than filling them.
pub const SMALL_BYTES: u64 = 8 << 20;

/// What a check leaves free for those small buffers.
const WORKING_BYTES: u64 = 64 << 20;

/// The room for an engine, whose lists may grow.
pub fn available() -> u64 {
    room_in_the_system().min(room_under_ulimits())
}

/// What `ulimit -v` and `ulimit -d` leave for lists that grow. Such a list has addresses for up to twice what it
/// holds, and those limits count addresses.
pub fn room_under_ulimits() -> u64 {
    addresses_left().map_or(u64::MAX, |bytes| bytes / 2)
}

/// How much more some lists that hold `bytes` can take, if they double when they are full.
pub fn room_to_grow(bytes: u64) -> u64 {
    let under_ulimits = addresses_left().map_or(u64::MAX, |left| left.saturating_sub(bytes + WORKING_BYTES) / 2);
    room_in_the_system().min(under_ulimits)
}

/// Fails unless there is room for `bytes` more. `what` is the subject of the message.
pub fn check_room(what: impl Display, bytes: u64) -> Result<()> {
    check_room_beside(what, bytes, 0)
}

/// The same, where `untouched` bytes have been allocated but perhaps not written to. The system counts those as free.
pub fn check_room_beside(what: impl Display, bytes: u64, untouched: u64) -> Result<()> {
    if bytes <= SMALL_BYTES {
        return Ok(());
    }
    let resident = room_in_the_system().saturating_sub(untouched);
    let room = resident.min(addresses_left().unwrap_or(u64::MAX)).saturating_sub(WORKING_BYTES);
    if bytes <= room {
        return Ok(());
    }
    let needed = in_units(bytes);
    let room = in_units(room);
    Err(Error::memory(format!("{what} needs {needed} of memory, but {room} is available")))
}

/// Watches a structure whose final size is not known beforehand.
pub struct Growth {
    what: &'static str,
    checked_up_to: u64,
}

impl Growth {
    pub fn of(what: &'static str) -> Self {
        Self { what, checked_up_to: SMALL_BYTES }
    }

    /// Hears of its present size, and fails unless there is room for it to double.
    #[inline]
    pub fn check(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.checked_up_to {
            check_room(self.what, bytes.saturating_mul(2))?;
            self.checked_up_to = bytes + bytes / 2;
        }
        Ok(())
    }
}

/// What can be had without swapping, on the machine and in its container.
fn room_in_the_system() -> u64 {
    let memory = sysinfo::RefreshKind::nothing().with_memory(sysinfo::MemoryRefreshKind::nothing().with_ram());
    sysinfo::System::new_with_specifics(memory).map_or(u64::MAX, |system| {
        // A container's free figure counts its file cache as used, so go by what it has resident.
        let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        system.available_memory().min(container.unwrap_or(u64::MAX))
    })
}

/// `None` unless there is a `ulimit -v` or `ulimit -d`, which is how some clusters limit a job.
#[cfg(target_os = "linux")]
fn addresses_left() -> Option<u64> {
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
fn addresses_left() -> Option<u64> {
    None
}
