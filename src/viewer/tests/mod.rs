//! The whole interface, driven through its accessible names with no display.

mod browsing;
mod building;
mod collatz;
mod families;
mod faults;
mod life;
mod looking;
mod searching;
mod sharing;
mod user;
