//! How much memory an engine may take.

use teem_core::board::Size;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::in_units;

/// The bytes that are left to spend, and what sets that limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    left: u64,
    limit: Limit,
}

#[derive(Clone, Copy, Debug)]
enum Limit {
    Host,
    Adapter,
    User,
}

impl Budget {
    /// The memory that this process can have without swapping, or `allowed` if that is less.
    pub fn of_host(allowed: Option<u64>) -> Self {
        let memory = sysinfo::RefreshKind::nothing().with_memory(sysinfo::MemoryRefreshKind::nothing().with_ram());
        let left = sysinfo::System::new_with_specifics(memory).map_or(u64::MAX, |system| {
            // A container's free figure counts its file cache as used, so go by what it has resident.
            let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
            system.available_memory().min(container.unwrap_or(u64::MAX))
        });
        Self { left: left.min(room_under_ulimits()), limit: Limit::Host }.capped(allowed)
    }

    /// `own_memory` is the card's, if it has any and that is known. Where it is unknown, a failed allocation is what reports a board that is too large.
    pub fn of_gpu(own_memory: Option<u64>, allowed: Option<u64>) -> Self {
        // A driver that is refused memory while it compiles a shader may crash.
        const FOR_THE_DRIVER: u64 = 128 << 20;
        match own_memory {
            Some(left) => Self { left, limit: Limit::Adapter }.capped(allowed),
            None => {
                let left = Self::of_host(None).left.min(room_under_ulimits().saturating_sub(FOR_THE_DRIVER));
                Self { left, limit: Limit::Host }.capped(allowed)
            }
        }
    }

    fn capped(self, allowed: Option<u64>) -> Self {
        allowed.filter(|&bytes| bytes <= self.left).map_or(self, |left| Self { left, limit: Limit::User })
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn spend_on_board(&mut self, size: Size, bytes: u64) -> Result<()> {
        let needed = in_units(bytes);
        let left = in_units(self.left);
        self.left = self.left.checked_sub(bytes).ok_or_else(|| {
            let shortage =
                |words: String| Error::memory(format!("a {size} board needs {needed} of memory, but {words}"));
            match self.limit {
                Limit::Host => shortage(format!("{left} is available")).with(Remedy::SmallerBoard),
                Limit::Adapter => {
                    shortage(format!("the adapter has {left}")).with(Remedy::SmallerBoard).with(Remedy::CpuEngine)
                }
                Limit::User => {
                    shortage(format!("the limit is {left}")).with(Remedy::MoreMemory).with(Remedy::SmallerBoard)
                }
            }
        })?;
        Ok(())
    }
}

/// What `ulimit -v` and `ulimit -d` leave, which is how some clusters limit a job. Rust aborts where they refuse.
#[cfg(target_os = "linux")]
fn room_under_ulimits() -> u64 {
    let mut room = u64::MAX;
    // The second of each pair is the field of `statm` that the limit counts.
    for (resource, field) in [(libc::RLIMIT_AS, 0), (libc::RLIMIT_DATA, 5)] {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the first writes only to `limit`, and the second touches no memory.
        let (_, page_bytes) = unsafe { (libc::getrlimit(resource, &mut limit), libc::sysconf(libc::_SC_PAGESIZE)) };
        if limit.rlim_cur != libc::RLIM_INFINITY {
            let sizes = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
            let pages: u64 = sizes.split(' ').nth(field).and_then(|pages| pages.parse().ok()).unwrap_or(0);
            // Addresses count, used or not, and a list that grows takes up to twice what it holds.
            room = room.min(limit.rlim_cur.saturating_sub(pages * page_bytes as u64) / 2);
        }
    }
    room
}

#[cfg(not(target_os = "linux"))]
fn room_under_ulimits() -> u64 {
    u64::MAX
}

/// Zeroed memory, or an error where `vec!` would abort.
pub(super) fn allocate<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(length)
        .map_err(|()| Error::memory("the system refused more memory").with(Remedy::SmallerBoard))
}
