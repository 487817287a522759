//! Which parts of an endless board go onto a packed one, and for how many generations.
//!
//! Nothing travels further in a generation than the rule's range. So over a round, a rectangle's cells
//! depend only on those within a margin round it, and a board with that margin and dead edges gets them
//! exactly. In a tube the empty lengths are cut out, and the stretches that are left lie end to end.

use teem_core::board::{Grid, Rect, Tree};

/// Some generations of some rectangles of the plane.
#[derive(Clone)]
pub(super) struct Round {
    pub generations: u64,
    /// How far anything can travel in that time.
    margin: i64,
    /// The cells that the packed board gives. Only a tube has several rectangles.
    kept: Vec<Rect>,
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
    /// A round of up to `most` generations over the cells, which lie within `bounds`.
    pub fn new(bounds: Rect, most: u64, range: u32) -> Self {
        // Longer rounds copy the cells less often, but need wider margins.
        const NARROWEST_MARGIN: u64 = 128;
        const WIDEST_MARGIN: u64 = 1024;
        const MARGINS_IN_A_SIDE: u64 = 8;
        let margin =
            (bounds.width().min(bounds.height()) as u64 / MARGINS_IN_A_SIDE).clamp(NARROWEST_MARGIN, WIDEST_MARGIN);
        // After an even number, blinkers look unchanged.
        let generations = margin.div_ceil(range.into()).next_multiple_of(2).min(most);
        let margin = generations as i64 * i64::from(range);
        // An even top row keeps the cells of a triangular rule the right way up.
        let kept = bounds.grown(margin);
        Self { generations, margin, kept: vec![Rect { top: kept.top & !1, ..kept }] }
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

    /// The pieces end to end, and the width and height that they then take. Words keep their alignment.
    pub fn pieces(&self, grid: Grid) -> (Vec<Piece>, [u64; 2]) {
        let [along_x, _] = grid.endless_axes();
        let mut pieces = Vec::new();
        let mut covered = Rect::default();
        for &kept in &self.kept {
            let mut needed = grid.across(kept);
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

    /// The cells of its packed board.
    pub fn area(&self, grid: Grid) -> f64 {
        self.kept.iter().map(|&kept| grid.across(kept)).map(|rect| rect.width() as f64 * rect.height() as f64).sum()
    }
}
