//! Which part of the plane a screen shows.

use teem_core::board::{Rect, View};

/// Positions are fixed-point numbers, which are as precise far from the origin as near it.
const FRACTION_BITS: u32 = 24;
const ONE_CELL: f64 = (1u64 << FRACTION_BITS) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    centre: [i128; 2],
    /// Pixels a cell.
    pub scale: f64,
    /// The screen's width and height, in pixels.
    pub screen: [f64; 2],
}

impl Camera {
    /// A camera that shows all of `rect`, as large as it can.
    pub fn fitting(rect: Rect, screen: [f64; 2]) -> Self {
        let middle = |start: i64, end: i64| (i128::from(start) + i128::from(end)) << (FRACTION_BITS - 1);
        let scale = (screen[0] / rect.width() as f64).min(screen[1] / rect.height() as f64);
        Self { centre: [middle(rect.left, rect.right), middle(rect.top, rect.bottom)], scale, screen }
    }

    /// The same middle and scale on another screen.
    pub fn with_screen(self, screen: [f64; 2]) -> Self {
        Self { screen, ..self }
    }

    fn position(&self, axis: usize, pixel: f64) -> i128 {
        self.centre[axis] + ((pixel - self.screen[axis] / 2.0) / self.scale * ONE_CELL).floor() as i128
    }

    pub fn cell_at(&self, pixel: [f64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| (self.position(axis, pixel[axis]) >> FRACTION_BITS).clamp(-1 << 62, 1 << 62) as i64)
    }

    /// Where a cell's top-left corner lies on the screen.
    pub fn pixel_of(&self, cell: [i64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            let cells = ((i128::from(cell[axis]) << FRACTION_BITS) - self.centre[axis]) as f64 / ONE_CELL;
            cells * self.scale + self.screen[axis] / 2.0
        })
    }

    /// Moves the picture by `pixels`.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = [0, 1].map(|axis| self.position(axis, self.screen[axis] / 2.0 - pixels[axis]));
    }

    /// Changes the scale, keeping what is under `pixel` there.
    pub fn zoom_about(&mut self, pixel: [f64; 2], scale: f64) {
        let offset = [0, 1].map(|axis| pixel[axis] - self.screen[axis] / 2.0);
        self.pan(offset.map(|pixels| -pixels));
        self.scale = scale;
        self.pan(offset);
    }

    pub fn centre_on(&mut self, rect: Rect) {
        self.centre = Self::fitting(rect, self.screen).centre;
    }

    /// Brings the middle of the screen back onto `rect`.
    pub fn stay_over(&mut self, rect: Rect) {
        let fixed = |cell: i64| i128::from(cell) << FRACTION_BITS;
        self.centre[0] = self.centre[0].clamp(fixed(rect.left), fixed(rect.right));
        self.centre[1] = self.centre[1].clamp(fixed(rect.top), fixed(rect.bottom));
    }

    /// The blocks that cover what the screen shows of `board`, and `margin` pixels beyond. A block is
    /// never smaller than a pixel, so that none falls between two.
    pub fn view(&self, board: Rect, margin: f64) -> View {
        let shift = (-self.scale.log2() - 1e-9).ceil().clamp(0.0, 60.0) as u32;
        let [left, top] = self.cell_at([-margin; 2]);
        let [right, bottom] = self.cell_at(self.screen.map(|side| side + margin));
        let visible = Rect::spanning(left..right + 1, top..bottom + 1).intersection(board);
        View { blocks: visible.map_or(Rect::default(), |cells| cells.blocks(shift, shift)), shift }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer() {
        let mut camera = Camera::fitting(Rect::new(1 << 60, -5000, 10_000, 10_000), [800.0, 600.0]);
        let pointer = [123.4, 456.7];
        let cell = camera.cell_at(pointer);
        for _ in 0..40 {
            camera.zoom_about(pointer, camera.scale * 1.2);
            assert_eq!(camera.cell_at(pointer), cell);
        }
        assert_eq!(camera.cell_at(camera.pixel_of(cell).map(|pixel| pixel + 0.5)), cell);
    }

    #[test]
    fn a_frame_is_no_larger_than_the_screen() {
        for side in [1, 700, 1024, 1025, 65_536, 1 << 30] {
            let board = Rect::new(-side / 2, -side / 2, side, side);
            let view = Camera::fitting(board, [1024.0; 2]).view(board, 0.0);
            assert!(view.cells().encloses(board) && view.blocks.width() <= 1025, "{side}");
            assert!(view.shift == 0 || view.blocks.width() > 512, "{side}");
        }
    }
}
