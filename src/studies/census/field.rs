//! The host's copy of a board's occupied blocks, seen as if its joined edges were unrolled onto the plane.

use crate::simulation::Facts;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use teem_core::board::{
    Bitmap, Edges, Grid, LEAF_LEVEL, Nodes, Rect, Rows, Shape, Tree, bit_range, prefer_large_pages, state_of,
};
use teem_core::error::{Error, Result};
use teem_core::numbers::in_units;
use teem_engines::board::Board;
use teem_engines::isolation::{Cell, LONGEST_SIDE, MOST_CELLS};
use teem_engines::memory::Budget;

pub(super) type Position = (i64, i64);

/// Cells in reading order, counted from the corner of their bounds.
pub(super) struct Group {
    pub bounds: Rect,
    pub cells: Vec<Cell>,
}

impl Group {
    pub fn corner(&self) -> Position {
        (self.bounds.left, self.bounds.top)
    }

    pub fn positions(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.cells.iter().map(|&Cell { x, y, .. }| (self.bounds.left + i64::from(x), self.bounds.top + i64::from(y)))
    }
}

/// Positions may lie beyond an edge, and then stand for the cell that lies there.
pub(super) struct Field {
    pub grid: Grid,
    bounds: Rect,
    planes: usize,
    /// For each occupied block of 64 by 64 cells, where its rows begin.
    starts: FxHashMap<Position, usize>,
    /// Each block's planes, and then which of its cells have been seen.
    rows: Vec<Rows>,
    /// An endless board, until it is [unpacked](Self::unpack).
    packed: Option<Tree>,
    /// Most looks are at the same block as the last.
    last: std::cell::Cell<Option<(Position, Option<usize>)>>,
}

/// The cell of the board that lies at a position, some way beyond an edge.
pub(super) fn fold(grid: Grid, x: i64, y: i64) -> Option<Position> {
    let bounds = grid.bounds();
    match (grid.shape, bounds.columns().contains(&x), bounds.rows().contains(&y)) {
        (_, true, true) => Some((x, y)),
        // These shapes have points at their corners, round which nothing lies flat.
        (Shape::Sphere | Shape::CrossSurface, false, false) => None,
        (Shape::Sphere, ..) => {
            let mirrored = |place: i64| match place {
                _ if place < bounds.left => 2 * bounds.left - 1 - place,
                _ if place >= bounds.right => 2 * bounds.right - 1 - place,
                _ => place,
            };
            Some((mirrored(y), mirrored(x))).filter(|&(x, y)| bounds.contains(x, y))
        }
        _ => grid.cell_at(x, y),
    }
}

fn check_memory(blocks: u64, planes: usize) -> Result<()> {
    let needed = blocks.saturating_mul((planes as u64 + 1) * 512 + 64);
    let left = Budget::of_host(None).left();
    if needed > left {
        let [needed, left] = [needed, left].map(in_units);
        return Err(Error::memory(format!(
            "a census of these cells needs {needed} of memory, but {left} is available: take it of a smaller board or pattern"
        )));
    }
    Ok(())
}

impl Field {
    fn new(&Board { grid, planes, .. }: &Board<'_>) -> Self {
        Self {
            grid,
            bounds: grid.bounds(),
            planes,
            starts: FxHashMap::default(),
            rows: Vec::new(),
            packed: None,
            last: None.into(),
        }
    }

    pub fn check(Facts { grid, rule, .. }: &Facts) -> Result<()> {
        if grid.is_endless() { Ok(()) } else { check_memory(grid.bounds().blocks(6, 6).area(), rule.planes()) }
    }

    pub fn whole(mut board: Board<'_>) -> Result<Self> {
        let mut field = Self::new(&board);
        if !field.grid.is_endless() {
            for band in field.bounds.bands() {
                field.add(&board.read(band)?);
            }
            return Ok(field);
        }
        let mut tree = board.to_tree()?;
        check_memory(tree.occupied_blocks(), field.planes)?;
        tree.move_near_origin(field.grid.endless_axes(), false);
        let is_near = |rect: Rect| Rect::PLANE.grown(-1 << 32).encloses(rect);
        if !tree.extent().unwrap_or_default().near().is_some_and(is_near) {
            return Err(Error::pattern(
                "the pattern is over 2^60 cells across, too wide for a census: take it at an earlier generation",
            ));
        }
        field.packed = Some(tree);
        Ok(field)
    }

