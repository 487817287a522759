//! Stepping any list of tiles at the full width of the processor.
//!
//! A tile's window is its cells with a halo from its eight neighbours. Each SIMD lane takes one window, from wherever
//! on the board, and all go through a round in the first-level cache. Each generation spoils one more ring of the
//! halo, and leaves out the rows that are spoilt.

use super::change::Change;
use super::kernel::step_life;
use super::rim::Rim;
use super::store::{Id, NOWHERE, Present, Tile, prefetch_rows};
use super::tiling::{Ends, HALO, ROUND, ROWS, Rows, Tiling};
use crate::kernels::Kernel;
use crate::simd::{Simd, lanes, lanes_mut};
use bytemuck::Zeroable;
use teem_core::board::{bit_range, prefetch};
use teem_core::rule::MOST_PLANES;

/// The rows above and below a tile's own. They hold the halo, and are whole vectors at any width.
const MARGIN: usize = 8;
const HEIGHT: usize = ROWS + 2 * MARGIN;

/// One bit plane of each lane's window.
type Windows<W> = [W; HEIGHT];

/// All that a tile's future depends on.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub present: Present<'a>,
    pub tiling: &'a Tiling,
    pub rim: Option<&'a Rim>,
    pub kernel: &'a Kernel,
    pub odd: bool,
}

/// One thread's means of stepping tiles.
pub(super) trait Stepper: Send {
    /// Writes each tile's planes, from one generation to a round later, to its target, and notes how they differ from the present ones.
    fn step(
        &mut self,
        scene: &Scene<'_>,
        tiles: &[Id],
        generations: usize,
        targets: &mut [&mut [Rows]],
        changes: &mut [Change],
    );
}

pub(super) fn stepper<S: Simd>(simd: S) -> Box<dyn Stepper> {
    let blank = [S::Word::zeroed(); HEIGHT];
    Box::new(Lanes {
        simd,
        plain: blank,
        before: vec![blank; MOST_PLANES],
        cells: blank,
        spare: blank,
        upper: Box::new([blank; MOST_PLANES - 1]),
        inside: blank,
        beyond: vec![blank; ROUND],
    })
}

struct Lanes<S: Simd> {
    simd: S,
    /// One window after another, on their way into the lanes or out of them.
    plain: Windows<S::Word>,
    /// Each plane as the round began.
    before: Vec<Windows<S::Word>>,
    /// Generations alternate between these two.
    cells: Windows<S::Word>,
    spare: Windows<S::Word>,
    upper: Box<[Windows<S::Word>; MOST_PLANES - 1]>,
    /// The cells that no wall cuts off, and for each generation those that are alive beyond a twisted grid's edge.
    inside: Windows<S::Word>,
    beyond: Vec<Windows<S::Word>>,
}

impl<S: Simd> Stepper for Lanes<S> {
    fn step(
        &mut self,
        scene: &Scene<'_>,
        tiles: &[Id],
        generations: usize,
        targets: &mut [&mut [Rows]],
        changes: &mut [Change],
    ) {
        let shape = Shape::of(scene.tiling);
        self.simd.run(
            #[inline(always)]
            || {
                let outputs = targets.chunks_mut(S::LANES).zip(changes.chunks_mut(S::LANES));
                for (index, (batch, (targets, changes))) in tiles.chunks(S::LANES).zip(outputs).enumerate() {
                    let has_walls = self.gather(scene, shape, batch);
                    // A window is found by way of its tile, so that is asked for a batch earlier.
                    let ahead = |batches: usize| tiles.iter().skip((index + batches) * S::LANES).take(S::LANES);
                    ahead(1).for_each(|&id| scene.present.prefetch_window(id));
                    ahead(2).for_each(|&id| prefetch(&scene.present.tiles[id as usize]));
                    targets.iter().for_each(|planes| prefetch_rows(&planes[0]));
                    self.advance(scene, shape, generations, has_walls);
                    self.scatter(scene, shape, batch, targets, changes);
                }
            },
        );
    }
}

