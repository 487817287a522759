//! The small shapes that the device can count by itself, as the hash table of `shaders/soups/shapes.wgsl`.

use bytemuck::{Pod, Zeroable};
use teem_engines::isolation::Cell;
use teem_engines::soups::Motion;

pub(super) const SHAPE_SIDE: i16 = 12;
pub(super) const TABLE_SIZE: usize = 1 << 15;
const KEY_WORDS: usize = SHAPE_SIDE as usize / 2;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Shape {
    pub hull: [i32; 4],
    pub displacement: [i32; 2],
    pub period: i32,
    pub is_only_counted: u32,
    pub key: [u32; KEY_WORDS],
    pub padding: [u32; 2],
}

/// A shape is known by its place in the table, which never changes.
#[derive(Clone)]
pub(crate) struct ShapeTable {
    pub(super) shapes: Vec<Shape>,
    used: usize,
}

impl ShapeTable {
    pub fn new() -> Self {
        Self { shapes: vec![Shape::zeroed(); TABLE_SIZE], used: 0 }
    }

    /// Adds some cells that are counted from their corner. `None` if they are too large, are there already, or find
    /// no room.
    pub fn add(&mut self, cells: &[Cell], motion: impl FnOnce() -> Option<Motion>) -> Option<usize> {
        let is_small = cells.iter().all(|cell| cell.x.max(cell.y) < SHAPE_SIDE);
        (is_small && self.used < TABLE_SIZE / 2).then_some(())?;
        let mut shape = Shape::zeroed();
        cells.iter().for_each(|cell| shape.key[cell.y as usize / 2] |= 1 << (cell.x + cell.y % 2 * 16));
        let hash = shape.key.iter().fold(0, |hash: u32, word| (hash ^ hash >> 15 ^ word).wrapping_mul(0x9e37_79b1));
        let mut place = (hash >> 16) as usize % TABLE_SIZE;
        while self.shapes[place].key[0] != 0 {
            (self.shapes[place].key != shape.key).then_some(())?;
            place = (place + 1) % TABLE_SIZE;
        }
        if let Some(Motion { hull, displacement, period }) = motion() {
            shape.hull = [hull.left, hull.top, hull.right, hull.bottom].map(|side| side as i32);
            shape.displacement = displacement.map(|cells| cells as i32);
            shape.period = period as i32;
        }
        self.shapes[place] = shape;
        self.used += 1;
        Some(place)
    }

    /// From now on the device counts this shape, and does not say which soups it came from.
    pub fn only_count(&mut self, shape: usize) {
        self.shapes[shape].is_only_counted = 1;
    }
}
