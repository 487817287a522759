//! What HashLife needs of a store, whether that is one thread's own or shared.

use super::{EMPTY, Id, LEAF_LEVEL, Leaf, Rows};

/// The middle of a square after the step that HashLife numbers `step`. Nothing is known while that is 0.
/// It is aligned so that threads can take it as one word.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub struct Future {
    pub id: Id,
    pub step: u32,
}

impl Future {
    /// A thread is working it out, or was when it paused. No step has this number.
    pub(super) const BUSY: Self = Self { id: EMPTY, step: u32::MAX };
}

pub trait Nodes {
    /// North-west, north-east, south-west, south-east.
    fn children(&self, id: Id) -> [Id; 4];

    fn leaf(&self, id: Id) -> &Leaf;

    /// The leaf with the next plane.
    fn deeper(&self, leaf: Id) -> Id;

    fn future(&self, id: Id) -> Future;

    fn set_future(&mut self, id: Id, future: Future);

    /// Starts fetching what [`Nodes::join`] will look at, so that several waits for memory overlap.
    fn expect(&self, children: [Id; 4]);

    fn join(&mut self, children: [Id; 4]) -> Id;

    fn add_leaf(&mut self, leaf: &Leaf, deeper: Id) -> Id;

    /// The first plane of four leaves, as rows.
    #[inline(always)]
    fn rows_of(&self, [nw, ne, sw, se]: [Id; 4]) -> Rows {
        let mut rows = [0; 64];
        for (half, [west, east]) in rows.chunks_exact_mut(32).zip([[nw, ne], [sw, se]]) {
            for ((row, &west), &east) in half.iter_mut().zip(self.leaf(west)).zip(self.leaf(east)) {
                *row = u64::from(west) | u64::from(east) << 32;
            }
        }
        rows
    }

    /// The planes of a node just above the leaves, up to the last that has any cells.
    fn block(&self, id: Id) -> impl Iterator<Item = Rows> {
        let planes = std::iter::successors(Some(self.children(id)), |leaves| Some(leaves.map(|id| self.deeper(id))));
        planes.take_while(|leaves| *leaves != [EMPTY; 4]).map(|leaves| self.rows_of(leaves))
    }

    /// The middle of a node, half as wide.
    #[inline]
    fn centre(&mut self, id: Id, level: u32) -> Id {
        let [nw, ne, sw, se] = self.children(id);
        if level == LEAF_LEVEL + 1 {
            return self.centre_of_leaves([nw, ne, sw, se]);
        }
        self.join([self.children(nw)[3], self.children(ne)[2], self.children(sw)[1], self.children(se)[0]])
    }

    fn centre_of_leaves(&mut self, leaves: [Id; 4]) -> Id {
        let deeper = leaves.map(|id| self.deeper(id));
        let deeper = if deeper == [EMPTY; 4] { EMPTY } else { self.centre_of_leaves(deeper) };
        let [nw, ne, sw, se] = leaves;
        let mut leaf = [0; 32];
        for (half, (west, east, top)) in leaf.chunks_exact_mut(16).zip([(nw, ne, 16), (sw, se, 0)]) {
            for ((row, west), east) in half.iter_mut().zip(&self.leaf(west)[top..]).zip(&self.leaf(east)[top..]) {
                *row = west >> 16 | east << 16;
            }
        }
        self.add_leaf(&leaf, deeper)
    }
}
