//! The threads of a search. Each takes the next block of soups, of a size that takes it a moment.

use super::card::Card;
use super::counter::{Counted, Counter, Task};
use super::plan::{Indices, Soups};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;
use teem_core::error::{Error, Remedy, Result};
use teem_core::platform::Instant;
use teem_core::platform::threads::with_a_deep_stack;
use teem_engines::cpu::CpuConfig;

/// A block's last soups leave lanes empty, so it should not be short. But an interrupt loses it.
const BLOCK_TIME: Duration = Duration::from_millis(200);

/// On a card a block also waits for those of the other threads.
const BLOCK_TIME_WITH_A_CARD: Duration = Duration::from_secs(4);

pub(super) struct Workers<'a> {
    soups: &'a Soups,
    indices: Indices,
    cpu: CpuConfig,
    card: Option<Card>,
    /// How many of the soups have been given out.
    taken: Mutex<u64>,
    /// The lifespan from which a soup is of interest.
    long_lifespan: AtomicU64,
}

impl<'a> Workers<'a> {
    pub fn new(soups: &'a Soups, indices: Indices, cpu: CpuConfig, card: Option<Card>, long_lifespan: u64) -> Self {
        Self { soups, indices, cpu, card, taken: Mutex::new(0), long_lifespan: long_lifespan.into() }
    }

    /// Gives each finished block to `take`, on this thread. That returns the lifespan of interest from then on.
    pub fn run(
        &self,
        go_on: &(dyn Fn() -> bool + Sync),
        mut take: impl FnMut(Indices, Counted) -> Result<u64>,
    ) -> Result<()> {
        let has_ended = AtomicBool::new(false);
        let go_on = &|| go_on() && !has_ended.load(Ordering::Relaxed);
        std::thread::scope(|scope| {
            let (sender, blocks) = channel();
            let start = |sender: Sender<_>| {
                let thread = with_a_deep_stack().spawn_scoped(scope, move || self.work(go_on, &sender));
                thread.map(drop).map_err(|cause| {
                    Error::memory(format!("cannot start a thread: {cause}")).with(Remedy::FewerThreads)
                })
            };
            let threads = self.indices.count.min(self.cpu.threads as u64) as usize;
            let mut outcome = vec![sender; threads].into_iter().try_for_each(start);
            if outcome.is_ok() {
                outcome = blocks.iter().try_for_each(|finished| {
                    let (block, counted) = finished?;
                    self.long_lifespan.store(take(block, counted)?, Ordering::Relaxed);
                    Ok(())
                });
            }
            has_ended.store(true, Ordering::Relaxed);
            outcome
        })
    }

    fn work(&self, go_on: &dyn Fn() -> bool, sender: &Sender<Result<(Indices, Counted)>>) {
        let mut counter = Counter::new(self.soups, self.cpu.level);
        let (mut size, most, time) = match &self.card {
            Some(card) => (64, card.most_soups(), BLOCK_TIME_WITH_A_CARD),
            None => (4, u64::MAX, BLOCK_TIME),
        };
        while let Some(block) = self.next_block(size) {
            let began = Instant::now();
            let Some(counted) = self.count(block, &mut counter, go_on).transpose() else { return };
            if sender.send(counted.map(|counted| (block, counted))).is_err() {
                return;
            }
            let suited = block.count as f64 * time.div_duration_f64(began.elapsed());
            size = (suited as u64).clamp(size.div_ceil(2), 4 * size).min(most);
        }
    }

    fn next_block(&self, size: u64) -> Option<Indices> {
        let mut taken = self.taken.lock().expect("no holder panics");
        // Blocks shrink towards the end, so that the threads finish together. A card is the same for them all.
        let sharers = if self.card.is_some() { 1 } else { self.cpu.threads as u64 };
        let share = (self.indices.count - *taken).div_ceil(sharers);
        let block = self.indices.part(*taken, size.min(share));
        *taken += block.count;
        (block.count > 0).then_some(block)
    }

    fn count(&self, block: Indices, counter: &mut Counter<'_>, go_on: &dyn Fn() -> bool) -> Result<Option<Counted>> {
        let long_lifespan = self.long_lifespan.load(Ordering::Relaxed);
        match &self.card {
            Some(card) => card.count(self.soups, block, counter, long_lifespan, go_on),
            None => counter.count(&mut block.iter().map(Task::Soup), Counted::default(), long_lifespan, go_on),
        }
    }
}
