//! From frames to pixels, with no graphics driver.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

mod camera;
mod colouring;
mod film;
mod labels;
pub mod lettering;
mod levels;
mod palette;
mod picture;
pub mod plot;
pub mod sheet;
mod shot;
mod spot;

pub use camera::Camera;
pub use colouring::{ColourTable, Colouring};
pub use film::{Film, FilmKind, HIGHEST_FPS, USUAL_FPS};
pub use labels::Labels;
pub use levels::Levels;
pub use palette::Palette;
pub use picture::{ImageSize, write_png, write_png_rows};
pub use shot::Shot;