/// What all the tiles of a board have in common.
#[derive(Clone, Copy)]
struct Shape {
    shortest: usize,
    tallest: usize,
    /// Whether a halo can reach beyond the next tile, or a margin beyond its rows.
    is_thin: bool,
}

impl Shape {
    fn of(tiling: &Tiling) -> Self {
        let shortest = tiling.down.shortest();
        Self { shortest, tallest: tiling.down.longest(), is_thin: shortest < MARGIN || tiling.across.shortest() < HALO }
    }
}

impl<S: Simd> Lanes<S> {
    /// The vectors in one window of `plain`.
    const VECTORS: usize = HEIGHT / S::LANES;

    /// Fills `before`, and says whether any of the tiles is at a wall.
    #[inline(always)]
    fn gather(&mut self, scene: &Scene<'_>, shape: Shape, batch: &[Id]) -> bool {
        let simd = self.simd;
        for plane in 0..scene.kernel.rule.planes {
            let windows = bytemuck::cast_slice_mut::<_, u64>(&mut self.plain).as_chunks_mut::<HEIGHT>().0;
            for (lane, window) in windows.iter_mut().enumerate() {
                let id = batch.get(lane).copied().unwrap_or(NOWHERE);
                if shape.is_thin {
                    fill_thin_window(scene, id, plane, window);
                } else {
                    fill_window(simd, scene.present, id, plane, window);
                }
            }
            let before = &mut self.before[plane];
            for vector in 0..Self::VECTORS {
                simd.transpose(&self.plain[vector..], Self::VECTORS, &mut before[vector * S::LANES..], 1);
            }
        }
        let has_walls = batch.iter().any(|&id| scene.present.tiles[id as usize].is_at_a_wall);
        if has_walls {
            self.find_walls(scene, batch);
        }
        has_walls
    }

    fn find_walls(&mut self, scene: &Scene<'_>, batch: &[Id]) {
        bytemuck::cast_slice_mut::<_, u64>(&mut self.inside).fill(u64::MAX);
        if scene.rim.is_some() {
            self.beyond.iter_mut().for_each(|rows| bytemuck::fill_zeroes(rows));
        }
        let columns = scene.tiling.across.within_walls();
        let rows = scene.tiling.down.within_walls();
        let tiles = batch.iter().map(|&id| &scene.present.tiles[id as usize]);
        for (lane, tile) in tiles.enumerate().filter(|(_, tile)| tile.is_at_a_wall) {
            let own = scene.tiling.cells_of(tile.place);
            let left = own.left - HALO as i64;
            let top = own.top - MARGIN as i64;
            let within = bit_range(columns.start - left, columns.end - left);
            for (y, row) in (top..).zip(&mut self.inside) {
                lanes_mut(row)[lane] = if rows.contains(&y) { within } else { 0 };
            }
            if let Some(rim) = scene.rim {
                rim.for_each_live_cell(own.grown(HALO as i64), |x, y, generation| {
                    lanes_mut(&mut self.beyond[generation][(y - top) as usize])[lane] |= 1 << (x - left);
                });
            }
        }
    }

