//! A tree's population, bounds and digest, exact at any size.

use super::{BLOCK_LEVEL, EMPTY, Id, LEAF_LEVEL, Nodes, QUARTERS, Store, Tree};
use crate::board::survey::{FAR_MODULUS, block_digest};
use crate::board::threefry::threefry;
use crate::board::{Rect, Survey};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::HashMap;

/// The x, y, width and height of some cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent(pub [BigInt; 4]);

impl From<Rect> for Extent {
    fn from(rect: Rect) -> Self {
        Self([rect.left, rect.top, rect.width(), rect.height()].map(BigInt::from))
    }
}

impl Extent {
    /// The same rectangle, if it lies within [`Rect::PLANE`].
    pub fn near(&self) -> Option<Rect> {
        let [x, y, width, height] = self.0.each_ref().map(|number| number.to_i64().filter(|_| number.bits() < 63));
        Some(Rect::new(x?, y?, width?, height?)).filter(|&rect| Rect::PLANE.encloses(rect))
    }

    /// The nearest rectangle within [`Rect::PLANE`].
    pub fn clamped(&self) -> Rect {
        let [x, y, width, height] = &self.0;
        let clamp = |position: &BigInt, room: i64| {
            let nearest =
                position.clone().clamp((Rect::PLANE.left + room).into(), (Rect::PLANE.right - 1 + room).into());
            nearest.to_i64().expect("the plane's sides fit")
        };
        Rect::spanning(clamp(x, 0)..clamp(&(x + width), 1), clamp(y, 0)..clamp(&(y + height), 1))
    }
}

impl Tree {
    /// A digest visits every live cell, so there is none for more than this many.
    pub const MOST_CELLS_FOR_A_DIGEST: u64 = 20_000_000;

    pub fn population(&mut self) -> BigUint {
        fn count(store: &mut Store, id: Id, known: &mut HashMap<Id, BigUint>) -> BigUint {
            match (store.population(id), known.get(&id)) {
                (_, Some(known)) => known.clone(),
                (u64::MAX, None) => {
                    let sum: BigUint = store.children(id).into_iter().map(|child| count(store, child, known)).sum();
                    known.entry(id).or_insert(sum).clone()
                }
                (population, None) => population.into(),
            }
        }
        count(&mut self.store, self.root, &mut HashMap::new())
    }

    pub fn extent(&self) -> Option<Extent> {
        (self.root != EMPTY).then(|| {
            let [left, top, right, bottom] =
                [(0, false), (1, false), (0, true), (1, true)].map(|(axis, far)| self.outermost(axis, far));
            let (width, height) = (right - &left + 1, bottom - &top + 1);
            Extent([left, top, width, height])
        })
    }

    /// The least coordinate of any cell along an axis, or the greatest if `far`. It follows the
    /// distinct nodes along that edge down a level at a time.
    fn outermost(&self, axis: usize, far: bool) -> BigInt {
        let mut edge = vec![self.root];
        let mut offset = BigInt::ZERO;
        for _ in LEAF_LEVEL..self.level {
            let half = |second: bool| {
                let children = edge.iter().flat_map(|&id| self.store.children(id).into_iter().enumerate());
                children
                    .filter(|&(place, child)| (place >> axis & 1 == 1) == second && child != EMPTY)
                    .map(|(_, child)| child)
                    .collect()
            };
            let outer: Vec<_> = half(far);
            let second = far != outer.is_empty();
            edge = if outer.is_empty() { half(second) } else { outer };
            edge.sort_unstable();
            edge.dedup();
            offset = offset * 2 + u8::from(second);
        }
        let rows = edge.iter().flat_map(|&id| self.store.leaf(id).iter().enumerate());
        let used = rows.fold(0, |used, (y, &row)| used | if axis == 0 { row } else { u32::from(row != 0) << y });
        offset * 32 + if far { used.ilog2() } else { used.trailing_zeros() } - (BigInt::from(1) << (self.level - 1))
    }

    /// The digest's two halves, as in [`Survey`].
    pub fn digest(&mut self) -> Option<[u32; 2]> {
        (self.store.population(self.root) <= Self::MOST_CELLS_FOR_A_DIGEST).then(|| self.digest_of_any_size())
    }

    /// It takes as long as there are [occupied blocks](Tree::occupied_blocks).
    pub fn digest_of_any_size(&self) -> [u32; 2] {
        /// Positions count blocks, modulo a prime.
        fn add(store: &Store, id: Id, level: u32, (x, y): (u64, u64), digest: &mut [u32; 2]) {
            if level == BLOCK_LEVEL {
                for (plane, rows) in store.block(id).enumerate() {
                    *digest = Survey::add_digests(*digest, Survey::weighted(plane, block_digest(x, y, &rows)));
                }
                return;
            }
            let half = blocks_across(level - 1);
            for (child, (dx, dy)) in store.children(id).into_iter().zip(QUARTERS).filter(|&(child, _)| child != EMPTY) {
                add(
                    store,
                    child,
                    level - 1,
                    ((x + dx as u64 * half) % FAR_MODULUS, (y + dy as u64 * half) % FAR_MODULUS),
                    digest,
                );
            }
        }
        // 2^61 is 1 modulo that prime.
        fn blocks_across(level: u32) -> u64 {
            1 << ((level - BLOCK_LEVEL) % 61)
        }
        let corner = FAR_MODULUS - blocks_across(self.level - 1);
        let mut digest = [0; 2];
        add(&self.store, self.root, self.level, (corner, corner), &mut digest);
        digest
    }

    /// A hash of the cells that takes as long as there are distinct nodes, however many cells those hold. Equal cells
    /// have equal fingerprints once their trees have been [shrunk](Tree::shrink). Checkpoints store it, so it must
    /// never change.
    pub fn fingerprint(&self) -> [u32; 2] {
        fn sum_of_hashes(parts: impl Iterator<Item = u64>) -> u64 {
            parts.zip(0..).map(|(part, place)| threefry(part, place)).fold(0, u64::wrapping_add)
        }
        fn hash(store: &Store, id: Id, level: u32, known: &mut HashMap<Id, u64>) -> u64 {
            if let Some(&known) = known.get(&id) {
                return known;
            }
            let hash = if level == LEAF_LEVEL {
                let pairs = store.planes(id).flat_map(|rows| rows.as_chunks::<2>().0);
                sum_of_hashes(pairs.map(|&[upper, lower]| u64::from(upper) | u64::from(lower) << 32))
            } else {
                sum_of_hashes(store.children(id).map(|child| hash(store, child, level - 1, known)).into_iter())
            };
            *known.entry(id).or_insert(hash)
        }
        let hash = hash(&self.store, self.root, self.level, &mut HashMap::from([(EMPTY, 0)]));
        [hash as u32, (hash >> 32) as u32]
    }

    /// How many blocks of 64 by 64 cells are not empty. It stops at `u64::MAX`.
    pub fn occupied_blocks(&self) -> u64 {
        fn count(store: &Store, id: Id, level: u32, known: &mut HashMap<Id, u64>) -> u64 {
            if id == EMPTY || level == BLOCK_LEVEL {
                return u64::from(id != EMPTY);
            }
            known.get(&id).copied().unwrap_or_else(|| {
                let sum = store
                    .children(id)
                    .into_iter()
                    .fold(0, |sum, child| count(store, child, level - 1, known).saturating_add(sum));
                *known.entry(id).or_insert(sum)
            })
        }
        count(&self.store, self.root, self.level, &mut HashMap::new())
    }
}
