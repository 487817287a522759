//! How much memory an engine may take.

use teem_core::board::Size;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::in_units;
use teem_core::platform::memory::{available, room_under_ulimits};

/// The bytes that are left to spend, and what sets that limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    left: u64,
    spent: u64,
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
        Self::share_of_host(1, allowed)
    }

    /// The same for one of so many engines that start on the host at once.
    pub fn share_of_host(engines: u64, allowed: Option<u64>) -> Self {
        Self { left: available() / engines, spent: 0, limit: Limit::Host }.capped(allowed)
    }

    /// What engines elsewhere have left.
    pub fn left_over(left: u64) -> Self {
        Self { left, spent: 0, limit: Limit::Host }
    }

    /// `own_memory` is what the card has free, if it has any of its own and that is known. Where it is unknown,
    /// a failed allocation is what reports a board that is too large.
    pub fn of_gpu(own_memory: Option<u64>, allowed: Option<u64>) -> Self {
        // A driver that is refused memory while it compiles a shader may crash.
        const FOR_THE_DRIVER: u64 = 128 << 20;
        match own_memory {
            Some(left) => Self { left, spent: 0, limit: Limit::Adapter }.capped(allowed),
            None => {
                let left = Self::of_host(None).left.min(room_under_ulimits().saturating_sub(FOR_THE_DRIVER));
                Self { left, spent: 0, limit: Limit::Host }.capped(allowed)
            }
        }
    }

    fn capped(self, allowed: Option<u64>) -> Self {
        allowed.filter(|&bytes| bytes <= self.left).map_or(self, |left| Self { left, limit: Limit::User, ..self })
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// What may be taken for a while, for speed alone. Unless the user has set the limit, the rest of the job needs
    /// some of what is left.
    pub fn room_to_borrow(&self) -> u64 {
        if matches!(self.limit, Limit::User) { self.left } else { self.left / 2 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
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
                    shortage(format!("the adapter has {left} free")).with(Remedy::SmallerBoard).with(Remedy::CpuEngine)
                }
                Limit::User => {
                    shortage(format!("the limit is {left}")).with(Remedy::MoreMemory).with(Remedy::SmallerBoard)
                }
            }
        })?;
        self.spent += bytes;
        Ok(())
    }
}

/// Zeroed memory, or an error where `vec!` would abort.
pub(super) fn allocate<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(length)
        .map_err(|()| Error::memory("the system refused more memory").with(Remedy::SmallerBoard))
}
