//! Which parts of an endless board go onto a packed one, and for how many generations.
//!
//! Nothing travels further in a generation than the rule's range. So over a round, a rectangle's cells
//! depend only on those within a margin round it, and a board with that margin and dead edges gets them
//! exactly. Likewise the cells outside the rectangle depend only on those outside it or within that margin of
//! its edge. If the rectangle holds only the pattern's crowded core, HashLife can take those: then escaping
//! gliders cost next to nothing, however far they are. HashLife cannot run a tube, so there the empty lengths are cut
//! out, and the stretches that are left lie end to end.

use teem_core::board::{Grid, Rect, Tree, View};

/// Some generations of some rectangles of the plane.
#[derive(Clone)]
pub(super) struct Round {
    pub generations: u64,
    /// How far anything can travel in that time.
    margin: i64,
    /// The cells that the packed board gives. Only a tube has several rectangles.
    kept: Vec<Rect>,
    /// Whether there are cells outside those.
    is_partial: bool,
}

/// A rectangle of the plane, and its place on the packed board.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// The cells that come back from the packed board.
    pub kept: Rect,
    /// The cells that go onto it.
    pub needed: Rect,
    /// How far those lie from the first piece's corner there.
    pub offset: (i64, i64),
}

impl Round {
    /// A round of up to `most` generations over `core`, which is all the cells unless `is_partial`.
    pub fn new(core: Rect, most: u64, is_partial: bool, range: u32) -> Self {
        // Longer rounds copy the cells less often, but need wider margins. A partial round needs two margins.
        const NARROWEST_MARGIN: u64 = 128;
        const WIDEST_MARGIN: u64 = 1024;
        let margins_in_the_core = if is_partial { 16 } else { 8 };
        let margin =
            (core.width().min(core.height()) as u64 / margins_in_the_core).clamp(NARROWEST_MARGIN, WIDEST_MARGIN);
        let wanted = margin.div_ceil(range.into()).min(most);
        // HashLife takes powers of two.
        let generations = if is_partial { 1 << wanted.ilog2() } else { wanted };
        let margin = generations as i64 * i64::from(range);
        Self { generations, margin, kept: vec![core.grown(margin)], is_partial }
    }

    /// Leaves out the lengths of a tube that stay empty throughout a round over all its cells.
    pub fn without_gaps(self, tree: &Tree, tube: Grid) -> Self {
        const LEVEL: u32 = 7;
        let nodes = tree.nodes(Rect::PLANE, LEVEL);
        let reaches = nodes.map(|(_, x, y)| tube.across(Rect::new(x, y, 1 << LEVEL, 1 << LEVEL).grown(self.margin)));
        let mut reaches: Vec<_> = reaches.collect();
        reaches.sort_unstable_by_key(|rect| (rect.left, rect.top));
        let mut kept: Vec<Rect> = Vec::new();
        for reach in reaches {
            match kept.last_mut() {
                Some(last) if last.intersection(reach).is_some() => *last = last.union(reach),
                _ => kept.push(reach),
            }
        }
        Self { kept, ..self }
    }

    /// The cells that HashLife must leave to the packed board, if it has any others to take.
    pub fn core(&self) -> Option<Rect> {
        self.is_partial.then(|| self.kept[0].grown(-self.margin))
    }

    fn needed(&self, kept: Rect) -> Rect {
        kept.grown(if self.is_partial { self.margin } else { 0 })
    }

    /// The pieces end to end, and the width and height that they then take. Words keep their alignment.
    pub fn pieces(&self, grid: Grid) -> (Vec<Piece>, [u64; 2]) {
        let [along_x, _] = grid.endless_axes();
        let mut pieces = Vec::new();
        let mut covered = Rect::default();
        for &kept in &self.kept {
            let mut needed = grid.across(self.needed(kept));
            let offset = if along_x {
                needed.left &= !63;
                ((covered.right + 63) & !63, 0)
            } else {
                (0, covered.bottom)
            };
            covered = covered.union(Rect::new(offset.0, offset.1, needed.width(), needed.height()));
            pieces.push(Piece { kept: grid.across(kept), needed, offset });
        }
        (pieces, [covered.width() as u64, covered.height() as u64])
    }

    /// A guess at the seconds for each generation, from the speed of a typical processor.
    pub fn guessed_cost(&self) -> f64 {
        let needed = self.kept.iter().map(|&kept| self.needed(kept));
        let area: f64 = needed.map(|rect| rect.width() as f64 * rect.height() as f64).sum();
        const UPDATES_A_SECOND: f64 = 400e9;
        const CELLS_COPIED_A_SECOND: f64 = 3e9;
        const SECONDS_TO_START: f64 = 2e-4;
        area / UPDATES_A_SECOND + (SECONDS_TO_START + area / CELLS_COPIED_A_SECOND) / self.generations as f64
    }
}

/// The part of `bounds` in which the cells are crowded.
pub(super) fn core_of(tree: &mut Tree, mut bounds: Rect) -> Rect {
    // Each look cuts the bounds into about 2^6 blocks a side, none of them under 2^7 cells wide.
    const LOG_BLOCKS: u32 = 6;
    const FINEST_SHIFT: u32 = 7;
    // A block is crowded if it has over this fraction of the fullest one's cells.
    const CROWDED_FRACTION: u64 = 16;
    loop {
        let shift = bounds.width().max(bounds.height()).ilog2().saturating_sub(LOG_BLOCKS).max(FINEST_SHIFT);
        let view = View { blocks: bounds.blocks(shift, shift), shift };
        let tallies = tree.tallies(view);
        let crowded = tallies.iter().map(|tally| tally.occupied).max().unwrap_or(0) / CROWDED_FRACTION;
        let blocks = view.blocks.positions().zip(tallies).filter(|(_, tally)| tally.occupied > crowded);
        let blocks = blocks.map(|((x, y), _)| Rect::new(x, y, 1, 1)).reduce(Rect::union).unwrap_or_default();
        let core = View { blocks, shift }.cells().intersection(bounds).unwrap_or(bounds);
        if shift == FINEST_SHIFT || 2 * core.width().max(core.height()) > bounds.width().max(bounds.height()) {
            return core;
        }
        bounds = core;
    }
}
