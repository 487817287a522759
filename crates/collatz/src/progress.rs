//! How far a long job has come, and the way to stop it from another thread.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use teem_core::platform::threads::let_others_run;

#[derive(Default)]
pub struct Progress {
    stopped: AtomicBool,
    share_bits: AtomicU32,
}

impl Progress {
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Ordering::Relaxed))
    }

    /// Notes the share that is done, and fails if the job is to stop.
    pub fn reach(&self, share: f64) -> io::Result<()> {
        let_others_run();
        self.share_bits.store((share.clamp(0.0, 1.0) as f32).to_bits(), Ordering::Relaxed);
        if self.is_stopped() { Err(io::Error::other("interrupted")) } else { Ok(()) }
    }
}