    /// A small tree can stand for gigabytes of blocks, so this can be stopped, and then gives `None`.
    pub fn unpack(&mut self, go_on: &dyn Fn() -> bool) -> Option<()> {
        const BLOCKS_BETWEEN_QUESTIONS: usize = 1 << 12;
        let Some(tree) = self.packed.take() else { return Some(()) };
        let blocks = Vec::from_iter(tree.nodes(Rect::PLANE, LEAF_LEVEL + 1));
        self.starts.reserve(blocks.len());
        self.rows.reserve_exact(blocks.len() * (self.planes + 1));
        prefer_large_pages(&mut self.rows);
        for some in blocks.chunks(BLOCKS_BETWEEN_QUESTIONS) {
            go_on().then_some(())?;
            for &(id, x, y) in some {
                let start = self.start_or_add((x, y));
                self.rows[start..].iter_mut().zip(tree.store.block(id)).for_each(|(rows, plane)| *rows = plane);
            }
        }
        Some(())
    }

    /// Only the blocks that `rect` touches.
    pub fn around(mut board: Board<'_>, rect: Rect) -> Result<Self> {
        let mut field = Self::new(&board);
        let folded = rect.positions().filter_map(|(x, y)| fold(field.grid, x, y));
        let mut blocks: Vec<_> = folded.map(|(x, y)| (x & !63, y & !63)).collect();
        blocks.dedup();
        for (x, y) in blocks.into_iter().collect::<FxHashSet<_>>() {
            if let Some(block) = Rect::new(x, y, 64, 64).intersection(field.bounds) {
                field.add(&board.read(block)?);
            }
        }
        Ok(field)
    }

    fn add(&mut self, planes: &[Bitmap]) {
        for (plane, bitmap) in planes.iter().enumerate() {
            for (x, y, bits) in bitmap.live_words() {
                let start = self.start_or_add((x, y));
                self.rows[start + plane][(y & 63) as usize] = bits;
            }
        }
    }

    fn start_or_add(&mut self, (x, y): Position) -> usize {
        *self.starts.entry((x >> 6, y >> 6)).or_insert_with(|| {
            let start = self.rows.len();
            self.rows.resize(start + self.planes + 1, [0; 64]);
            start
        })
    }

    fn start(&self, (x, y): Position) -> Option<usize> {
        let block = (x >> 6, y >> 6);
        let known = self.last.get().filter(|&(last, _)| last == block);
        let start = known.map_or_else(|| self.starts.get(&block).copied(), |(_, start)| start);
        self.last.set(Some((block, start)));
        start
    }

    /// Where a cell's block begins, and its row and bit there.
    fn locate(&self, (x, y): Position) -> Option<(usize, usize, u64)> {
        let (x, y) = if self.bounds.contains(x, y) { (x, y) } else { fold(self.grid, x, y)? };
        Some((self.start((x, y))?, (y & 63) as usize, 1 << (x & 63)))
    }

    pub fn population(&self) -> u64 {
        self.rows.iter().step_by(self.planes + 1).flatten().map(|row| u64::from(row.count_ones())).sum()
    }

    /// The occupied blocks, in reading order.
    pub fn blocks(&self) -> Vec<Rect> {
        let mut blocks: Vec<_> = self.starts.keys().map(|&(x, y)| (y, x)).collect();
        blocks.sort_unstable();
        blocks.into_iter().filter_map(|(y, x)| Rect::new(64 * x, 64 * y, 64, 64).intersection(self.bounds)).collect()
    }

    pub fn state(&self, position: Position) -> u8 {
        let Some((start, row, bit)) = self.locate(position) else { return 0 };
        state_of(self.rows[start..start + self.planes].iter().map(|rows| rows[row] & bit != 0))
    }

    pub fn is_seen(&self, position: Position) -> bool {
        self.locate(position).is_some_and(|(start, row, bit)| self.rows[start + self.planes][row] & bit != 0)
    }

    pub fn mark_seen(&mut self, position: Position) {
        if let Some((start, row, bit)) = self.locate(position) {
            self.rows[start + self.planes][row] |= bit;
        }
    }

    pub fn erase(&mut self, position: Position) {
        if let Some((start, row, bit)) = self.locate(position) {
            self.rows[start..start + self.planes].iter_mut().for_each(|rows| rows[row] &= !bit);
        }
    }

    /// The words of a rectangle that lies on the board, in the blocks that have cells: as the position of the word,
    /// where its block begins, and which of its bits are in the rectangle.
    fn words_in(&self, rect: Rect, mut visit: impl FnMut(Position, usize, u64)) {
        for (column, row) in rect.blocks(6, 6).positions() {
            let (left, top) = (64 * column, 64 * row);
            if let Some(start) = self.start((left, top)) {
                let within = bit_range(rect.left - left, rect.right - left);
                (rect.top.max(top)..rect.bottom.min(top + 64)).for_each(|y| visit((left, y), start, within));
            }
        }
    }

