//! A set of tiles that many threads add to at once, and that is then listed in order.
//!
//! A mark is a byte, so adding one is a plain store. A second byte for every 64 tiles lets the listing pass over
//! those that sleep.

use super::store::{Id, NOWHERE};
use std::sync::atomic::{AtomicU8, Ordering};
use teem_core::board::set_bits;

const GROUP: usize = 64;

#[derive(Default)]
pub(super) struct Marks {
    /// The bytes, eight to a word.
    tiles: Vec<u64>,
    groups: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Marker<'a> {
    tiles: &'a [[AtomicU8; GROUP]],
    groups: &'a [AtomicU8],
}

impl Marker<'_> {
    #[inline(always)]
    pub fn mark(self, tile: Id) {
        let group = tile as usize / GROUP;
        self.tiles[group][tile as usize % GROUP].store(1, Ordering::Relaxed);
        // This spares a second check of the index.
        self.groups[..self.tiles.len()][group].store(1, Ordering::Relaxed);
    }
}

impl Marks {
    /// A marker for tiles whose numbers are below `count`.
    pub fn marker(&mut self, count: usize) -> Marker<'_> {
        fn shared(words: &mut Vec<u64>, length: usize) -> &[AtomicU8] {
            words.resize(length.max(words.len()), 0);
            // SAFETY: an `AtomicU8` is laid out as a byte, and the words stay borrowed for as long as the result lives.
            unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), 8 * words.len()) }
        }
        let groups = count.div_ceil(GROUP);
        Marker {
            tiles: shared(&mut self.tiles, groups * GROUP / 8).as_chunks().0,
            groups: shared(&mut self.groups, groups.div_ceil(8)),
        }
    }

    pub fn contains(&self, tile: Id) -> bool {
        bytemuck::cast_slice::<_, u8>(&self.tiles).get(tile as usize) == Some(&1)
    }

    /// Empties the set into `list`, and sets each tile's bit in `seen`.
    pub fn drain_into(&mut self, list: &mut Vec<Id>, seen: &mut Vec<u64>) {
        seen.resize(self.tiles.len() * 8 / GROUP, 0);
        for (index, groups) in self.groups.iter_mut().enumerate().filter(|(_, groups)| **groups != 0) {
            for group in set_bits(a_bit_a_byte(std::mem::take(groups))).map(|bit| 8 * index + bit) {
                let mut bits = 0;
                for (word, bytes) in self.tiles[group * GROUP / 8..][..GROUP / 8].iter_mut().enumerate() {
                    bits |= a_bit_a_byte(std::mem::take(bytes)) << (8 * word);
                }
                if group == 0 {
                    bits &= !(1 << NOWHERE);
                }
                seen[group] |= bits;
                list.extend(set_bits(bits).map(|bit| (group * GROUP + bit) as Id));
            }
        }
    }
}

/// Gathers eight bytes that are each 0 or 1 into as many bits.
fn a_bit_a_byte(bytes: u64) -> u64 {
    u64::from_le(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
