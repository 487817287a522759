//! The nodes of quadtrees, each kept once however often it occurs.

use super::index::{Index, hash_of_leaf, hash_of_node};
use super::nodes::{Future, Nodes};
use super::{EMPTY, Id, Leaf, Rows};
use crate::board::hints::{prefer_large_pages, prefetch};
use crate::board::state_of;
use std::collections::HashMap;

/// Marks the ids of leaves, so that equal children always mean equal cells.
pub(super) const LEAF: Id = 1 << 31;

pub(super) const NODE_BYTES: u64 = 72;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub children: [Id; 4],
    pub future: Future,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
    /// For each leaf up to the last that has one, its next plane. Two-state trees never touch it.
    pub(super) deeper: Vec<Id>,
    pub(super) node_index: Index,
    pub(super) leaf_index: Index,
    /// The populations of the nodes that have been counted. They stop at `u64::MAX`.
    populations: Vec<u64>,
    /// Likewise the sums of their cells' states less one.
    state_sums: Vec<u64>,
}

impl Default for Store {
    fn default() -> Self {
        let index = Index::with_room_for(0);
        Self {
            nodes: vec![Node::default()],
            leaves: vec![[0; 32]],
            deeper: Vec::new(),
            node_index: index.clone(),
            leaf_index: index,
            populations: Vec::new(),
            state_sums: Vec::new(),
        }
    }
}

impl Store {
    /// The most that a store should be allowed, for its ids to fit 31 bits.
    pub const MOST_BYTES: u64 = 100 << 30;

    pub const LEAF_BYTES: u64 = 168;

    /// Includes the indexes at their emptiest, and the room that collecting garbage takes.
    #[inline(always)]
    pub fn size_in_bytes(&self) -> u64 {
        self.nodes.len() as u64 * NODE_BYTES + self.leaves.len() as u64 * Self::LEAF_BYTES
    }

    /// The size of a store that held only what `root` leads to.
    pub fn bytes_under(&self, root: Id) -> u64 {
        let mut is_seen = vec![false; self.nodes.len() + self.leaves.len()];
        let mut bytes = 0;
        let mut unvisited = vec![root];
        while let Some(id) = unvisited.pop() {
            if id == EMPTY || std::mem::replace(&mut is_seen[place_of(id, self.nodes.len())], true) {
                continue;
            } else if id & LEAF != 0 {
                bytes += Self::LEAF_BYTES;
                unvisited.push(self.deeper(id));
            } else {
                bytes += NODE_BYTES;
                unvisited.extend(self.children(id));
            }
        }
        bytes
    }

    #[inline(always)]
    fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> [Id; 4] {
        self.node(id).children
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn deeper(&self, leaf: Id) -> Id {
        self.deeper.get((leaf & !LEAF) as usize).copied().unwrap_or(EMPTY)
    }

    /// A leaf's planes, up to the last that has any cells.
    pub fn planes(&self, leaf: Id) -> impl Iterator<Item = &Leaf> {
        std::iter::successors(Some(leaf), |&id| Some(self.deeper(id)))
            .take_while(|&id| id != EMPTY)
            .map(|id| self.leaf(id))
    }

    /// The highest state in any leaf.
    pub fn highest_state(&self) -> u8 {
        self.states().fold(1, u8::max)
    }

    /// Those of the cells of every leaf that has a state above 1.
    pub fn states(&self) -> impl Iterator<Item = u8> {
        let is_plane: std::collections::HashSet<_> = self.deeper.iter().collect();
        let leaves = (0..self.deeper.len()).map(|index| LEAF | index as Id).filter(move |id| !is_plane.contains(id));
        leaves.flat_map(move |id| (0..32 * 32).map(move |cell| self.state_in(id, cell % 32, cell / 32)))
    }

    pub fn state_in(&self, leaf: Id, x: usize, y: usize) -> u8 {
        state_of(self.planes(leaf).map(|rows| rows[y] >> x & 1 == 1))
    }

    pub fn forget_futures(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.future.step = 0);
    }

