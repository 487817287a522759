//! Which part of the plane a screen shows.

use teem_core::board::{Rect, View};

/// Positions are fixed-point numbers, which are as precise far from the origin as near it.
const FRACTION_BITS: u32 = 24;
const ONE_CELL: f64 = (1u64 << FRACTION_BITS) as f64;

/// From one row of hexagons to the next, if each is one wide.
const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    centre: [i128; 2],
    /// Pixels a cell.
    pub scale: f64,
    /// The screen's width and height, in pixels.
    pub screen: [f64; 2],
    /// Whether each row lies half a cell to the left of the one above, so that cells are hexagons.
    pub is_hexagonal: bool,
}

impl Camera {
    /// A camera that shows all of `rect` in squares, as large as it can.
    pub fn fitting(rect: Rect, screen: [f64; 2]) -> Self {
        Self { centre: [0; 2], scale: 1.0, screen, is_hexagonal: false }.fitted_to(rect)
    }

    /// The same screen, showing all of `rect`.
    pub fn fitted_to(self, rect: Rect) -> Self {
        let middle = |start: i64, end: i64| (i128::from(start) + i128::from(end)) << (FRACTION_BITS - 1);
        let [width, height] = self.slanted([rect.width() as f64, -(rect.height() as f64)]);
        let scale = (self.screen[0] / width).min(self.screen[1] / -height);
        Self { centre: [middle(rect.left, rect.right), middle(rect.top, rect.bottom)], scale, ..self }
    }

    /// Another screen that shows at least as much, as large as it can.
    pub fn enlarged_to(self, screen: [f64; 2]) -> Self {
        // A film's sides are rounded to even numbers, which should not make its cells uneven.
        let is_alike = [0, 1].iter().all(|&axis| (screen[axis] - self.screen[axis]).abs() < 2.0);
        let factor = if is_alike { 1.0 } else { (screen[0] / self.screen[0]).min(screen[1] / self.screen[1]) };
        Self { screen, scale: self.scale * factor, ..self }
    }

    /// A distance on the plane, as it lies on the screen. Mirrored in `shaders/present.wgsl`.
    fn slanted(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.is_hexagonal { [x - y / 2.0, y * HEXAGON_ROW] } else { [x, y] }
    }

    fn upright(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.is_hexagonal { [x + y / HEXAGON_ROW / 2.0, y / HEXAGON_ROW] } else { [x, y] }
    }

    fn position(&self, pixel: [f64; 2]) -> [i128; 2] {
        let cells = self.upright([0, 1].map(|axis| (pixel[axis] - self.screen[axis] / 2.0) / self.scale));
        [0, 1].map(|axis| self.centre[axis] + (cells[axis] * ONE_CELL).floor() as i128)
    }

    pub fn cell_at(&self, pixel: [f64; 2]) -> [i64; 2] {
        let whole = |position: i128| (position >> FRACTION_BITS).clamp(-1 << 62, 1 << 62) as i64;
        if !self.is_hexagonal {
            return self.position(pixel).map(whole);
        }
        // A hexagon is all that lies nearest to its middle, and that is one of the four middles round the point.
        let from_a_middle = self.position(pixel).map(|position| position - (1 << (FRACTION_BITS - 1)));
        let [x, y] = from_a_middle.map(|position| position.rem_euclid(1 << FRACTION_BITS) as f64 / ONE_CELL);
        let distance = |&[dx, dy]: &[u8; 2]| {
            let [across, down] = self.slanted([x - f64::from(dx), y - f64::from(dy)]);
            across * across + down * down
        };
        let middles = [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter();
        let nearest = middles.min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or_default();
        [0, 1].map(|axis| whole(from_a_middle[axis]) + i64::from(nearest[axis]))
    }

    /// Where a cell's top-left corner lies on the screen. A hexagon's is that of the rhombus with the same middle.
    pub fn pixel_of(&self, cell: [i64; 2]) -> [f64; 2] {
        let cells =
            [0, 1].map(|axis| ((i128::from(cell[axis]) << FRACTION_BITS) - self.centre[axis]) as f64 / ONE_CELL);
        let cells = self.slanted(cells);
        [0, 1].map(|axis| cells[axis] * self.scale + self.screen[axis] / 2.0)
    }

    /// Moves the picture by `pixels`.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.centre = self.position([0, 1].map(|axis| self.screen[axis] / 2.0 - pixels[axis]));
    }

    /// Changes the scale, keeping what is under `pixel` there.
    pub fn zoom_about(&mut self, pixel: [f64; 2], scale: f64) {
        let offset = [0, 1].map(|axis| pixel[axis] - self.screen[axis] / 2.0);
        self.pan(offset.map(|pixels| -pixels));
        self.scale = scale;
        self.pan(offset);
    }

    pub fn centre_on(&mut self, rect: Rect) {
        self.centre = self.fitted_to(rect).centre;
    }

    /// Brings the middle of the screen back onto `rect`.
    pub fn stay_over(&mut self, rect: Rect) {
        let fixed = |cell: i64| i128::from(cell) << FRACTION_BITS;
        self.centre[0] = self.centre[0].clamp(fixed(rect.left), fixed(rect.right));
        self.centre[1] = self.centre[1].clamp(fixed(rect.top), fixed(rect.bottom));
    }

    /// The bounds of the cells that the screen shows, and `margin` pixels beyond.
    pub fn cells_in_view(&self, margin: f64) -> Rect {
        let [left, top] = self.cell_at([-margin; 2]);
        let [right, bottom] = self.cell_at(self.screen.map(|side| side + margin));
        // Hexagons of the next row and column reach in between those at the corners.
        Rect::spanning(left..right + 1, top..bottom + 1).grown(self.is_hexagonal.into())
    }

    /// The blocks that cover what the screen shows of `board`, and `margin` pixels beyond. A block is
    /// never smaller than a pixel, so that none falls between two.
    pub fn view(&self, board: Rect, margin: f64) -> View {
        self.view_in_blocks((-self.scale.log2() - 1e-9).ceil(), board, margin)
    }

    /// The same for a picture that blends blocks. They are then as near to a pixel as they can be.
    pub fn fine_view(&self, board: Rect, margin: f64) -> View {
        self.view_in_blocks((-self.scale.log2()).round(), board, margin)
    }

    fn view_in_blocks(&self, shift: f64, board: Rect, margin: f64) -> View {
        let shift = shift.clamp(0.0, 60.0) as u32;
        let visible = self.cells_in_view(margin).intersection(board);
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
    fn a_hexagon_touches_the_six_cells_that_a_hexagonal_rule_counts() {
        let camera = Camera { is_hexagonal: true, ..Camera::fitting(Rect::new(-4, -4, 9, 9), [900.0; 2]) };
        let round_the_middle = |radius: f64| {
            let angles = (0..6).map(|sixth| f64::from(sixth) * std::f64::consts::FRAC_PI_3);
            angles
                .map(|angle| camera.cell_at([450.0 + radius * angle.cos(), 450.0 + radius * angle.sin()]))
                .collect::<Vec<_>>()
        };
        assert_eq!(round_the_middle(49.0), [[0, 0]; 6]);
        assert_eq!(round_the_middle(51.0), [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]]);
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
