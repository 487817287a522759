//! A question to the session, whose answer takes time.

use std::sync::{Arc, Weak};

pub struct Inquiry<Answer> {
    /// Held while the session works on it. Dropping it stops that.
    interest: Option<Arc<()>>,
    /// It stays until the question is asked again.
    pub answer: Option<Answer>,
}

impl<Answer> Default for Inquiry<Answer> {
    fn default() -> Self {
        Self { interest: None, answer: None }
    }
}

impl<Answer> Inquiry<Answer> {
    /// An answer is wanted for as long as the result has a strong count.
    pub fn begin(&mut self) -> Weak<()> {
        self.answer = None;
        Arc::downgrade(self.interest.insert(Arc::default()))
    }

    /// `None` if no answer could be found.
    pub fn finish(&mut self, answer: Option<Answer>) {
        *self = Self { interest: None, answer };
    }

    pub fn stop(&mut self) {
        self.interest = None;
    }

    pub fn is_under_way(&self) -> bool {
        self.interest.is_some()
    }
}