    /// Leaves the first plane in `cells`, and the others in `upper`.
    #[inline(always)]
    fn advance(&mut self, scene: &Scene<'_>, shape: Shape, generations: usize, has_walls: bool) {
        let simd = self.simd;
        let rule = &scene.kernel.rule;
        let is_life = rule.is_life();
        let height = shape.tallest.next_multiple_of(2);
        let within = |reach: usize| MARGIN - reach..MARGIN + height + reach;
        let mut source = &mut self.cells;
        let mut target = &mut self.spare;
        if generations % 2 == 1 {
            std::mem::swap(&mut source, &mut target);
        }
        // Most rules leave their source as it is, so the first generation needs no copy of it.
        let needs_a_copy = has_walls || rule.planes > 1;
        if needs_a_copy {
            *source = self.before[0];
        }
        let mut upper = self.upper.each_mut().map(|plane| &mut plane[..]);
        let upper = &mut upper[..rule.planes - 1];
        for (plane, before) in upper.iter_mut().zip(&self.before[1..]) {
            plane.copy_from_slice(before);
        }
        rule.swap_live_and_occupied(simd, source, upper, within(generations));
        for generation in 0..generations {
            if has_walls {
                for ((row, &inside), &beyond) in source.iter_mut().zip(&self.inside).zip(&self.beyond[generation]) {
                    *row = simd.and(*row, inside);
                    if scene.rim.is_some() {
                        *row = simd.or(*row, beyond);
                    }
                }
            }
            let rows = within(generations - generation - 1);
            let from = if generation > 0 || needs_a_copy { &*source } else { &self.before[0] };
            if is_life {
                step_life(simd, from, target, rows);
            } else {
                scene.kernel.step(scene.odd ^ (generation % 2 == 1), from, target, upper, rows);
            }
            std::mem::swap(&mut source, &mut target);
        }
        rule.swap_live_and_occupied(simd, source, upper, within(0));
    }

    #[inline(always)]
    fn scatter(
        &mut self,
        scene: &Scene<'_>,
        shape: Shape,
        batch: &[Id],
        targets: &mut [&mut [Rows]],
        changes: &mut [Change],
    ) {
        let simd = self.simd;
        let blank = simd.splat(0);
        // Each lane's own columns, and the same for the row that only the taller tiles have.
        let mut own = blank;
        let mut own_if_tall = blank;
        for (lane, &id) in batch.iter().enumerate() {
            let tile = &scene.present.tiles[id as usize];
            let columns = ((1 << tile.width) - 1) << HALO;
            lanes_mut(&mut own)[lane] = columns;
            lanes_mut(&mut own_if_tall)[lane] = if usize::from(tile.height) > shape.shortest { columns } else { 0 };
        }
        let [mut top, mut any, mut bottom, mut occupied] = [blank; 4];
        for (plane, before) in self.before[..scene.kernel.rule.planes].iter_mut().enumerate() {
            let after = if plane == 0 { &mut self.cells } else { &mut self.upper[plane - 1] };
            if plane == 0 {
                for &row in &before[MARGIN - HALO..MARGIN + ROWS + HALO] {
                    occupied = simd.or(occupied, row);
                }
            }
            // With the rows that are not the tile's cleared, every loop below has a fixed length.
            let before = &mut before[MARGIN..][..ROWS];
            let after = &mut after[MARGIN..][..ROWS];
            for row in shape.shortest..ROWS {
                let kept = if row == shape.shortest { own_if_tall } else { blank };
                before[row] = simd.and(before[row], kept);
                after[row] = simd.and(after[row], kept);
            }
            top = simd.or(top, differences::<S, HALO>(simd, before, after, 0));
            any = simd.or(any, differences::<S, ROWS>(simd, before, after, 0));
            for height in [shape.shortest, shape.tallest] {
                bottom = simd.or(bottom, differences::<S, HALO>(simd, before, after, height.saturating_sub(HALO)));
            }

            for row in after.iter_mut() {
                *row = simd.and(*row, own);
            }
            for vector in 0..ROWS / S::LANES {
                simd.transpose(&after[vector * S::LANES..], 1, &mut self.plain[vector..], Self::VECTORS);
            }
            let windows = bytemuck::cast_slice::<_, u64>(&self.plain).as_chunks::<HEIGHT>().0;
            for (target, window) in targets.iter_mut().zip(windows) {
                for row in (0..ROWS / S::LANES).map(|vector| vector * S::LANES) {
                    target[plane][row..][..S::LANES].copy_from_slice(lanes(&vector_at::<S>(window, row)));
                }
            }
        }
        let differing = [simd.and(top, own), simd.and(any, own), simd.and(bottom, own)];
        for (lane, (change, &id)) in changes.iter_mut().zip(batch).enumerate() {
            let tile = &scene.present.tiles[id as usize];
            // The rim can bring cells to an empty window.
            let is_deserted = lanes(&occupied)[lane] == 0 && !(tile.is_at_a_wall && scene.rim.is_some());
            let columns = [lanes(&differing[0])[lane], lanes(&differing[1])[lane], lanes(&differing[2])[lane]];
            *change = if is_deserted { Change::DESERTED } else { Change::of(columns, tile.width) };
        }
    }
}

