//! A store that many threads read and add to at once, with no locks.
//!
//! While it is shared, nothing in it moves: its lists and indexes have their room beforehand. Each thread takes ids a
//! batch at a time, and stops when there are no more. Growing and collecting garbage wait until they all have.

use super::index::{Index, hash_of_leaf, hash_of_node};
use super::lock_free::{claim_future, find_or_add, read_future, write_future};
use super::nodes::{Future, Nodes};
use super::store::{LEAF, NODE_BYTES, Node, are_equal, is_blank};
use super::{EMPTY, Id, Leaf, Store};
use crate::board::hints::{prefer_large_pages, prefetch};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// The ids in a batch, and so the most nodes or leaves that a thread may add between two calls of `has_room`.
const BATCH: usize = 64;

/// A thread holds two batches, so that one is always whole.
const BATCHES_HELD: usize = 2;

pub struct SharedStore<'a> {
    nodes: List<'a, Node>,
    leaves: List<'a, Leaf>,
    /// It has as much room as `leaves`. There is none if no leaf has a deeper one.
    deeper: Option<*mut Id>,
    most_bytes: u64,
}

// SAFETY: an item is written by the one thread that has its id, before that thread publishes the id. From then on only
// a node's future changes, and that is atomic.
unsafe impl Sync for SharedStore<'_> {}

/// The counter has a cache line to itself, since the other fields are read all the time.
#[repr(align(128))]
struct Counter(AtomicUsize);

struct List<'a, T> {
    first: *mut T,
    capacity: usize,
    /// The ids that have been handed out. Each has an item, if only a blank one.
    length: Counter,
    slots: &'a [AtomicU64],
    /// It takes a hash to its home slot.
    shift: u32,
    items: PhantomData<&'a mut [T]>,
}

impl<'a, T: Default> List<'a, T> {
    /// It has room for at least `least` more items, and for `most` if the index does. `None` if the system refuses.
    fn new(items: &'a mut Vec<T>, index: &'a mut Index, least: usize, most: usize) -> Option<Self> {
        while index.room() < items.len() + least {
            index.grow_together();
        }
        let capacity = index.room().min(items.len() + least + most);
        if items.capacity() < capacity {
            items.try_reserve_exact(capacity - items.len()).ok()?;
            prefer_large_pages(items);
        }
        // SAFETY: on a system with 64-bit atomics they are laid out as integers, and the slots stay borrowed.
        let slots = unsafe { std::slice::from_raw_parts(index.slots.as_mut_ptr().cast(), index.slots.len()) };
        let length = Counter(items.len().into());
        Some(Self { first: items.as_mut_ptr(), capacity, length, slots, shift: index.shift, items: PhantomData })
    }

    fn length(&self) -> usize {
        self.length.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    fn item(&self, id: usize) -> *mut T {
        assert!(id < self.capacity);
        self.first.wrapping_add(id)
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        (hash >> self.shift) as usize
    }

    fn take_a_batch(&self) -> Option<Range<usize>> {
        let longer = |length| Some(length + BATCH).filter(|&length| length <= self.capacity);
        let start = self.length.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, longer).ok()?;
        for id in start..start + BATCH {
            // SAFETY: it is within the list's capacity, and no other thread has these ids.
            unsafe { self.item(id).write(T::default()) };
        }
        Some(start..start + BATCH)
    }
}

impl Store {
    /// What each thread can leave unused when sharing ends. It is garbage like any other.
    pub const BYTES_FOR_A_THREAD: u64 = (BATCHES_HELD * BATCH) as u64 * (NODE_BYTES + Self::LEAF_BYTES);

    /// Lets `work` share the store among some `threads`, until it takes `most_bytes` or has to grow. Leaves can have
    /// deeper ones only if `has_planes`. It first grows on the present pool's threads, if it must, and returns `None` if the
    /// system refuses the memory.
    pub fn share<R>(
        &mut self,
        threads: usize,
        most_bytes: u64,
        has_planes: bool,
        work: impl FnOnce(&SharedStore<'_>) -> R,
    ) -> Option<R> {
        let bytes = most_bytes.saturating_sub(self.size_in_bytes());
        let least = 2 * BATCHES_HELD * BATCH * threads;
        let leaves_before = self.leaves.len();
        let nodes = List::new(&mut self.nodes, &mut self.node_index, least, (bytes / NODE_BYTES) as usize)?;
        let leaves = List::new(&mut self.leaves, &mut self.leaf_index, least, (bytes / Self::LEAF_BYTES) as usize)?;
        let has_planes = has_planes || !self.deeper.is_empty();
        if has_planes {
            self.deeper.try_reserve_exact(leaves.capacity - self.deeper.len()).ok()?;
            self.deeper.resize(leaves_before, EMPTY);
        }
        let shared = SharedStore { nodes, leaves, deeper: has_planes.then_some(self.deeper.as_mut_ptr()), most_bytes };
        let result = work(&shared);
        let [nodes, leaves] = [shared.nodes.length(), shared.leaves.length()];
        // SAFETY: each list has the capacity, and every id that was handed out was given an item.
        unsafe {
            self.nodes.set_len(nodes);
            self.leaves.set_len(leaves);
            self.deeper.set_len(if has_planes { leaves } else { 0 });
        }
        Some(result)
    }
}

impl SharedStore<'_> {
    /// One thread's way in. It can add nothing until it [has room](Sharer::has_room).
    pub fn sharer(&self) -> Sharer<'_> {
        Sharer { store: self, node_ids: Ids::default(), leaf_ids: Ids::default() }
    }

    fn is_full(&self) -> bool {
        self.nodes.length() as u64 * NODE_BYTES + self.leaves.length() as u64 * Store::LEAF_BYTES >= self.most_bytes
    }

    fn take_leaves(&self) -> Option<Range<usize>> {
        let ids = self.leaves.take_a_batch()?;
        if let Some(deeper) = self.deeper {
            // SAFETY: it has the capacity of the leaves, and no other thread has these ids.
            unsafe { deeper.add(ids.start).write_bytes(0, ids.len()) };
        }
        Some(ids)
    }
}

