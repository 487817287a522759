//! The whole plane as a quadtree in which equal squares are shared. It is HashLife's board, the content
//! of a macrocell file, and the form in which every engine keeps the infinite plane.
//!
//! Counts and positions have any size. Regions are given in 64 bits, and lie within [`Rect::PLANE`].

mod index;
mod lock_free;
mod measure;
mod nodes;
mod regions;
mod rows;
mod shared;
mod store;
mod translate;

pub use measure::Extent;
pub use nodes::{Future, Nodes};
pub use shared::{SharedStore, Sharer};
pub use store::Store;

use super::square::{EMPTY, Id, LEAF_LEVEL, Leaf, Rows};
use crate::error::Result;
use crate::platform::memory::{SMALL_BYTES, check_room};
use std::collections::HashMap;

/// The level of a block of 64 by 64 cells, whose rows are the words of a bitmap.
const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;

/// The root is centred on the origin, and its quarters are at least blocks.
const LOWEST_ROOT: u32 = BLOCK_LEVEL + 2;

/// The offset of each child within its parent, in children.
const QUARTERS: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

#[derive(Clone, Debug)]
pub struct Tree {
    pub store: Store,
    pub root: Id,
    pub level: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { store: Store::default(), root: EMPTY, level: LOWEST_ROOT }
    }
}

impl Tree {
    /// The highest level that a file may bring. Recursion goes as deep.
    pub const HIGHEST_LEVEL: u32 = 16_384;

    /// A tree from a node of any level above the leaves, centred on the origin.
    pub fn new(store: Store, root: Id, level: u32) -> Self {
        let mut tree = Self { store, root, level };
        tree.grow_to(LOWEST_ROOT);
        tree
    }

    /// The same cells, with no other nodes and no futures.
    pub fn compacted(&self) -> Self {
        let mut store = Store::default();
        let root = store.import(&self.store, self.root, &mut Default::default());
        Self { store, root, level: self.level }
    }

    /// The same as [`Tree::compacted`], unless there is no room for it.
    pub fn copy(&self) -> Result<Self> {
        self.check_room_for_copies(1).map(|()| self.compacted())
    }

    /// Fails unless there is room for so many copies. Moving the cells takes about as much as copying them.
    pub fn check_room_for_copies(&self, copies: u64) -> Result<()> {
        if self.store.size_in_bytes() * copies <= SMALL_BYTES {
            return Ok(());
        }
        // The lists of a new store grow by doubling.
        check_room("a copy of the pattern", 2 * copies * self.store.bytes_under(self.root))
    }

    /// The cells that are in state 1.
    pub fn state_one(&self) -> Self {
        self.with_two_states(usize::MAX)
    }

    /// The cells that are in odd states, each put in state 1.
    pub fn odd_states(&self) -> Self {
        self.with_two_states(1)
    }

    /// Keeps the cells that are clear in so many `upper` planes.
    fn with_two_states(&self, upper: usize) -> Self {
        fn copy(from: &Store, to: &mut Store, id: Id, level: u32, upper: usize, known: &mut HashMap<Id, Id>) -> Id {
            if let Some(&known) = known.get(&id) {
                return known;
            }
            let kept = if level == LEAF_LEVEL {
                let mut leaf = *from.leaf(id);
                for plane in from.planes(from.deeper(id)).take(upper) {
                    leaf.iter_mut().zip(plane).for_each(|(row, plane)| *row &= !plane);
                }
                to.add_leaf(&leaf, EMPTY)
            } else {
                let children = from.children(id).map(|child| copy(from, to, child, level - 1, upper, known));
                to.join(children)
            };
            *known.entry(id).or_insert(kept)
        }
        let mut store = Store::default();
        let root = copy(&self.store, &mut store, self.root, self.level, upper, &mut HashMap::from([(EMPTY, EMPTY)]));
        Self { store, root, level: self.level }
    }

    /// Surrounds the root with empty space.
    pub fn grow_to(&mut self, level: u32) {
        while self.level < level {
            let [nw, ne, sw, se] = self.store.children(self.root);
            let quarters = [
                [EMPTY, EMPTY, EMPTY, nw],
                [EMPTY, EMPTY, ne, EMPTY],
                [EMPTY, sw, EMPTY, EMPTY],
                [se, EMPTY, EMPTY, EMPTY],
            ];
            let quarters = quarters.map(|children| self.store.join(children));
            self.root = self.store.join(quarters);
            self.level += 1;
        }
    }

    /// Drops the empty space round the root. Equal cells then have equal roots.
    pub fn shrink(&mut self) {
        while self.level > LOWEST_ROOT {
            let quarters = self.store.children(self.root).map(|quarter| self.store.children(quarter));
            if !(0..4).all(|quarter| (0..4).all(|child| child == 3 - quarter || quarters[quarter][child] == EMPTY)) {
                break;
            }
            self.root = self.store.centre(self.root, self.level);
            self.level -= 1;
        }
    }

    /// Whether both hold the same cells in the same places.
    pub fn matches(&mut self, other: &Self) -> bool {
        let root = self.root;
        let level = self.level;
        self.shrink();
        let own = (self.root, self.level);
        self.root = self.store.import(&other.store, other.root, &mut Default::default());
        self.level = other.level;
        self.shrink();
        let matches = own == (self.root, self.level);
        self.root = root;
        self.level = level;
        matches
    }
}
