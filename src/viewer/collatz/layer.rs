//! A finished picture in the window. It is moved and scaled to where the view is now, until a newer one comes.

use super::canvas::Canvas;
use eframe::egui::{self, Color32, ColorImage, TextureHandle, TextureId, TextureOptions, pos2};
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

    pub fn draw(self, canvas: &Canvas, view: Viewport) {
        let middle = view.pixel_of(self.viewport.center, canvas.screen);
        let scale = self.pixel_size() / view.pixel_size(canvas.screen);
        let [across, down] =
            [0, 1].map(|axis| Span::cut(middle[axis], f64::from(self.size[axis]) * scale, canvas.screen[axis]));
        if let Some(across) = across
            && let Some(down) = down
        {
            let [min, max] = [0, 1].map(|end| canvas.position([across.pixels[end], down.pixels[end]]));
            let [from, to] = [0, 1].map(|end| pos2(across.shares[end], down.shares[end]));
            canvas.painter.image(
                self.texture,
                egui::Rect { min, max },
                egui::Rect::from_min_max(from, to),
                Color32::WHITE,
            );
        }
    }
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
