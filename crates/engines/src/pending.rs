//! A frame that a device may still be making.

use teem_core::board::Frame;
use teem_core::error::Result;

/// Its board can go on meanwhile, and any thread can wait for it.
pub enum PendingFrame {
    Ready(Frame),
    Coming(Box<dyn FnOnce() -> Result<Frame> + Send>),
}

impl PendingFrame {
    pub fn wait(self) -> Result<Frame> {
        match self {
            Self::Ready(frame) => Ok(frame),
            Self::Coming(wait) => wait(),
        }
    }

    pub fn map(self, change: impl FnOnce(Frame) -> Frame + Send + 'static) -> Self {
        match self {
            Self::Ready(frame) => Self::Ready(change(frame)),
            Self::Coming(wait) => Self::Coming(Box::new(|| wait().map(change))),
        }
    }
}
