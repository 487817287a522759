//! Holding sleeping patches to the CPU on a small board, before they step a real one.

use super::{SleepPolicy, Sleeper};
use crate::engine::gpu::trial::{DENSITIES, engines_agree, small_board, start_on_cpu};
use crate::engine::gpu::{GpuConfig, GpuEngine, Kernel};
use std::hash::Hash;
use teem_core::error::Result;
use teem_core::rule::{CompiledRule, Rule};

/// Whether an engine like `dense` matches the CPU while it sleeps. `identity` tells its kernel from others.
pub(super) fn patches_are_sound(
    dense: &GpuEngine,
    policy: SleepPolicy,
    rule: &Rule,
    identity: impl Hash,
) -> Result<bool> {
    // Under most rules, this leaves some patches awake among many that sleep.
    const SPARSE: f64 = 0.04;
    let grid = dense.tiles.layout.grid;
    let (small_grid, limits) = small_board(&dense.config, grid)?;
    dense.config.gpu.trusts("patches", (identity, grid.is_twisted()), |gpu| {
        // The dense kernel is not on trial, and this one is the quickest to compile.
        let kernel = Kernel { ternary: dense.kernel.ternary, ..Kernel::PLAINEST };
        let config = GpuConfig { kernel, limits, ..GpuConfig::untuned(gpu.clone()) };
        let mut on_gpu = Sleeper::new(GpuEngine::new(config, small_grid, rule)?, policy, rule);
        engines_agree(&mut on_gpu, &mut *start_on_cpu(small_grid, &CompiledRule::of(rule))?, [DENSITIES[0], SPARSE])
    })
}
