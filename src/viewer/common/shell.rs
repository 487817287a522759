//! All that a mode sees of the shell round it.

use super::banners::Notices;
use teem_core::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Life,
    Collatz,
}

/// Which input is left for the mode in this pass.
#[derive(Clone, Copy)]
pub struct Input {
    /// False under a menu or a dialog.
    pub pointer_is_free: bool,
    /// False there too, and while a field is being typed in.
    pub keys_are_free: bool,
}

/// What only the shell can do. It does so at the end of the pass.
pub enum Request {
    SwitchTo(Mode),
    Help,
    /// Closes the window, but asks first if work would be lost.
    Quit,
    /// Closes it with no question.
    Close,
    /// Closes it, and the program ends with this error.
    Fail(Error),
}

#[derive(Default)]
pub struct Shell {
    pub notices: Notices,
    requests: Vec<Request>,
}

impl Shell {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }
}
