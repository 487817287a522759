//! Rectangles of cells.

use std::ops::Range;

/// The cells with `left <= x < right` and `top <= y < bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// The part of the infinite plane that can be drawn on and looked at. Patterns can go further.
    pub const PLANE: Self = Self { left: -1 << 61, top: -1 << 61, right: 1 << 61, bottom: 1 << 61 };

    pub fn new(left: i64, top: i64, width: i64, height: i64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn spanning(columns: Range<i64>, rows: Range<i64>) -> Self {
        Self { left: columns.start, top: rows.start, right: columns.end, bottom: rows.end }
    }

    pub fn width(self) -> i64 {
        self.right - self.left
    }

    pub fn height(self) -> i64 {
        self.bottom - self.top
    }

    pub fn area(self) -> u64 {
        (self.width() as u64).saturating_mul(self.height() as u64)
    }

    pub fn columns(self) -> Range<i64> {
        self.left..self.right
    }

    pub fn rows(self) -> Range<i64> {
        self.top..self.bottom
    }

    #[inline]
    pub fn contains(self, x: i64, y: i64) -> bool {
        self.columns().contains(&x) && self.rows().contains(&y)
    }

    /// The place of `(x, y)` in reading order.
    pub fn index_of(self, x: i64, y: i64) -> usize {
        ((y - self.top) * self.width() + x - self.left) as usize
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self::new(self.left + dx, self.top + dy, self.width(), self.height())
    }

    #[inline]
    pub fn grown(self, margin: i64) -> Self {
        Self::spanning(self.left - margin..self.right + margin, self.top - margin..self.bottom + margin)
    }

    /// What is left without some `margins`, which are whole rows at its top or its bottom.
    pub fn within(self, margins: &[Self]) -> Self {
        margins.iter().fold(self, |rest, margin| match margin.top == rest.top {
            true => Self { top: margin.bottom, ..rest },
            false => Self { bottom: margin.top, ..rest },
        })
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self::spanning(
            self.left.max(other.left)..self.right.min(other.right),
            self.top.max(other.top)..self.bottom.min(other.bottom),
        );
        (shared.width() > 0 && shared.height() > 0).then_some(shared)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::spanning(
            self.left.min(other.left)..self.right.max(other.right),
            self.top.min(other.top)..self.bottom.max(other.bottom),
        )
    }

    /// The aligned blocks of 2^`x_shift` by 2^`y_shift` cells that this rectangle touches.
    #[inline]
    pub fn blocks(self, x_shift: u32, y_shift: u32) -> Self {
        Self::spanning(
            self.left >> x_shift..((self.right - 1) >> x_shift) + 1,
            self.top >> y_shift..((self.bottom - 1) >> y_shift) + 1,
        )
    }

    /// Every `(x, y)`, in reading order.
    pub fn positions(self) -> impl Iterator<Item = (i64, i64)> {
        self.rows().flat_map(move |y| self.columns().map(move |x| (x, y)))
    }

    /// The outermost cells: the top row, the bottom row, then the left and right columns with their corners again.
    pub fn outline(self) -> impl Iterator<Item = (i64, i64)> {
        let rows = [self.top, self.bottom - 1].into_iter().flat_map(move |y| self.columns().map(move |x| (x, y)));
        rows.chain([self.left, self.right - 1].into_iter().flat_map(move |x| self.rows().map(move |y| (x, y))))
    }

    /// Where a cell comes in [`Rect::outline`]. Mirrored by `shaders/tile.wgsl`.
    pub fn outline_index(self, x: i64, y: i64) -> usize {
        let x = x - self.left;
        let y = y - self.top;
        let width = self.width();
        let height = self.height();
        (match (x, y) {
            (_, 0) => x,
            _ if y == height - 1 => width + x,
            (0, _) => 2 * width + y,
            _ => 2 * width + height + y,
        }) as usize
    }

    pub fn outline_length(self) -> u64 {
        2 * (self.width() + self.height()) as u64
    }

    /// Cuts the rectangle, in reading order, into pieces of `area` or less. They are whole rows if a row fits.
    pub fn pieces(self, area: i64) -> impl Iterator<Item = Self> {
        let width = self.width().clamp(1, area);
        let height = area / width;
        self.rows().step_by(height as usize).flat_map(move |top| {
            let lefts = self.columns().step_by(width as usize);
            lefts.filter_map(move |left| Self::new(left, top, width, height).intersection(self))
        })
    }

    /// Bands of whole rows, each small enough to hold packed in memory.
    pub fn bands(self) -> impl Iterator<Item = Self> {
        // A narrow row still takes a word or two.
        let row_bits = self.width() + 128;
        self.pieces(self.width() * ((1 << 25) / row_bits).max(1))
    }
}
