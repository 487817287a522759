//! How much more memory the process can have. Rust aborts where an allocation is refused, and Linux kills a process
//! that takes too much, so every large buffer is checked here before it is made.

use super::system::room::{addresses_left, room_in_the_system};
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
