//! Frames as a film. It grows in a scratch file, so that memory does not limit it and no old file is touched until it is whole.

mod gif;
mod mp4;

use super::{ImageSize, Shot};
use std::io::{self, Write};
use std::path::Path;
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::files::folder_beside;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmKind {
    Gif,
    Mp4,
}

pub const USUAL_FPS: u8 = 25;

/// Browsers slow down a faster GIF.
pub const HIGHEST_FPS: u8 = 50;

pub trait Film: Send {
    /// The camera's screen has the film's size.
    fn add(&mut self, shot: Shot<'_>) -> io::Result<()>;

    fn finish(self: Box<Self>, out: &mut dyn Write) -> io::Result<()>;
}

impl FilmKind {
    /// The memory that adding a frame takes. A GIF's is held whole, as a byte a pixel and then compressed.
    pub fn frame_bytes(self, size: ImageSize) -> u64 {
        let [width, height] = size.pixels().map(u64::from);
        if self == Self::Gif { 3 * width * height } else { 0 }
    }

    /// The scratch file lies beside the one that the film is meant for, if it is meant for one.
    pub fn start(self, size: ImageSize, fps: u8, beside: Option<&Path>) -> io::Result<Box<dyn Film>> {
        let size = size.screen().map(|side| side as u16);
        Ok(match self {
            Self::Gif => Box::new(gif::Gif::start(size, fps, beside)?),
            Self::Mp4 if IN_A_BROWSER => return Err(io::Error::other("a browser can record only a .gif")),
            Self::Mp4 => Box::new(mp4::Mp4::start(size, fps, &folder_beside(beside))?),
        })
    }
}
