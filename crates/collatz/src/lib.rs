//! The Collatz rule (halve an even number, triple an odd one and add one) and its three pictures.
//! Nothing here needs a Life engine, a display or a graphics driver.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

pub mod colours;
pub mod coral;
mod decimal;
pub mod fractal;
mod limit;
pub mod picture;
mod progress;
pub mod records;
mod start;
pub mod viewport;
pub mod walk;

pub use decimal::Decimal;
pub use limit::Limit;
pub use progress::Progress;
pub use start::Start;
pub use viewport::Viewport;
