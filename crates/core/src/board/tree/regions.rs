//! Reading, writing and viewing parts of a tree.

use super::{BLOCK_LEVEL, EMPTY, Extent, Id, LEAF_LEVEL, Nodes, QUARTERS, Rows, Store, Tree};
use crate::board::{Bitmap, Cells, Rect, Tally, View, bit_range};
use crate::rule::MOST_PLANES;
use num_bigint::BigInt;

/// The level of [`Rect::PLANE`].
const NEAR_LEVEL: u32 = 62;

/// Where a node lies.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub x: i64,
    pub y: i64,
    pub level: u32,
}

impl Square {
    fn centred(level: u32) -> Self {
        Self { x: -1 << (level - 1), y: -1 << (level - 1), level }
    }

    fn rect(self) -> Rect {
        Rect::new(self.x, self.y, 1 << self.level, 1 << self.level)
    }

    fn quarters(self) -> [Self; 4] {
        let level = self.level - 1;
        QUARTERS.map(|(dx, dy)| Self { x: self.x + (dx << level), y: self.y + (dy << level), level })
    }
}

impl Tree {
    /// The quarters of the part of the tree that 64 bits can address. They meet at the origin.
    pub(super) fn near_quarters(&self) -> [(Id, Square); 4] {
        let squares = Square::centred(self.level.min(NEAR_LEVEL)).quarters();
        [0, 1, 2, 3].map(|quarter| {
            let inwards = |id, _| self.store.children(id)[3 - quarter];
            ((NEAR_LEVEL..self.level).fold(self.store.children(self.root)[quarter], inwards), squares[quarter])
        })
    }

    /// Replaces that part, once it has grown to hold `rect`.
    fn change_near(&mut self, rect: Rect, change: impl FnOnce(&mut Store, Id, Square) -> Id) {
        fn descend(store: &mut Store, id: Id, level: u32, change: impl FnOnce(&mut Store, Id, Square) -> Id) -> Id {
            if level <= NEAR_LEVEL {
                return change(store, id, Square::centred(level));
            }
            let centre = store.centre(id, level);
            let centre = descend(store, centre, level - 1, change);
            let quarters = [0, 1, 2, 3].map(|quarter| {
                let mut children = store.children(store.children(id)[quarter]);
                children[3 - quarter] = store.children(centre)[quarter];
                store.join(children)
            });
            store.join(quarters)
        }
        while self.level < NEAR_LEVEL && !Square::centred(self.level).rect().encloses(rect) {
            self.grow_to(self.level + 1);
        }
        self.root = descend(&mut self.store, self.root, self.level, change);
    }

