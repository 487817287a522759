//! A finished picture in the window. It is moved and scaled to where the view is now, until a newer one comes.

use super::canvas::{Canvas, colour};
use eframe::egui::{self, Color32, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, pos2};
use teem_collatz::colours::Shade;
use teem_collatz::picture::Picture;
use teem_collatz::{Progress, Viewport};

/// Paints all of a picture. Once `progress` is stopped, it may be wrong.
pub fn image_of(picture: &impl Picture, progress: &Progress) -> ColorImage {
    let size = picture.size();
    ColorImage::from_rgb(size.map(|side| side as usize), picture.paint(0..size[1], progress).as_flattened())
}

/// Puts `image` in `texture`, whose memory is used again if it is the same size.
pub fn upload(context: &egui::Context, texture: Option<TextureHandle>, image: ColorImage) -> TextureHandle {
    match texture {
        Some(mut texture) if texture.resolution() == image.resolution() => {
            texture.set_partial([0, 0], image, TextureOptions::LINEAR);
            texture
        }
        _ => context.load_texture("collatz", image, TextureOptions::LINEAR),
    }
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub texture: TextureId,
    pub viewport: Viewport,
    pub size: [u32; 2],
}

impl Layer {
    pub fn pixel_size(self) -> f64 {
        self.viewport.pixel_size(self.size.map(f64::from))
    }

    /// Where its visible part lies in the window, and which part of the texture that is.
    fn placement(self, canvas: &Canvas, view: Viewport) -> Option<(Rect, Rect)> {
        let middle = view.pixel_of(self.viewport.center, canvas.screen);
        let scale = self.pixel_size() / view.pixel_size(canvas.screen);
        let [across, down] =
            [0, 1].map(|axis| Span::cut(middle[axis], f64::from(self.size[axis]) * scale, canvas.screen[axis]));
        let (across, down) = across.zip(down)?;
        let [min, max] = [0, 1].map(|end| canvas.position([across.pixels[end], down.pixels[end]]));
        let [from, to] = [0, 1].map(|end| pos2(across.shares[end], down.shares[end]));
        Some((Rect { min, max }, Rect::from_min_max(from, to)))
    }
}

/// Draws the `layers`, topmost first, on a background. Each shows only where the others leave room, since a software
/// driver takes as long again for every layer that covers the canvas.
pub fn draw(canvas: &Canvas, layers: impl IntoIterator<Item = Layer>, view: Viewport, background: Shade) {
    let mut bare = vec![canvas.rect];
    let mut shown = Vec::new();
    for layer in layers {
        let Some((place, part)) = layer.placement(canvas, view) else { continue };
        shown.extend(bare.iter().map(|&room| (room, layer.texture, place, part)));
        // Its rim may cover only a part of a pixel, so what lies below reaches a little under it.
        let covered = place.shrink(1.0);
        if covered.is_positive() {
            bare = bare.into_iter().flat_map(|room| round_about(covered, room)).filter(Rect::is_positive).collect();
        }
    }
    for room in bare {
        canvas.painter.rect_filled(room, 0.0, colour(background));
    }
    for (room, texture, place, part) in shown.into_iter().rev() {
        canvas.painter.with_clip_rect(room).image(texture, place, part, Color32::WHITE);
    }
}

/// What is left of `room` above, below and beside a `hole`.
fn round_about(hole: Rect, room: Rect) -> [Rect; 4] {
    let hole = Rect { min: room.clamp(hole.min), max: room.clamp(hole.max) };
    let level = Rect::from_x_y_ranges(room.x_range(), hole.y_range());
    [
        room.with_max_y(hole.top()),
        room.with_min_y(hole.bottom()),
        level.with_max_x(hole.left()),
        level.with_min_x(hole.right()),
    ]
}

/// The part of a picture that is on the canvas, along one axis.
struct Span {
    pixels: [f64; 2],
    /// The same two ends, as shares of the picture's length.
    shares: [f32; 2],
}

impl Span {
    /// It works in f64, because a picture can be far larger than f32 can place.
    fn cut(middle: f64, length: f64, screen: f64) -> Option<Self> {
        let start = middle - length / 2.0;
        let pixels = [start.max(0.0), (start + length).min(screen)];
        let shares = pixels.map(|pixel| ((pixel - start) / length) as f32);
        (pixels[0] < pixels[1]).then_some(Self { pixels, shares })
    }
}