    #[inline(always)]
    pub fn join(&mut self, children: [Id; 4]) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let hash = hash_of_node(children);
        self.node_index.find(hash, |id| self.nodes[id].children == children).unwrap_or_else(|place| {
            self.node_index.fill(place, hash, self.nodes.len());
            push(&mut self.nodes, Node { children, future: Future::default() });
            self.nodes.len() as Id - 1
        })
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: &Leaf, deeper: Id) -> Id {
        if is_blank(leaf, deeper) {
            return EMPTY;
        }
        let hash = hash_of_leaf(leaf, deeper);
        let matches = |id: usize| are_equal(&self.leaves[id], leaf) && self.deeper(id as Id) == deeper;
        LEAF | self.leaf_index.find(hash, matches).unwrap_or_else(|place| {
            self.leaf_index.fill(place, hash, self.leaves.len());
            if deeper != EMPTY {
                self.deeper.resize(self.leaves.len(), EMPTY);
                self.deeper.push(deeper);
            }
            push(&mut self.leaves, *leaf);
            self.leaves.len() as Id - 1
        })
    }

    pub fn add_block(&mut self, planes: &[Rows]) -> Id {
        let children = [(0, 0), (32, 0), (0, 32), (32, 32)].map(|(x, y)| self.add_part_of_block(planes, x, y));
        self.join(children)
    }

    #[inline(always)]
    pub fn add_part_of_block(&mut self, planes: &[Rows], x: usize, y: usize) -> Id {
        let mut id = EMPTY;
        for rows in planes.iter().rev() {
            let mut leaf = [0; 32];
            leaf.iter_mut().zip(&rows[y..]).for_each(|(cells, row)| *cells = (row >> x) as u32);
            id = self.add_leaf(&leaf, id);
        }
        id
    }

    /// The sum of the cells' states less one. It stops at `u64::MAX`.
    pub fn state_sum(&mut self, id: Id) -> u64 {
        if self.deeper.is_empty() || id & LEAF != 0 || id == EMPTY {
            return self.planes(self.deeper(id)).zip(0..).map(|(rows, bit)| count(rows) << bit).sum();
        }
        self.state_sums.resize(self.nodes.len(), 0);
        if self.state_sums[id as usize] == 0 {
            // The sum is stored plus one, so that 0 can mean that it is not known yet.
            self.state_sums[id as usize] =
                self.children(id).into_iter().fold(1, |sum, child| self.state_sum(child).saturating_add(sum));
        }
        self.state_sums[id as usize] - 1
    }

    /// It stops at `u64::MAX`.
    pub fn population(&mut self, id: Id) -> u64 {
        if id & LEAF != 0 || id == EMPTY {
            return count(self.leaf(id));
        }
        self.populations.resize(self.nodes.len(), 0);
        if self.populations[id as usize] == 0 {
            self.populations[id as usize] =
                self.children(id).into_iter().fold(0, |sum, child| self.population(child).saturating_add(sum));
        }
        self.populations[id as usize]
    }

    /// Copies a node from another store.
    pub fn import(&mut self, other: &Self, id: Id, copies: &mut HashMap<Id, Id>) -> Id {
        if id == EMPTY {
            return EMPTY;
        } else if id & LEAF != 0 {
            let deeper = self.import(other, other.deeper(id), copies);
            return self.add_leaf(other.leaf(id), deeper);
        }
        if let Some(&copy) = copies.get(&id) {
            return copy;
        }
        let children = other.children(id).map(|child| self.import(other, child, copies));
        let copy = self.join(children);
        copies.insert(id, copy);
        copy
    }

    /// Drops all that `roots` do not lead to, and renumbers the rest, `roots` too.
    /// Known futures count as leading on only if `keep_futures`.
    pub fn collect_garbage(&mut self, roots: &mut [Id], keep_futures: bool) {
        // First whether each is kept, then its new id. Leaves follow nodes.
        let mut moved = vec![EMPTY; self.nodes.len() + self.leaves.len()];
        let count = self.nodes.len();
        let place = |id: Id| place_of(id, count);
        let mut unvisited = roots.to_vec();
        while let Some(id) = unvisited.pop() {
            if id == EMPTY || std::mem::replace(&mut moved[place(id)], 1) != EMPTY {
                continue;
            } else if id & LEAF != 0 {
                unvisited.push(self.deeper(id));
            } else {
                let node = self.node(id);
                unvisited.extend(node.children);
                unvisited.extend((keep_futures && node.future.step != 0).then_some(node.future.id));
            }
        }
        let (node_ids, leaf_ids) = moved.split_at_mut(count);
        keep_marked(&mut self.nodes, node_ids, 0);
        if !self.deeper.is_empty() {
            self.deeper.resize(self.leaves.len(), EMPTY);
            keep_marked(&mut self.deeper, leaf_ids, LEAF);
        }
        keep_marked(&mut self.leaves, leaf_ids, LEAF);
        self.deeper.iter_mut().for_each(|id| *id = moved[place(*id)]);
        roots.iter_mut().for_each(|id| *id = moved[place(*id)]);
        (self.populations, self.state_sums) = Default::default();
        self.node_index.slots.fill(0);
        self.leaf_index.slots.fill(0);
        for (id, node) in self.nodes.iter_mut().enumerate().skip(1) {
            node.children = node.children.map(|child| moved[place(child)]);
            let future = moved[place(node.future.id)];
            if future == EMPTY && node.future.id != EMPTY {
                node.future.step = 0;
            }
            node.future.id = future;
            self.node_index.insert_new(hash_of_node(node.children), id);
        }
        for (id, leaf) in self.leaves.iter().enumerate().skip(1) {
            let hash = hash_of_leaf(leaf, self.deeper(id as Id));
            self.leaf_index.insert_new(hash, id);
        }
    }
}

