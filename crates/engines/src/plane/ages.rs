//! Ages on the plane. They are kept beside the tree, since equal squares differ in age.

use crate::aging::grow_older;
use crate::simd::Portable;
use std::collections::HashMap;
use teem_core::board::{AGE_PLANES, LEAF_LEVEL, Leaf, OLDEST, Rect, Tally, Tree, View};

/// More would make a generation too slow to watch.
const MOST_LEAVES: usize = 1 << 16;

/// A leaf's cells when they were last seen, and the generations that they have survived.
type Record = ([u64; 16], [[u64; AGE_PLANES]; 16]);

#[derive(Default)]
pub(super) struct Ages {
    /// By the position of the leaf.
    records: HashMap<(i64, i64), Record>,
    /// The generations that must yet be followed before the ages are exact.
    doubtful_for: u8,
}

impl Ages {
    /// Every cell is newborn.
    pub fn of(tree: &mut Tree) -> Self {
        let mut ages = Self::default();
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
        *self = Self { records: HashMap::new(), doubtful_for: OLDEST };
    }

    /// Takes in the tree after an edit, or else one generation later.
    pub fn follow(&mut self, tree: &mut Tree, is_later: bool) {
        let mut records = HashMap::with_capacity(self.records.len());
        let complete = tree.visit(Rect::PLANE, LEAF_LEVEL, &mut |store, id, x, y| {
            let cells: [u64; 16] = bytemuck::cast(*store.leaf(id));
            let (before, mut ages) = self.records.get(&(x, y)).copied().unwrap_or_default();
            if is_later {
                grow_older(Portable, &before, &cells, &mut ages);
            } else {
                ages.iter_mut().zip(cells).for_each(|(planes, alive)| *planes = planes.map(|bits| bits & alive));
            }
            records.insert((x, y), (cells, ages));
            records.len() <= MOST_LEAVES
        });
        self.records = records;
        self.doubtful_for = self.doubtful_for.saturating_sub(is_later.into());
        if !complete {
            self.lose_track();
        }
    }

    /// Whether following a tree could come to anything.
    pub fn could_follow(tree: &mut Tree) -> bool {
        let mut leaves = 0;
        tree.visit(Rect::PLANE, LEAF_LEVEL, &mut |_, _, _, _| {
            leaves += 1;
            leaves <= MOST_LEAVES
        })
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
