//! Ages on the plane. They are kept beside the tree, since equal squares differ in age.

use crate::aging::grow_older;
use crate::simd::Portable;
use std::collections::HashMap;
use teem_core::board::{AGE_PLANES, LEAF_LEVEL, Leaf, OLDEST, Rect, Tally, Tree, View};

/// More would make a generation too slow to watch.
const MOST_LEAVES: usize = 1 << 16;

/// A leaf's record, its key and its share of a table that may be half empty.
const LEAF_BYTES: u64 = 2 * (size_of::<Record>() as u64 + 17);

/// A leaf's cells when they were last seen, and the generations that they have survived.
type Record = ([u64; 16], [[u64; AGE_PLANES]; 16]);

pub(super) struct Ages {
    /// By the position of the leaf.
    records: HashMap<(i64, i64), Record>,
    /// The generations that must yet be followed before the ages are exact.
    doubtful_for: u8,
    most_leaves: usize,
}

impl Ages {
    /// Every cell is newborn. Ages are lost while they would take more than `allowance` bytes.
    pub fn of(tree: &Tree, allowance: u64) -> Self {
        // Two generations are held at once.
        let most_leaves = (allowance / (2 * LEAF_BYTES)).min(MOST_LEAVES as u64) as usize;
        Self::newborn(tree, most_leaves)
    }

    /// Starts again with the same allowance.
    pub fn restart(&mut self, tree: &Tree) {
        *self = Self::newborn(tree, self.most_leaves);
    }

    fn newborn(tree: &Tree, most_leaves: usize) -> Self {
        let mut ages = Self { records: HashMap::new(), doubtful_for: 0, most_leaves };
        ages.follow(tree, false);
        ages
    }

    pub fn are_exact(&self) -> bool {
        self.doubtful_for == 0
    }

    pub fn are_lost(&self) -> bool {
        self.doubtful_for == OLDEST
    }

    pub fn lose_track(&mut self) {
        self.records = HashMap::new();
        self.doubtful_for = OLDEST;
    }

    /// Takes in the tree after an edit, or else one generation later.
    pub fn follow(&mut self, tree: &Tree, is_later: bool) {
        let mut records = HashMap::with_capacity(self.records.len());
        for (id, x, y) in tree.nodes(Rect::PLANE, LEAF_LEVEL).take(self.most_leaves + 1) {
            let cells: [u64; 16] = bytemuck::cast(*tree.store.leaf(id));
            let (before, mut ages) = self.records.get(&(x, y)).copied().unwrap_or_default();
            if is_later {
                grow_older(Portable, &before, &cells, &mut ages);
            } else {
                ages.iter_mut().zip(cells).for_each(|(planes, alive)| *planes = planes.map(|bits| bits & alive));
            }
            records.insert((x, y), (cells, ages));
        }
        self.records = records;
        self.doubtful_for = self.doubtful_for.saturating_sub(is_later.into());
        if self.records.len() > self.most_leaves {
            self.lose_track();
        }
    }

    /// Whether following a tree could come to anything.
    pub fn could_follow(&self, tree: &Tree) -> bool {
        tree.nodes(Rect::PLANE, LEAF_LEVEL).nth(self.most_leaves).is_none()
    }

    /// Whether a pattern that takes so many sleeping tiles surely has too many leaves. A leaf can keep nine in being.
    pub fn could_not_follow(&self, tiles: usize) -> bool {
        tiles / 9 > self.most_leaves
    }

    pub fn add_to(&self, view: View, tallies: &mut [Tally]) {
        let visible = view.cells();
        for (&(x, y), (_, ages)) in
            self.records.iter().filter(|((x, y), _)| Rect::new(*x, *y, 32, 32).intersection(visible).is_some())
        {
            for plane in 0..AGE_PLANES {
                let bits: Leaf = bytemuck::cast(ages.map(|planes| planes[plane]));
                view.count_leaf(&bits, x, y, &mut |block, count| tallies[block].sum += count << plane);
            }
        }
    }
}
