//! Looking at the tiles, as far into the round as the board stands.

use super::change::Change;
use super::fleet::Fleet;
use super::store::Id;
use super::tiling::{HALO, ROWS, Rows};
use super::window::{Scene, Stepper};
use super::{TASK, Tiles};
use std::sync::Mutex;
use teem_core::board::{Bitmap, Cells, Rect, Tally, Tree, View, bit_range};

impl Tiles {
    /// Calls `visit` with each tile's planes, some generations into the round, and how they differ from those at
    /// its start. The round must be ready, unless they are none.
    pub(super) fn visit_tiles(
        &self,
        stepper: &mut dyn Stepper,
        tiles: &[Id],
        generations: usize,
        visit: &mut dyn FnMut(Id, &[Rows], Change),
    ) {
        let present = self.store.present();
        if generations == 0 {
            return tiles.iter().for_each(|&id| visit(id, present.planes(id), Change::default()));
        }
        let scene =
            Scene { present, tiling: &self.store.tiling, rim: self.rim.as_ref(), kernel: &self.kernel, odd: self.odd };
        let mut buffer = vec![[0; ROWS]; tiles.len().min(TASK) * self.kernel.rule.planes];
        let mut targets: Vec<_> = buffer.chunks_mut(self.kernel.rule.planes).collect();
        let mut changes = [Change::default(); TASK];
        for tiles in tiles.chunks(TASK) {
            stepper.step(&scene, tiles, generations, &mut targets[..tiles.len()], &mut changes);
            for ((&id, planes), change) in tiles.iter().zip(&targets).zip(changes) {
                visit(id, planes, change);
            }
        }
    }

    /// [`Tiles::visit_tiles`] on all threads, with a result for each tile.
    pub(super) fn map_tiles<R: Send>(
        &self,
        tiles: &[Id],
        generations: usize,
        make: impl Fn(Id, &[Rows], Change) -> R + Sync,
    ) -> Vec<R> {
        let parts = self.crew.share(tiles.chunks(TASK).collect(), |stepper, tiles: &[Id]| {
            let mut results = Vec::with_capacity(tiles.len());
            self.visit_tiles(stepper, tiles, generations, &mut |id, planes, change| {
                results.push(make(id, planes, change))
            });
            results
        });
        parts.into_iter().flatten().collect()
    }

    /// The cells that a tile owns.
    pub(super) fn cells_of(&self, id: Id) -> Rect {
        self.store.tiling.cells_of(self.store.tile(id).place)
    }

    /// Adds the cells of some tiles to a bitmap of each plane.
    fn draw(&self, stepper: &mut dyn Stepper, tiles: &[Id], bitmaps: &mut [Bitmap]) {
        self.visit_tiles(stepper, tiles, self.phase, &mut |id, planes, _| {
            let own = self.cells_of(id);
            let Some(shared) = own.intersection(bitmaps[0].rect()) else { return };
            let first_bit = shared.left - own.left + HALO as i64;
            let within = bit_range(0, shared.width());
            for (bitmap, rows) in bitmaps.iter_mut().zip(planes) {
                let rows = &rows[(shared.top - own.top) as usize..][..shared.height() as usize];
                bitmap.add_column(shared.left, shared.top, rows.iter().map(|row| row >> first_bit & within));
            }
        });
    }

    pub(super) fn draw_patch(&self, stepper: &mut dyn Stepper, cells: Rect) -> Vec<Bitmap> {
        let mut bitmaps = Bitmap::planes(cells, self.kernel.rule.planes);
        self.draw(stepper, &self.store.covering(cells), &mut bitmaps);
        bitmaps
    }

