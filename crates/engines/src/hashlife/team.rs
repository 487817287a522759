//! The threads that share a large step. They start only once there is one.

use super::block::BlockStepper;
use super::step::{self, Order, Outcome, Paused};
use crate::simd::SimdLevel;
use std::cell::OnceCell;
use teem_core::board::{SharedStore, Store};
use teem_core::platform::threads::DEEP_STACK_BYTES;
use teem_core::rule::CompiledRule;

/// A step has the one thread for so many nodes, which take several times as long as waking the others does.
const NODES_WORTH_SHARING: u64 = 4096;

/// Even the largest patterns have no work for more at once, and the rest would only get in the way.
const MOST_THREADS: usize = 24;

pub(super) struct Team {
    level: SimdLevel,
    rule: CompiledRule,
    threads: usize,
    pool: OnceCell<Option<rayon::ThreadPool>>,
    /// For the thread that leads.
    blocks: BlockStepper,
    /// Those worked out for the step that is under way.
    nodes: u64,
}

impl Team {
    pub fn new(level: SimdLevel, threads: usize, rule: CompiledRule) -> Self {
        let blocks = BlockStepper::new(level, &rule);
        Self { level, rule, threads: threads.min(MOST_THREADS), pool: OnceCell::new(), blocks, nodes: 0 }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    #[cfg(test)]
    pub fn has_shared_a_step(&self) -> bool {
        matches!(self.pool.get(), Some(Some(_)))
    }

    pub fn rule(&self) -> &CompiledRule {
        &self.rule
    }

    pub fn set_rule(&mut self, rule: CompiledRule) {
        self.blocks = BlockStepper::new(self.level, &rule);
        self.rule = rule;
    }

    /// It may also pause for reasons of its own, and gets further when it is asked again.
    pub fn work(&mut self, store: &mut Store, order: Order) -> Outcome {
        let is_large = self.nodes >= NODES_WORTH_SHARING;
        let shared = is_large.then(|| self.work_together(store, order)).flatten();
        let outcome = shared.unwrap_or_else(|| {
            let most_nodes = if self.threads > 1 && !is_large { NODES_WORTH_SHARING } else { order.most_nodes };
            step::run(store, &mut self.blocks, Order { most_nodes, ..order }, false)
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
        let Self { level, rule, threads, .. } = self;
        let take_part = |shared: &SharedStore<'_>, thread: usize| {
            step::run(&mut shared.sharer(), &mut BlockStepper::new(*level, rule), order, thread % 2 == 1)
        };
        let outcomes = pool.install(|| {
            store.share(*threads, order.most_bytes, rule.planes > 1, |shared| {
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
