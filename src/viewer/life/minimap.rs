//! A small picture of everything, in a corner, with the part that is in view. A click or a drag on it goes there.

use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::style::ACCENT;
use eframe::egui::{
    self, Align2, Color32, ColorImage, Role, Sense, StrokeKind, TextureHandle, TextureOptions, WidgetInfo,
};
use std::sync::Arc;
use teem_core::board::{Frame, Rect};
use teem_pictures::{Camera, Colouring, Levels, Shot};

/// In points.
const SIDE: f32 = 132.0;
const INSET: f32 = 10.0;

/// A smaller canvas has no room for it.
const SMALLEST_CANVAS: f32 = 2.5 * SIDE;

#[derive(Default)]
pub struct Minimap {
    /// With what it was made from.
    picture: Option<(TextureHandle, Arc<Frame>, Colouring)>,
}

impl Minimap {
    /// Whether some of `whole` is out of sight.
    pub fn is_of_use(canvas: egui::Rect, navigator: &Navigator, whole: Rect) -> bool {
        canvas.size().min_elem() >= SMALLEST_CANVAS && !navigator.camera.cells_in_view(1.0).encloses(whole)
    }

    /// The part of the canvas in which a banner at the bottom stays clear of it.
    pub fn room_beside(canvas: egui::Rect) -> egui::Rect {
        const WIDE_ENOUGH_FOR_BOTH: f32 = 940.0;
        if canvas.width() < WIDE_ENOUGH_FOR_BOTH { canvas.with_max_x(canvas.right() - SIDE - INSET) } else { canvas }
    }

    pub fn show(
        &mut self,
        context: &egui::Context,
        canvas: egui::Rect,
        overview: &Arc<Frame>,
        colouring: &Colouring,
        navigator: &mut Navigator,
    ) {
        let mut colouring = colouring.clone();
        colouring.levels = Levels::suiting(overview);
        let texture = self.texture(context, overview, colouring);
        let map = Camera::fitting(overview.view.cells(), [SIDE.into(); 2]);
        let area = egui::Area::new(egui::Id::unique("minimap")).pivot(Align2::RIGHT_BOTTOM).fade_in(false);
        area.fixed_pos(canvas.shrink(INSET).right_bottom()).order(egui::Order::Middle).show(context, |ui| {
            let (square, response) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Minimap of the board"));
            // It is dimmed, so as not to draw the eye from the board.
            egui::Image::new(&texture).tint(Color32::from_gray(150)).paint_at(ui, square);
            ui.painter().rect_stroke(square, 0.0, (1.0, Color32::from_gray(110)), StrokeKind::Outside);
            let marker = view_marker(&map, navigator.camera.cells_in_view(0.0)).translate(square.min.to_vec2());
            ui.painter().rect_stroke(marker, 0.0, (3.0, Color32::BLACK), StrokeKind::Middle);
            ui.painter().rect_stroke(marker, 0.0, (1.5, ACCENT), StrokeKind::Middle);
            if let Some(pointer) = response.interact_pointer_pos() {
                let place = square.clamp(pointer) - square.min;
                navigator.look_at(map.cell_at([place.x.into(), place.y.into()]));
                context.request_repaint();
            }
        });
    }

    fn texture(&mut self, context: &egui::Context, overview: &Arc<Frame>, colouring: Colouring) -> TextureHandle {
        self.picture.take_if(|(_, frame, colours)| !Arc::ptr_eq(frame, overview) || *colours != colouring);
        let (texture, ..) = self.picture.get_or_insert_with(|| {
            // A pixel for each block loses none, and the texture's filter does the rest.
            let blocks = overview.view.blocks;
            let side = blocks.width().max(blocks.height()).max(SIDE as i64) as usize;
            let camera = Camera::fitting(overview.view.cells(), [side as f64; 2]);
            let pixels = Shot::of_frame(overview, camera, overview.view.cells(), colouring.clone()).into_rgb();
            let image = ColorImage::from_rgb([side; 2], &pixels.expect("a whole frame needs nothing more"));
            (context.load_texture("minimap", image, TextureOptions::LINEAR), overview.clone(), colouring)
        });
        texture.clone()
    }
}

/// Where the cells in view lie on the map. It is never too small to see, nor off the map.
fn view_marker(map: &Camera, in_view: Rect) -> egui::Rect {
    const SMALLEST: f32 = 5.0;
    let [first, last] = [[in_view.left, in_view.top], [in_view.right, in_view.bottom]].map(|cell| {
        let [x, y] = map.pixel_of(cell).map(|points| points.clamp(0.0, SIDE.into()) as f32);
        egui::pos2(x, y)
    });
    egui::Rect::from_center_size(first.lerp(last, 0.5), (last - first).max(egui::Vec2::splat(SMALLEST)))
}