/// The columns in which some of the `N` rows from row `first` on differ.
#[inline(always)]
fn differences<S: Simd, const N: usize>(simd: S, before: &[S::Word], after: &[S::Word], first: usize) -> S::Word {
    let before = &before[first..][..N];
    let after = &after[first..][..N];
    let mut columns = simd.splat(0);
    for row in 0..N {
        columns = simd.or(columns, simd.xor(before[row], after[row]));
    }
    columns
}

/// The three rows of tiles that a window takes cells from, each from west to east.
#[inline(always)]
fn tiers_round(id: Id, tile: &Tile) -> [[Id; 3]; 3] {
    let [north_west, north, north_east, west, east, south_west, south, south_east] = tile.links;
    [[north_west, north, north_east], [west, id, east], [south_west, south, south_east]]
}

#[inline(always)]
fn fill_window<S: Simd>(simd: S, present: Present<'_>, id: Id, plane: usize, window: &mut [u64; HEIGHT]) {
    let tile = &present.tiles[id as usize];
    let [above, level, below] = tiers_round(id, tile);
    join::<S, MARGIN>(simd, present, tile, above, plane, usize::from(tile.north_height) - MARGIN, window);
    join::<S, ROWS>(simd, present, tile, level, plane, 0, &mut window[MARGIN..]);
    join::<S, MARGIN>(simd, present, tile, below, plane, 0, &mut window[MARGIN + usize::from(tile.height)..]);
}

/// Puts together `N` rows from row `first` on of three tiles side by side, which are in the same columns as `tile`
/// and its neighbours.
#[inline(always)]
fn join<S: Simd, const N: usize>(
    simd: S,
    present: Present<'_>,
    tile: &Tile,
    [west, middle, east]: [Id; 3],
    plane: usize,
    first: usize,
    joined: &mut [u64],
) {
    let west = &present.planes(west)[plane][first..][..N];
    let middle = &present.planes(middle)[plane][first..][..N];
    let east = &present.planes(east)[plane][first..][..N];
    let joined = &mut joined[..N];
    for row in (0..N / S::LANES).map(|vector| vector * S::LANES) {
        let from_west = simd.shift_down(vector_at::<S>(west, row), tile.west_width.into());
        let from_east = simd.shift_up(vector_at::<S>(east, row), tile.width.into());
        let cells = simd.or(vector_at::<S>(middle, row), simd.or(from_west, from_east));
        joined[row..][..S::LANES].copy_from_slice(lanes(&cells));
    }
}

#[inline(always)]
fn vector_at<S: Simd>(rows: &[u64], first: usize) -> S::Word {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[first..][..S::LANES]))
}

/// [`fill_window`] for a board so thin that a halo can go round it more than once.
fn fill_thin_window(scene: &Scene<'_>, id: Id, plane: usize, window: &mut [u64; HEIGHT]) {
    let tile = &scene.present.tiles[id as usize];
    let [above, level, below] = tiers_round(id, tile);
    let height = i64::from(tile.height);
    let turns = if scene.tiling.across.ends == Ends::Joined { HALO / usize::from(tile.width) } else { 0 };
    for (y, joined) in (-(MARGIN as i64)..).zip(window) {
        let (tier, row) = match y {
            ..0 => (above, y.rem_euclid(tile.north_height.into())),
            _ if y < height => (level, y),
            _ => (below, (y - height) % height),
        };
        let [west, middle, east] = tier.map(|id| scene.present.planes(id)[plane][row as usize]);
        *joined = west >> tile.west_width | middle | east << tile.width;
        for _ in 0..turns {
            *joined |= *joined >> tile.width | *joined << tile.width;
        }
    }
}
