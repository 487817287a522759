//! Finding a node or a leaf by its content.

use super::{Id, Leaf};
use crate::board::hints::prefer_large_pages;
use rayon::prelude::*;

/// An open-addressed index. A slot holds 32 bits of hash above an id, so a miss touches no node,
/// and growing needs no rehashing.
#[derive(Clone, Debug)]
pub(super) struct Index {
    pub slots: Vec<u64>,
    /// It takes a hash to its home slot.
    pub shift: u32,
}

impl Index {
    pub fn with_room_for(count: usize) -> Self {
        let length = (2 * count).next_power_of_two().max(64);
        let mut slots = vec![0; length];
        prefer_large_pages(&mut slots);
        Self { slots, shift: 32 - length.trailing_zeros() }
    }

    /// How many items it takes before it grows.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.slots.len() / 2
    }

    #[inline(always)]
    pub fn home(&self, hash: u32) -> usize {
        (hash >> self.shift) as usize
    }

    /// The id that `matches`, or else the free slot where it belongs.
    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Result<Id, usize> {
        let mut place = self.home(hash);
        loop {
            match self.slots[place] {
                0 => return Err(place),
                slot if (slot >> 32) as u32 == hash && matches(slot as u32 as usize) => return Ok(slot as u32),
                _ => place = (place + 1) & (self.slots.len() - 1),
            }
        }
    }

    /// Ids count up from 1, so `id` is also how full the index is.
    #[inline(always)]
    pub fn fill(&mut self, place: usize, hash: u32, id: usize) {
        self.slots[place] = entry_of(hash, id);
        if id > self.room() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_room_for(self.slots.len()));
        for slot in crate::platform::in_turns(old.slots).filter(|&slot| slot != 0) {
            self.insert_new((slot >> 32) as u32, slot as u32 as usize);
        }
    }

    /// Grows on all the threads of the present pool. Most of the time goes on the system's clearing of new pages.
    pub fn grow_together(&mut self) {
        const SLOTS_IN_A_TASK: usize = 1 << 17;
        let old = std::mem::replace(self, Self::with_room_for(self.slots.len()));
        let shift = self.shift;
        // Slots are in the order of their hashes, so nearly all of an old part go to the same new one.
        let parts = old.slots.par_chunks(SLOTS_IN_A_TASK).zip(self.slots.par_chunks_mut(2 * SLOTS_IN_A_TASK));
        let move_part = |(part, (old, new)): (usize, (&[u64], &mut [u64]))| {
            let mut strays = Vec::new();
            for &entry in old.iter().filter(|&&entry| entry != 0) {
                let home = ((entry >> 32 >> shift) as usize).wrapping_sub(part * 2 * SLOTS_IN_A_TASK);
                match new.iter_mut().skip(home).find(|slot| **slot == 0) {
                    Some(slot) => *slot = entry,
                    None => strays.push(entry),
                }
            }
            strays
        };
        let strays: Vec<_> = parts.enumerate().flat_map_iter(move_part).collect();
        strays.into_iter().for_each(|entry| self.insert_new((entry >> 32) as u32, entry as u32 as usize));
    }

    pub fn insert_new(&mut self, hash: u32, id: usize) {
        let place = self.find(hash, |_| false).unwrap_err();
        self.slots[place] = entry_of(hash, id);
    }
}

#[inline(always)]
pub(super) fn entry_of(hash: u32, id: usize) -> u64 {
    u64::from(hash) << 32 | id as u64
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (product >> 64) as u64 ^ product as u64
}

#[inline(always)]
pub(super) fn hash_of_node(children: [Id; 4]) -> u32 {
    let [a, b] = bytemuck::cast(children);
    (mix(a, b).wrapping_mul(0x2545_f491_4f6c_dd1d) >> 32) as u32
}

#[inline(always)]
pub(super) fn hash_of_leaf(leaf: &Leaf, deeper: Id) -> u32 {
    let words: [[u64; 2]; 8] = bytemuck::cast(*leaf);
    let sum = words.iter().fold(0u64, |sum, &[a, b]| sum.rotate_left(23).wrapping_add(mix(a, b)));
    (mix(sum, deeper.into()) >> 32) as u32
}