impl Nodes for Store {
    #[inline(always)]
    fn children(&self, id: Id) -> [Id; 4] {
        Store::children(self, id)
    }

    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        Store::leaf(self, id)
    }

    #[inline(always)]
    fn deeper(&self, leaf: Id) -> Id {
        Store::deeper(self, leaf)
    }

    #[inline(always)]
    fn future(&self, id: Id) -> Future {
        self.node(id).future
    }

    #[inline(always)]
    fn set_future(&mut self, id: Id, future: Future) {
        self.nodes[id as usize].future = future;
    }

    #[inline(always)]
    fn expect(&self, children: [Id; 4]) {
        prefetch(&self.node_index.slots[self.node_index.home(hash_of_node(children))]);
    }

    #[inline(always)]
    fn join(&mut self, children: [Id; 4]) -> Id {
        Store::join(self, children)
    }

    #[inline(always)]
    fn add_leaf(&mut self, leaf: &Leaf, deeper: Id) -> Id {
        Store::add_leaf(self, leaf, deeper)
    }
}

/// These two look at every row, which SIMD does faster than it could stop early.
#[inline(always)]
pub(super) fn is_blank(leaf: &Leaf, deeper: Id) -> bool {
    leaf.iter().fold(deeper, |any, row| any | row) == 0
}

#[inline(always)]
pub(super) fn are_equal(one: &Leaf, other: &Leaf) -> bool {
    // LLVM fails to compile the loop for WebAssembly's SIMD.
    if crate::platform::IN_A_BROWSER {
        return one == other;
    }
    one.iter().zip(other).fold(0, |any, (a, b)| any | a ^ b) == 0
}

/// An id's place in a list of so many `nodes`, which the leaves follow.
#[inline(always)]
fn place_of(id: Id, nodes: usize) -> usize {
    if id & LEAF == 0 { id as usize } else { nodes + (id & !LEAF) as usize }
}

fn count(leaf: &Leaf) -> u64 {
    leaf.iter().map(|row| u64::from(row.count_ones())).sum()
}

#[inline(always)]
fn push<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() {
        items.reserve(1);
        prefer_large_pages(items);
    }
    items.push(item);
}

/// Closes the gaps in `items`, and replaces each mark with the item's new id.
fn keep_marked<T: Copy>(items: &mut Vec<T>, marks: &mut [Id], tag: Id) {
    let mut kept = 1;
    for (index, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark != EMPTY) {
        items[kept] = items[index];
        *mark = kept as Id | tag;
        kept += 1;
    }
    items.truncate(kept);
    items.shrink_to_fit();
}
