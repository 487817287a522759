//! Timing a sweep of small boards, with its soups and digests.

use super::Contender;
use crate::engine::batcher::Batcher;
use crate::engine::choice::Resources;
use crate::studies::sweep::{Finished, Runner, Seeds, SweepSetup};
use std::sync::OnceLock;
use std::time::Duration;
use teem_core::board::{Edges, Grid, GridRule, Size};
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::rule::Rule;
use teem_engines::EngineKind;

pub(crate) const SIZE: Size = Size::square(256);
pub(crate) const GENERATIONS: u64 = 5000;

impl Contender {
    /// The runs and seconds of the fastest of several sweeps, unless such boards cannot be batched.
    pub fn time_sweep(&self, rule: &Rule, edges: Edges) -> Result<Option<(usize, f64)>> {
        const ENOUGH: Duration = Duration::from_millis(500);
        let batcher = match self {
            Self::Gpu(config) => Batcher::Gpu(config.gpu.clone().into()),
            Self::Cpu(config) => Batcher::Cpu(*config),
        };
        let grid = Grid::new(SIZE, edges);
        let Some(capacity) = batcher.capacity(grid, rule, u64::MAX) else { return Ok(None) };
        // The ending of the first run.
        let run = |batcher: Option<&Batcher>, runs: usize, generations: u64| {
            let rules = vec![GridRule { rule: rule.clone(), grid: Some(grid) }];
            let seeds = vec![Seeds::new(1..=runs as u64)];
            let sweep = &SweepSetup { rules, seeds, generations, ..SweepSetup::default() }.plan()?;
            let first = OnceLock::new();
            let take = &|finished: Vec<Finished>| {
                finished.into_iter().filter(|run| run.number == 0).for_each(|run| _ = first.set(run.ending));
                Ok(())
            };
            let engine = batcher.map_or(EngineKind::Reference, Batcher::kind);
            let runner = Runner {
                sweep,
                resources: &Resources { engine, ..Resources::default() },
                atlas: None,
                details: None,
                go_on: &|| true,
                take,
            };
            runner.run_with(batcher, &(0..runs).collect::<Vec<_>>())?;
            Ok::<_, Error>(first.into_inner())
        };
        // This is also the warm-up.
        const CHECKED: u64 = 11;
        if run(Some(&batcher), capacity, CHECKED)? != run(None, 1, CHECKED)? {
            return Err(self.gave_wrong_cells(rule, grid, CHECKED, "a batch's digest differs"));
        }
        // Enough rounds that starting the threads does not count. A software driver is slow enough with one.
        let runs = capacity * batcher.workers() * if batcher.kind() == EngineKind::Cpu { 4 } else { 1 };
        let first_start = Instant::now();
        let mut best = Duration::MAX;
        while first_start.elapsed() < ENOUGH {
            let start = Instant::now();
            run(Some(&batcher), runs, GENERATIONS)?;
            best = best.min(start.elapsed());
        }
        Ok(Some((runs, best.as_secs_f64())))
    }
}
