//! The whole interface, driven through its accessible names with no display.

mod collatz;
mod faults;
mod life;
mod user;