    /// Cuts tiles that are in reading order into rows.
    fn in_rows<'a>(&self, tiles: &'a [Id]) -> Vec<&'a [Id]> {
        tiles.chunk_by(|&a, &b| self.store.tile(a).place.1 == self.store.tile(b).place.1).collect()
    }

    /// If not, `cells` are all dead.
    pub fn has_any_in(&self, cells: Rect) -> bool {
        self.store.any_covering(cells, |_| true)
    }

    /// Each of the rule's bit planes.
    pub fn read(&self, rect: Rect) -> Vec<Bitmap> {
        let whole = Mutex::new(Bitmap::planes(rect, self.kernel.rule.planes));
        let tiles = self.store.covering(rect);
        self.crew.share(self.in_rows(&tiles), |stepper, tiles| {
            let own = self.cells_of(tiles[0]);
            let strip = Rect { top: own.top.max(rect.top), bottom: own.bottom.min(rect.bottom), ..rect };
            let mut parts = Bitmap::planes(strip, self.kernel.rule.planes);
            self.draw(stepper, tiles, &mut parts);
            for (bitmap, part) in whole.lock().expect("no holder panics").iter_mut().zip(parts) {
                strip.rows().for_each(|y| bitmap.row_mut(y).copy_from_slice(part.row(y)));
            }
        });
        whole.into_inner().expect("no holder panics")
    }

    /// The occupied cells in each block of a view, and the sum of their states less one.
    pub fn tallies(&self, view: View) -> Vec<Tally> {
        let whole = Mutex::new(vec![Tally::default(); view.blocks.area() as usize]);
        let tiles = self.store.covering(view.cells());
        self.crew.share(self.in_rows(&tiles), |stepper, tiles| {
            let cells = self.cells_of(tiles[0]).union(self.cells_of(tiles[tiles.len() - 1]));
            let blocks = cells.blocks(view.shift, view.shift).intersection(view.blocks).expect("the tiles are in view");
            let mut part = vec![Tally::default(); blocks.area() as usize];
            self.visit_tiles(stepper, tiles, self.phase, &mut |id, planes, _| {
                tally(self.cells_of(id), planes, View { blocks, ..view }, &mut part);
            });
            let mut whole = whole.lock().expect("no holder panics");
            for (y, row) in blocks.rows().zip(part.chunks(blocks.width() as usize)) {
                let sums = &mut whole[view.blocks.index_of(blocks.left, y)..];
                sums.iter_mut().zip(row).for_each(|(sum, &tally)| *sum += tally);
            }
        });
        let mut whole = whole.into_inner().expect("no holder panics");
        for (cells, (dx, dy), _) in self.ships().filter(|(_, _, bounds)| bounds.intersection(view.cells()).is_some()) {
            for (run, state) in cells.state_runs() {
                let blocks = (run.x..run.x + run.length).map(|x| ((x + dx) >> view.shift, (run.y + dy) >> view.shift));
                for (x, y) in blocks.filter(|&(x, y)| view.blocks.contains(x, y)) {
                    whole[view.blocks.index_of(x, y)] += Tally { occupied: 1, sum: u64::from(state - 1) };
                }
            }
        }
        whole
    }

    fn ships(&self) -> impl Iterator<Item = (&Cells, (i64, i64), Rect)> {
        self.fleet().into_iter().flat_map(Fleet::sights)
    }

    /// A rectangle round every tile and ship.
    pub fn bounds(&self) -> Option<Rect> {
        let places = self.store.all().map(|id| self.store.tile(id).place);
        let places = places.map(|(column, row)| Rect::new(column.into(), row.into(), 1, 1)).reduce(Rect::union);
        let corners =
            places.into_iter().flat_map(|places| [(places.left, places.top), (places.right - 1, places.bottom - 1)]);
        let corners = corners.map(|(column, row)| self.store.tiling.cells_of((column as i32, row as i32)));
        corners.chain(self.ships().map(|(_, _, bounds)| bounds)).reduce(Rect::union)
    }

    /// Adds every cell, ships included, to a tree that has none.
    pub fn add_to_tree(&self, tree: &mut Tree) {
        // A patch's width and height as powers of two, and how many are held at once.
        const WIDE: u32 = 8;
        const HIGH: u32 = 6;
        const PATCHES_AT_ONCE: usize = 512;
        let patches = self.store.all().flat_map(|id| self.cells_of(id).blocks(WIDE, HIGH).positions());
        let mut patches: Vec<_> = patches.map(|(x, y)| (y, x)).collect();
        patches.sort_unstable();
        patches.dedup();
        for patches in patches.chunks(PATCHES_AT_ONCE) {
            let drawn = self.crew.share(patches.to_vec(), |stepper, (y, x)| {
                self.draw_patch(stepper, Rect::new(x << WIDE, y << HIGH, 1 << WIDE, 1 << HIGH))
            });
            drawn.iter().for_each(|planes| tree.write(planes));
        }
        self.ships().for_each(|(cells, offset, _)| tree.paint(cells, offset, true));
    }
}

/// Adds a tile that owns the cells `own` to the tallies of a view.
fn tally(own: Rect, planes: &[Rows], view: View, tallies: &mut [Tally]) {
    let origin = own.left - HALO as i64;
    for (row, y) in own.rows().enumerate().filter(|(_, y)| view.blocks.rows().contains(&(y >> view.shift))) {
        let mut uncounted = planes[0][row];
        while uncounted != 0 {
            let column = (origin + i64::from(uncounted.trailing_zeros())) >> view.shift;
            let block = uncounted & bit_range(0, ((column + 1) << view.shift) - origin);
            uncounted ^= block;
            if view.blocks.columns().contains(&column) {
                let count = |rows: &Rows| u64::from((rows[row] & block).count_ones());
                let sum = planes[1..].iter().rev().fold(0, |sum, rows| 2 * sum + count(rows));
                tallies[view.blocks.index_of(column, y >> view.shift)] += Tally { occupied: count(&planes[0]), sum };
            }
        }
    }
}