/// The ids that a thread holds.
#[derive(Default)]
struct Ids {
    in_use: Range<usize>,
    whole: Option<Range<usize>>,
}

impl Ids {
    /// The id for the next item that is added.
    #[inline(always)]
    fn next(&mut self) -> usize {
        if self.in_use.is_empty() {
            self.in_use = self.whole.take().expect("the thread has asked for room");
        }
        self.in_use.start
    }

    /// Hears of the id that an item has.
    #[inline(always)]
    fn note(&mut self, id: usize) -> Id {
        self.in_use.start += usize::from(id == self.in_use.start);
        id as Id
    }
}

/// Every id that it is given must have come from the same store.
pub struct Sharer<'a> {
    store: &'a SharedStore<'a>,
    node_ids: Ids,
    leaf_ids: Ids,
}

impl Sharer<'_> {
    /// Whether it may add 64 more nodes, and as many leaves.
    #[inline(always)]
    pub fn has_room(&mut self) -> bool {
        (self.node_ids.whole.is_some() && self.leaf_ids.whole.is_some()) || self.take_room()
    }

    #[cold]
    fn take_room(&mut self) -> bool {
        if !self.store.is_full() {
            self.node_ids.whole = self.node_ids.whole.take().or_else(|| self.store.nodes.take_a_batch());
            self.leaf_ids.whole = self.leaf_ids.whole.take().or_else(|| self.store.take_leaves());
        }
        self.node_ids.whole.is_some() && self.leaf_ids.whole.is_some()
    }

    /// Says whether no other thread is working out a node's future after `step`. If not, this one now is.
    #[inline(always)]
    pub fn claim(&self, id: Id, step: u32) -> bool {
        claim_future(self.future_word(id), step)
    }

    #[inline(always)]
    fn future_word(&self, id: Id) -> &AtomicU64 {
        // SAFETY: a future is aligned as an atomic is, and nothing else touches it once its node's id is known.
        unsafe { AtomicU64::from_ptr((&raw mut (*self.store.nodes.item(id as usize)).future).cast()) }
    }
}

impl Nodes for Sharer<'_> {
    #[inline(always)]
    fn children(&self, id: Id) -> [Id; 4] {
        // SAFETY: they were written before the id became known, and never change.
        unsafe { (*self.store.nodes.item(id as usize)).children }
    }

    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        // SAFETY: as for children.
        unsafe { &*self.store.leaves.item((id & !LEAF) as usize) }
    }

    #[inline(always)]
    fn deeper(&self, leaf: Id) -> Id {
        let index = (leaf & !LEAF) as usize;
        assert!(index < self.store.leaves.capacity);
        // SAFETY: as for children.
        self.store.deeper.map_or(EMPTY, |deeper| unsafe { *deeper.add(index) })
    }

    #[inline(always)]
    fn future(&self, id: Id) -> Future {
        read_future(self.future_word(id))
    }

    #[inline(always)]
    fn set_future(&mut self, id: Id, future: Future) {
        write_future(self.future_word(id), future);
    }

    #[inline(always)]
    fn expect(&self, children: [Id; 4]) {
        let nodes = &self.store.nodes;
        prefetch(&nodes.slots[nodes.home(hash_of_node(children))]);
    }

    #[inline(always)]
    fn join(&mut self, children: [Id; 4]) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let nodes = &self.store.nodes;
        let hash = hash_of_node(children);
        let own = self.node_ids.next();
        let write = || {
            // SAFETY: no other thread has this id.
            unsafe { (*nodes.item(own)).children = children };
            own
        };
        let id = find_or_add(nodes.slots, nodes.home(hash), hash, |id| self.children(id as Id) == children, write);
        self.node_ids.note(id)
    }

    #[inline(always)]
    fn add_leaf(&mut self, leaf: &Leaf, deeper: Id) -> Id {
        if is_blank(leaf, deeper) {
            return EMPTY;
        }
        let leaves = &self.store.leaves;
        let hash = hash_of_leaf(leaf, deeper);
        let own = self.leaf_ids.next();
        // SAFETY: no other thread has this id.
        let write = || unsafe {
            *leaves.item(own) = *leaf;
            match self.store.deeper {
                Some(all) => *all.add(own) = deeper,
                None => assert_eq!(deeper, EMPTY, "the store was shared without planes"),
            }
            own
        };
        let matches = |id| are_equal(self.leaf(id as Id), leaf) && self.deeper(id as Id) == deeper;
        let id = find_or_add(leaves.slots, leaves.home(hash), hash, matches, write);
        LEAF | self.leaf_ids.note(id)
    }
}