    /// Those that have been seen too, if `seen_too`.
    fn for_each_occupied(&self, rect: Rect, seen_too: bool, mut visit: impl FnMut(Position)) {
        let on_the_board = rect.intersection(self.bounds);
        if let Some(inside) = on_the_board {
            self.words_in(inside, |(left, y), start, within| {
                let row = (y & 63) as usize;
                let hidden = if seen_too { 0 } else { self.rows[start + self.planes][row] };
                let mut bits = self.rows[start][row] & within & !hidden;
                while bits != 0 {
                    visit((left + i64::from(bits.trailing_zeros()), y));
                    bits &= bits - 1;
                }
            });
        }
        if on_the_board != Some(rect) && self.grid.edges == Edges::Wrap {
            let beyond = rect.positions().filter(|&(x, y)| !self.bounds.contains(x, y));
            beyond.filter(|&at| self.state(at) != 0 && (seen_too || !self.is_seen(at))).for_each(visit);
        }
    }

    pub fn population_in(&self, rect: Rect) -> usize {
        let mut population = 0;
        self.for_each_occupied(rect, true, |_| population += 1);
        population
    }

    pub fn occupied_in(&self, rect: Rect) -> Vec<Position> {
        let mut positions = Vec::with_capacity(rect.area() as usize / 8);
        self.for_each_occupied(rect, true, |position| positions.push(position));
        positions
    }

    /// The cells that are linked to `seed` by shared neighbours. If they are too many, or meet themselves round the
    /// board, the error lists some of them.
    pub fn group_at(&self, seed: Position) -> Result<Group, Vec<Position>> {
        /// Most groups have no more cells than this, and a list of so few is quicker to search than a set.
        const FEW: usize = 16;
        let mut positions = Vec::with_capacity(FEW);
        positions.push(seed);
        let mut beyond_the_few = FxHashSet::default();
        let mut bounds = Rect::new(seed.0, seed.1, 1, 1);
        let mut searched = 0;
        while let Some(&(x, y)) = positions.get(searched) {
            bounds = bounds.union(Rect::new(x, y, 1, 1));
            if positions.len() > MOST_CELLS || !could_be_an_object(bounds) {
                return Err(positions);
            }
            self.for_each_occupied(Rect::new(x - 2, y - 2, 5, 5), true, |near| {
                let is_among_the_few = positions.iter().take(FEW).any(|&met| met == near);
                if !is_among_the_few && (positions.len() < FEW || beyond_the_few.insert(near)) {
                    positions.push(near);
                }
            });
            searched += 1;
        }
        let cell = |&(x, y): &Position| Cell {
            y: (y - bounds.top) as i16,
            x: (x - bounds.left) as i16,
            state: self.state((x, y)),
        };
        self.group_of(bounds, positions.iter().map(cell).collect()).ok_or(positions)
    }

    /// `bounds` are those of all the groups.
    pub fn joined<'a>(&self, groups: impl Iterator<Item = &'a Group>, bounds: Rect) -> Option<Group> {
        let mut cells = Vec::new();
        for group in groups {
            let dx = (group.bounds.left - bounds.left) as i16;
            let dy = (group.bounds.top - bounds.top) as i16;
            cells.extend(group.cells.iter().map(|cell| Cell { x: cell.x + dx, y: cell.y + dy, state: cell.state }));
        }
        self.group_of(bounds, cells)
    }

    /// `None` if it has some cell of the board twice.
    fn group_of(&self, bounds: Rect, mut cells: Vec<Cell>) -> Option<Group> {
        cells.sort_unstable_by_key(|cell| (cell.y as u32) << 16 | cell.x as u32);
        let group = Group { bounds, cells };
        let distinct = || group.positions().map(|(x, y)| fold(self.grid, x, y)).collect::<FxHashSet<_>>().len();
        (self.bounds.encloses(bounds) || distinct() == group.cells.len()).then_some(group)
    }

    /// Marks a group of any size. `None` if `go_on` stops it.
    pub fn mark_group_seen(&mut self, seed: Position, go_on: &dyn Fn() -> bool) -> Option<()> {
        const CELLS_BETWEEN_QUESTIONS: u64 = 1 << 16;
        self.mark_seen(seed);
        let mut unsearched = VecDeque::from([seed]);
        let mut near = Vec::new();
        let mut searched = 0u64;
        while let Some((x, y)) = unsearched.pop_front() {
            self.for_each_occupied(Rect::new(x - 2, y - 2, 5, 5), false, |position| near.push(position));
            for (x, y) in near.drain(..) {
                self.mark_seen((x, y));
                unsearched.extend(if self.bounds.contains(x, y) { Some((x, y)) } else { fold(self.grid, x, y) });
            }
            searched += 1;
            (!searched.is_multiple_of(CELLS_BETWEEN_QUESTIONS) || go_on()).then_some(())?;
        }
        Some(())
    }
}

pub(super) fn could_be_an_object(bounds: Rect) -> bool {
    bounds.width().max(bounds.height()) <= LONGEST_SIDE
}
