//! All that threads do to the words of a store that they share. It is written over a trait, so that the tests can run
//! it under loom, which tries every interleaving and every reordering that the memory model allows.

use super::index::entry_of;
use super::nodes::Future;
use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release};

pub(super) trait Atomic {
    fn load(&self, order: Ordering) -> u64;
    fn store(&self, value: u64, order: Ordering);
    fn compare_exchange(&self, old: u64, new: u64, success: Ordering, failure: Ordering) -> Result<u64, u64>;
}

macro_rules! implement_atomic {
    ($atomic:ty) => {
        impl Atomic for $atomic {
            #[inline(always)]
            fn load(&self, order: Ordering) -> u64 {
                <$atomic>::load(self, order)
            }

            #[inline(always)]
            fn store(&self, value: u64, order: Ordering) {
                <$atomic>::store(self, value, order);
            }

            #[inline(always)]
            fn compare_exchange(&self, old: u64, new: u64, success: Ordering, failure: Ordering) -> Result<u64, u64> {
                <$atomic>::compare_exchange(self, old, new, success, failure)
            }
        }
    };
}

implement_atomic!(std::sync::atomic::AtomicU64);

/// The id of the item that `matches`, from an index whose slots are never emptied.
///
/// If there is none, `write` puts the item under an id that only this thread knows. That id is the result unless another
/// thread adds the same item first.
#[inline(always)]
pub(super) fn find_or_add(
    slots: &[impl Atomic],
    home: usize,
    hash: u32,
    matches: impl Fn(usize) -> bool,
    write: impl Fn() -> usize,
) -> usize {
    let mut place = home;
    loop {
        let mut entry = slots[place].load(Acquire);
        if entry == 0 {
            let id = write();
            match slots[place].compare_exchange(0, entry_of(hash, id), AcqRel, Acquire) {
                Ok(_) => return id,
                Err(other) => entry = other,
            }
        }
        let id = entry as u32 as usize;
        if entry == entry_of(hash, id) && matches(id) {
            return id;
        }
        place = (place + 1) & (slots.len() - 1);
    }
}

#[inline(always)]
pub(super) fn read_future(word: &impl Atomic) -> Future {
    bytemuck::cast(word.load(Acquire))
}

/// Threads that work out the same future write the same word, so it does not matter who is last.
#[inline(always)]
pub(super) fn write_future(word: &impl Atomic, future: Future) {
    word.store(bytemuck::cast(future), Release);
}

/// Says whether this thread is the first to take up a future, or that is known after `step`.
#[inline(always)]
pub(super) fn claim_future(word: &impl Atomic, step: u32) -> bool {
    let seen = word.load(Relaxed);
    let busy = bytemuck::cast(Future::BUSY);
    bytemuck::cast::<_, Future>(seen).step == step
        || (seen != busy && word.compare_exchange(seen, busy, Relaxed, Relaxed).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use loom::cell::UnsafeCell;
    use loom::sync::Arc;
    use loom::sync::atomic::AtomicU64;

    implement_atomic!(AtomicU64);

    /// Loom fails a test in which an item is read without its writing having come before.
    #[derive(Default)]
    struct Model {
        slots: [AtomicU64; 4],
        items: [UnsafeCell<char>; 5],
        future: AtomicU64,
    }

    impl Model {
        fn item(&self, id: usize) -> char {
            // SAFETY: loom checks it.
            self.items[id].with(|item| unsafe { *item })
        }

        /// Every item has the same hash, whose home is the last slot.
        fn add(&self, item: char, own_id: usize) -> usize {
            let write = || {
                // SAFETY: loom checks it.
                self.items[own_id].with_mut(|own| unsafe { *own = item });
                own_id
            };
            find_or_add(&self.slots, 3, 7, |id| self.item(id) == item, write)
        }
    }

    /// The results of `work` on two threads, which it knows by 0 and 1.
    fn on_two_threads<R: 'static>(model: &Arc<Model>, work: fn(&Model, usize) -> R) -> [R; 2] {
        let shared = model.clone();
        let other = loom::thread::spawn(move || work(&shared, 1));
        [work(model, 0), other.join().unwrap()]
    }

    #[test]
    fn items_that_collide_get_one_id_each() {
        loom::model(|| {
            let model = Arc::new(Model::default());
            let [[a, b], [other_b, other_a]] = on_two_threads(&model, |model, thread| {
                let [first, second] = [['a', 'b'], ['b', 'a']][thread];
                [model.add(first, 1 + 2 * thread), model.add(second, 2 + 2 * thread)]
            });
            assert_eq!([a, b], [other_a, other_b]);
            assert_eq!([a, b].map(|id| model.item(id)), ['a', 'b']);
        });
    }

    #[test]
    fn a_future_is_claimed_once_and_is_never_lost_or_seen_too_early() {
        const STEP: u32 = 2;
        loom::model(|| {
            let model = Arc::new(Model::default());
            let first_to_work = on_two_threads(&model, |model, thread| {
                let is_claimed = claim_future(&model.future, STEP);
                let known = read_future(&model.future);
                if known.step == STEP {
                    assert_eq!(model.item(known.id as usize), 'f');
                } else {
                    write_future(&model.future, Future { id: model.add('f', 1 + thread) as u32, step: STEP });
                }
                is_claimed && known.step != STEP
            });
            assert_ne!(first_to_work, [true, true]);
            let last = read_future(&model.future);
            assert_eq!((last.step, model.item(last.id as usize)), (STEP, 'f'));
        });
    }
}
