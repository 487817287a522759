//! The engines that run batches, and their conformance with the reference.

use super::gpu;
use crate::gpu::Gpu;
use teem_core::board::Grid;
use teem_core::error::Result;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::EngineKind;
use teem_engines::batch::{Batch, Job};
use teem_engines::cpu::{self, CpuConfig};

/// What runs batches.
#[derive(Clone)]
pub(crate) enum Batcher {
    Cpu(CpuConfig),
    Gpu(Box<Gpu>),
}

impl Batcher {
    pub fn kind(&self) -> EngineKind {
        match self {
            Self::Cpu(_) => EngineKind::Cpu,
            Self::Gpu(_) => EngineKind::Gpu,
        }
    }

    pub fn device(&self) -> String {
        match self {
            Self::Cpu(config) => config.describe(),
            Self::Gpu(gpu) => gpu.adapter.to_string(),
        }
    }

    /// How many batches to run at once. A card steps one while the results of others are read.
    pub fn workers(&self) -> usize {
        const WORKERS_FOR_A_CARD: usize = 4;
        match self {
            Self::Cpu(config) => config.threads,
            Self::Gpu(gpu) if gpu.adapter.is_software() || !gpu.suits_threads() => 1,
            Self::Gpu(_) => WORKERS_FOR_A_CARD,
        }
    }

    /// The most boards in a batch of no more than `bytes`, if such boards can be batched at all.
    pub fn capacity(&self, grid: Grid, rule: &Rule, bytes: u64) -> Option<usize> {
        if grid.is_endless() || grid.is_twisted() || rule.block().is_none() {
            return None;
        }
        let planes = rule.planes();
        match self {
            Self::Cpu(config) => cpu::batch::capacity(config.level, grid, planes, bytes),
            Self::Gpu(gpu) => gpu::batch::capacity(gpu, grid, planes, bytes),
        }
    }

    /// There are from one job to as many as the capacity.
    pub fn start<'a>(&self, grid: Grid, compiled: &'a CompiledRule, jobs: &[Job]) -> Result<Box<dyn Batch + 'a>> {
        match self {
            Self::Cpu(config) => cpu::batch::start(config.level, grid, compiled, jobs),
            Self::Gpu(gpu) => gpu::batch::start(gpu, grid, compiled, jobs),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::gpu::Adapter;
    use rand::SeedableRng;
    use rand::rngs::StdRng;
    use std::collections::HashMap;
    use teem_core::board::{Edges, Size, Soup};
    use teem_engines::reference::Reference;
    use teem_engines::simd::SimdLevel;
    use teem_engines::{Aging, Engine};

    /// The GPU, and one thread at each SIMD level.
    pub fn every_batcher() -> Vec<Batcher> {
        let cpu = |level| Batcher::Cpu(CpuConfig { level, ..CpuConfig::new(Some(1)) });
        let gpu = Batcher::Gpu(Gpu::open(Adapter::find(None).unwrap()).unwrap().into());
        SimdLevel::available().into_iter().map(cpu).chain([gpu]).collect()
    }

    fn check(batchers: &[Batcher], rule: &Rule, (width, height, edges): (u64, u64, Edges), stops: &[u64]) {
        let grid = Grid::new(Size::new(width, height).unwrap(), edges);
        let compiled = CompiledRule::of(rule);
        let soups =
            [0.5, 0.3, 0.0, 1.0].into_iter().cycle().zip(1 << 40..).map(|(p, seed)| Soup::new(p, seed).unwrap());
        let jobs: Vec<_> = soups.zip(stops).map(|(soup, &generations)| Job { soup, generations }).collect();
        let history = |job: &Job| {
            let mut reference = Reference::new(grid, rule);
            reference.fill(job.soup).unwrap();
            let after = |generation: u64| {
                reference.advance(generation.min(1), Aging::Skip).unwrap();
                reference.read(grid.bounds()).unwrap()
            };
            (0..=job.generations).map(after).collect::<Vec<_>>()
        };
        let histories: Vec<_> = jobs.iter().map(history).collect();
        for batcher in batchers {
            let label = format!("{rule} on {grid:?}, by {}", batcher.device());
            let capacity = batcher.capacity(grid, rule, u64::MAX).expect(&label);
            for (jobs, histories) in jobs.chunks(capacity).zip(histories.chunks(capacity)) {
                let mut traces = vec![Vec::new(); jobs.len()];
                for is_traced in [false, true] {
                    let mut batch = batcher.start(grid, &compiled, jobs).unwrap();
                    while !batch.advance(is_traced.then_some(&mut traces)).unwrap() {}
                    let expected = histories.iter().map(|history| history.last().unwrap());
                    assert!(batch.into_boards().unwrap().iter().eq(expected), "cells differ: {label}");
                }
                for (trace, history) in traces.iter().zip(histories) {
                    assert_eq!(trace.len(), history.len(), "{label}");
                    // Hashes and boards must pair off one to one, and an empty board's hash is 0.
                    let empty = vec![Vec::new(); history[0].len()];
                    let mut boards = HashMap::from([(0, empty.clone())]);
                    let mut hashes = HashMap::from([(empty, 0)]);
                    for (&hash, planes) in trace.iter().zip(history) {
                        let words: Vec<Vec<_>> = planes.iter().map(|plane| plane.live_words().collect()).collect();
                        assert!(*boards.entry(hash).or_insert(words.clone()) == words, "hashes collide: {label}");
                        assert_eq!(*hashes.entry(words).or_insert(hash), hash, "{label}");
                    }
                }
            }
        }
    }

    #[test]
    fn awkward_sizes_match_the_reference() {
        let batchers = every_batcher();
        for (width, height) in [(1, 1), (2, 3), (64, 9), (127, 2), (128, 16), (129, 37), (256, 67), (389, 5), (9, 301)]
        {
            for edges in [Edges::Wrap, Edges::Dead] {
                check(&batchers, &Rule::LIFE, (width, height, edges), &[21, 8, 1, 3, 0, 20]);
            }
        }
    }

    #[test]
    fn long_runs_and_many_boards_match_the_reference() {
        let stops: Vec<_> = [255, 256, 257, 2100].into_iter().chain(0..70).collect();
        check(&every_batcher(), &"B36/S23".parse().unwrap(), (19, 13, Edges::Wrap), &stops);
        check(&every_batcher(), &Rule::LIFE, (512, 512, Edges::Wrap), &[9]);
    }

    #[test]
    fn every_family_of_rule_matches_the_reference() {
        let batchers = every_batcher();
        let grids = [(131, 70, Edges::Wrap), (5, 99, Edges::Dead), (70, 11, Edges::Dead)].into_iter().cycle();
        for (rule, grid) in Rule::one_of_each_circuit(&mut StdRng::seed_from_u64(8)).iter().zip(grids) {
            check(&batchers, rule, grid, &[13, 6, 2, 3]);
        }
    }
}
