//! The whole interface, driven through its accessible names with no display.

mod collatz;
mod families;
mod faults;
mod life;
mod user;
