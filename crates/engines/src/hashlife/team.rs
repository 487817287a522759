//! The threads that share a large step. They start only once there is one.

use super::block::BlockStepper;
use super::step::{self, Access, Order, Outcome, Paused};
use crate::cpu::CpuConfig;
use crate::simd::SimdLevel;
use std::sync::{Mutex, OnceLock};
use teem_core::board::{SharedStore, Store};
use teem_core::platform::threads::DEEP_STACK_BYTES;
use teem_core::rule::{Rule, Transition};

/// A step has the one thread for so many nodes, which take several times as long as waking the others does.
const NODES_WORTH_SHARING: u64 = 4096;

/// Even the largest patterns have no work for more at once, and the rest would only get in the way.
const MOST_THREADS: usize = 24;

/// The share of HashLife's memory that base cases may take under a tree of states, and the most for each thread.
const SHARES_OF_MEMORY: u64 = 8;
const MOST_BYTES_FOR_BLOCKS: u64 = 256 << 20;

pub(super) struct Team {
    level: SimdLevel,
    rule: Rule,
    threads: usize,
    pool: OnceLock<Option<rayon::ThreadPool>>,
    /// One for each thread, made when it is first needed. The first also serves the thread that leads.
    blocks: Vec<Mutex<Option<BlockStepper>>>,
    bytes_for_blocks: u64,
    /// Those worked out for the step that is under way.
    nodes: u64,
}

impl Team {
    pub fn new(cpu: CpuConfig, rule: &Rule, most_bytes: u64) -> Self {
        let threads = cpu.threads.min(MOST_THREADS);
        Self {
            level: cpu.level,
            rule: rule.clone(),
            threads,
            pool: OnceLock::new(),
            blocks: (0..threads).map(|_| Mutex::default()).collect(),
            bytes_for_blocks: (most_bytes / SHARES_OF_MEMORY / threads as u64).min(MOST_BYTES_FOR_BLOCKS),
            nodes: 0,
        }
    }

    /// The most that it takes beside the store.
    pub fn own_bytes(&self) -> u64 {
        if matches!(self.rule.transition(), Transition::States(_)) {
            self.bytes_for_blocks * self.threads as u64
        } else {
            0
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    #[cfg(test)]
    pub fn has_shared_a_step(&self) -> bool {
        matches!(self.pool.get(), Some(Some(_)))
    }

    pub fn alternates(&self) -> bool {
        self.rule.alternates()
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        self.blocks.fill_with(Mutex::default);
        self.rule = rule.clone();
    }

    fn work_as(&self, thread: usize, store: &mut impl Access, order: Order) -> Outcome {
        let mut blocks = self.blocks[thread].lock().expect("no holder panics");
        let blocks = blocks.get_or_insert_with(|| BlockStepper::new(self.level, &self.rule, self.bytes_for_blocks));
        step::run(store, blocks, order, thread % 2 == 1)
    }

    /// It may also pause for reasons of its own, and gets further when it is asked again.
    pub fn work(&mut self, store: &mut Store, order: Order) -> Outcome {
        let is_large = self.nodes >= NODES_WORTH_SHARING;
        let shared = is_large.then(|| self.work_together(store, order)).flatten();
        let outcome = shared.unwrap_or_else(|| {
            let most_nodes = if self.threads > 1 && !is_large { NODES_WORTH_SHARING } else { order.most_nodes };
            self.work_as(0, store, Order { most_nodes, ..order })
        });
        self.nodes = if outcome.future.is_ok() { 0 } else { self.nodes + outcome.nodes };
        outcome
    }

    /// `None` if there are no threads, or no room for them.
    fn work_together(&self, store: &mut Store, order: Order) -> Option<Outcome> {
        // What the threads leave unused should be a small part of the room.
        let least_room = 4 * Store::BYTES_FOR_A_THREAD * self.threads as u64;
        if self.threads == 1 || store.size_in_bytes() + least_room > order.most_bytes {
            return None;
        }
        let pool = self.pool.get_or_init(|| self.start_threads()).as_ref()?;
        let take_part = |shared: &SharedStore<'_>, thread: usize| self.work_as(thread, &mut shared.sharer(), order);
        let outcomes = pool.install(|| {
            store.share(self.threads, order.most_bytes, self.rule.planes() > 1, |shared| {
                rayon::broadcast(|thread| take_part(shared, thread.index()))
            })
        })?;
        Some(Outcome {
            future: outcomes.iter().find_map(|outcome| outcome.future.as_ref().ok().copied()).ok_or(Paused),
            nodes: outcomes.iter().map(|outcome| outcome.nodes).sum(),
            in_use: outcomes.into_iter().flat_map(|outcome| outcome.in_use).collect(),
        })
    }

    fn start_threads(&self) -> Option<rayon::ThreadPool> {
        // Under a limit on addresses, their stacks would take the room that the pattern has counted on.
        let stacks = (self.threads * DEEP_STACK_BYTES) as u64;
        if teem_core::platform::memory::room_under_ulimits() / 16 < stacks {
            return None;
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(DEEP_STACK_BYTES).build();
        pool.inspect_err(|cause| log::warn!("going on with one thread, since no more can start ({cause})")).ok()
    }
}