    /// Each node of `level` that has live cells and touches `rect`, as `(id, x, y)`. A tree that is too small to have
    /// such nodes gives its quarters.
    pub fn nodes(&self, rect: Rect, level: u32) -> impl Iterator<Item = (Id, i64, i64)> + '_ {
        let mut unvisited: Vec<_> = self.near_quarters().into_iter().rev().collect();
        std::iter::from_fn(move || {
            while let Some((id, square)) = unvisited.pop() {
                if id == EMPTY || square.rect().intersection(rect).is_none() {
                    continue;
                } else if square.level <= level {
                    return Some((id, square.x, square.y));
                }
                unvisited.extend(self.store.children(id).into_iter().zip(square.quarters()).rev());
            }
            None
        })
    }

    pub fn read(&self, rect: Rect, planes: usize) -> Vec<Bitmap> {
        let mut planes = Bitmap::planes(rect, planes);
        self.draw(&mut planes);
        planes
    }

    /// Puts into some empty bit planes the cells that fall inside them.
    pub fn draw(&self, planes: &mut [Bitmap]) {
        for (id, x, top) in self.nodes(planes[0].rect(), BLOCK_LEVEL) {
            planes.iter_mut().zip(self.store.block(id)).for_each(|(bitmap, rows)| bitmap.set_block(x, top, &rows));
        }
    }

    /// Replaces the cells in the rectangle of some bit planes.
    pub fn write(&mut self, planes: &[Bitmap]) {
        self.replace(planes[0].rect(), planes);
    }

    pub fn clear(&mut self, rect: Rect) {
        self.replace(rect, &[]);
    }

    fn replace(&mut self, rect: Rect, planes: &[Bitmap]) {
        fn replace(store: &mut Store, id: Id, square: Square, rect: Rect, planes: &[Bitmap]) -> Id {
            let Some(shared) = square.rect().intersection(rect) else { return id };
            if planes.is_empty() && (id == EMPTY || shared == square.rect()) {
                return EMPTY;
            }
            if square.level > BLOCK_LEVEL {
                let children = store.children(id);
                let quarters = square.quarters();
                let children =
                    [0, 1, 2, 3].map(|quarter| replace(store, children[quarter], quarters[quarter], rect, planes));
                return store.join(children);
            }
            let kept = !bit_range(rect.left - square.x, rect.right - square.x);
            change_block(store, id, planes.len(), |plane, rows| {
                let bitmap = planes.get(plane);
                for y in shared.rows() {
                    let row = &mut rows[(y - square.y) as usize];
                    *row = *row & kept
                        | bitmap.map_or(0, |bitmap| bitmap.row(y)[(square.x - bitmap.origin()) as usize / 64]);
                }
            })
        }
        self.change_near(rect, |store, id, square| replace(store, id, square, rect, planes));
    }

    /// Gives `cells`, moved by `(dx, dy)`, their states, or makes them dead unless `alive`.
    pub fn paint(&mut self, cells: &Cells, (dx, dy): (i64, i64), alive: bool) {
        for (plane, cells) in cells.planes().enumerate().take(if alive { MOST_PLANES } else { 1 }) {
            let words = cells.words().map(|(x, y, bits)| (x + dx, y + dy, bits));
            self.paint_plane(words.filter(|&(x, y, _)| Rect::PLANE.grown(-128).contains(x, y)), Brush { plane, alive });
        }
    }

    /// `words` are `(x, y, bits)` in reading order.
    fn paint_plane(&mut self, words: impl Iterator<Item = (i64, i64, u64)>, brush: Brush) {
        const MOST_BLOCKS: usize = 1 << 15;
        // Up to a band of blocks at a time, by column.
        let mut band = std::collections::BTreeMap::<i64, [u64; 64]>::new();
        let mut words = words.peekable();
        while let Some((x, y, bits)) = words.next() {
            let spread = u128::from(bits) << (x & 63);
            for (x, half) in [(x & !63, spread as u64), ((x & !63) + 64, (spread >> 64) as u64)] {
                if half != 0 {
                    band.entry(x).or_insert([0; 64])[(y & 63) as usize] |= half;
                }
            }
            if band.len() >= MOST_BLOCKS || words.peek().is_none_or(|next| next.1 >> 6 != y >> 6) {
                let blocks: Vec<_> = std::mem::take(&mut band).into_iter().collect();
                let Some(((left, _), (last, _))) = blocks.first().zip(blocks.last()) else { continue };
                let rect = Rect::spanning(*left..last + 64, y & !63..(y & !63) + 64);
                self.change_near(rect, |store, id, square| paint_band(store, id, square, y, &blocks, brush));
            }
        }
    }

    /// Moves the cells near the origin and, if they would still not fit [`Rect::PLANE`], renumbers the
    /// levels as if each cell were a square of many. Returns their bounds. The tree is then good only for
    /// tallies of a view that shows them all.
    pub fn bring_into_view(&mut self) -> Rect {
        self.move_to_origin();
        let [_, _, width, height] = self.extent().unwrap_or_default().0;
        let dropped = self.level.saturating_sub(NEAR_LEVEL - 2);
        self.level -= dropped;
        Extent([BigInt::ZERO, BigInt::ZERO, ((width - 1) >> dropped) + 1, ((height - 1) >> dropped) + 1]).clamped()
    }

    /// The live cells in each block of a view.
    pub fn tallies(&mut self, view: View) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); view.blocks.area() as usize];
        if view.shift >= LEAF_LEVEL {
            let nodes: Vec<_> = self.nodes(view.cells(), view.shift).collect();
            for (id, x, y) in nodes {
                let tally = Tally { occupied: self.store.population(id), sum: self.store.state_sum(id) };
                tallies[view.blocks.index_of(x >> view.shift, y >> view.shift)] = tally;
            }
            return tallies;
        }
        for (id, x, y) in self.nodes(view.cells(), LEAF_LEVEL) {
            view.count_leaf(self.store.leaf(id), x, y, &mut |block, count| tallies[block].occupied += count);
            for (bit, rows) in self.store.planes(self.store.deeper(id)).enumerate() {
                view.count_leaf(rows, x, y, &mut |block, count| tallies[block].sum += count << bit);
            }
        }
        tallies
    }
}

/// It sets or clears bits of one plane, and clears them in the deeper ones.
#[derive(Clone, Copy)]
struct Brush {
    plane: usize,
    alive: bool,
}

/// Calls `change(plane, rows)` on each plane that a block has, and on at least `fewest`.
fn change_block(store: &mut Store, id: Id, fewest: usize, change: impl Fn(usize, &mut Rows)) -> Id {
    let mut planes: Vec<_> = store.block(id).collect();
    planes.resize(planes.len().max(fewest), [0; 64]);
    planes.iter_mut().enumerate().for_each(|(plane, rows)| change(plane, rows));
    store.add_block(&planes)
}

/// `blocks` are `(x, rows)` from left to right, in the band of blocks that holds row `y`.
fn paint_band(store: &mut Store, id: Id, square: Square, y: i64, blocks: &[(i64, Rows)], brush: Brush) -> Id {
    let from = |x: i64| blocks.partition_point(|block| block.0 < x);
    let blocks = &blocks[from(square.x)..from(square.rect().right)];
    if blocks.is_empty() || !square.rect().rows().contains(&y) {
        return id;
    }
    if square.level > BLOCK_LEVEL {
        let children = store.children(id);
        let quarters = square.quarters();
        let children =
            [0, 1, 2, 3].map(|quarter| paint_band(store, children[quarter], quarters[quarter], y, blocks, brush));
        return store.join(children);
    }
    change_block(store, id, brush.plane + 1, |plane, rows| {
        for (row, bits) in rows.iter_mut().zip(blocks[0].1).filter(|_| plane >= brush.plane) {
            *row = if brush.alive && plane == brush.plane { *row | bits } else { *row & !bits };
        }
    })
}
