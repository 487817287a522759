//! Holding each kernel to the CPU on a small board, before it steps a real one.

use super::count::Counter;
use super::layout::Layout;
use super::{GpuConfig, GpuEngine, Kernel, TextureLimits, lookup};
use crate::gpu::Gpu;
use teem_core::board::{Grid, Size, Soup};
use teem_core::error::{Error, Remedy, Result};
use teem_core::rule::{CompiledCount, CompiledRule, Rule, Transition};
use teem_engines::cpu::CpuConfig;
use teem_engines::memory::Budget;
use teem_engines::{Aging, Engine};

/// Between them, these soups hold every neighbourhood many times over.
pub(super) const DENSITIES: [f64; 2] = [0.3, 0.65];

/// The configuration's kernel, or else the first plainer one that matches the CPU.
pub(super) fn first_sound_kernel(config: &GpuConfig, grid: Grid, rule: &Rule) -> Result<Kernel> {
    if rule.block().is_none() {
        return only_kernel_is_sound(config, grid, rule)?
            .then_some(config.kernel)
            .ok_or_else(|| no_sound_kernel(&config.gpu));
    }
    for kernel in config.kernel.and_plainer() {
        if is_sound(&GpuConfig { kernel, ..config.clone() }, grid, rule)? {
            return Ok(kernel);
        }
    }
    Err(no_sound_kernel(&config.gpu))
}

pub(super) fn no_sound_kernel(gpu: &Gpu) -> Error {
    Error::device(format!("{} has failed the trial of every kernel for this board", gpu.adapter))
        .with(Remedy::CpuEngine)
}

/// Whether the configuration's kernel matches the CPU, in the forms that it takes under this rule and these edges.
pub(super) fn is_sound(config: &GpuConfig, grid: Grid, rule: &Rule) -> Result<bool> {
    let (small_grid, limits) = small_board(config, grid)?;
    let compiled = CompiledRule::of(rule);
    let deep = config.kernel.suiting(&compiled, Layout::new(grid, rule, limits).halo_life());
    let sources: Vec<_> =
        [false, true][..compiled.phases()].iter().map(|&odd| deep.source(&compiled, odd, grid.edges)).collect();
    config.gpu.trusts(&deep.to_string(), (deep, sources, grid.is_twisted()), |gpu| {
        let config = GpuConfig { kernel: config.kernel, limits, ..GpuConfig::untuned(gpu.clone()) };
        let mut on_gpu = GpuEngine::new(config, small_grid, rule)?;
        let mut on_cpu = start_on_cpu(small_grid, &compiled)?;
        if !engines_agree(&mut on_gpu, &mut *on_cpu, DENSITIES)? {
            return Ok(false);
        }
        // With few threads, each has a long strip, as it does on a large board.
        on_gpu.step_with(Kernel { threads: deep.workgroup, ..on_gpu.kernel }, rule.clone())?;
        engines_agree(&mut on_gpu, &mut *on_cpu, DENSITIES)
    })
}

/// The same for a rule that has no circuit, and so no choice of kernels.
fn only_kernel_is_sound(config: &GpuConfig, grid: Grid, rule: &Rule) -> Result<bool> {
    let least_side = 2 * u64::from(rule.range());
    let small_grid = grid.resized(Size::new(least_side + 300, if grid.is_twisted() { 302 } else { least_side + 39 })?);
    let layout = &Layout::new(small_grid, rule, config.limits);
    let (name, sources) = match rule.transition() {
        Transition::Count(count) => ("count", Counter::new(CompiledCount::of(count)).sources(layout).concat()),
        Transition::States(tree) => ("lookup", lookup::source(tree, layout)),
        Transition::Block(_) => unreachable!("a circuit has many kernels"),
    };
    config.gpu.trusts(name, (sources, grid.is_twisted()), |gpu| {
        let mut on_gpu = GpuEngine::new(GpuConfig::untuned(gpu.clone()), small_grid, rule)?;
        let mut on_cpu = CpuConfig::new(Some(1)).start(small_grid, rule, &mut Budget::of_host(None))?;
        engines_agree(&mut on_gpu, &mut *on_cpu, DENSITIES)
    })
}

/// It is two tiles wide, so that it has seams whatever its edges.
pub(super) fn small_board(config: &GpuConfig, like: Grid) -> Result<(Grid, TextureLimits)> {
    const TILE_TEXELS: i64 = 24;
    let size = if like.is_twisted() { Size::square(202) } else { Size::new(4501, 75)? };
    Ok((like.resized(size), TextureLimits { columns: TILE_TEXELS, ..config.limits }))
}

pub(super) fn start_on_cpu(grid: Grid, rule: &CompiledRule) -> Result<Box<dyn Engine>> {
    CpuConfig::new(Some(1)).start_compiled(grid, rule.clone(), &mut Budget::of_host(None))
}

pub(super) fn engines_agree(on_gpu: &mut dyn Engine, on_cpu: &mut dyn Engine, densities: [f64; 2]) -> Result<bool> {
    // Each kernel starts from a fresh soup of each parity, since some rules soon leave nothing to get wrong.
    for (density, odd) in densities.into_iter().zip([false, true]) {
        let depth = on_gpu.stride();
        for generations in [1, depth, 3 * depth + 2] {
            let outcome = |engine: &mut dyn Engine| {
                engine.fill(Soup::new(density, generations)?)?;
                engine.set_parity(odd);
                engine.advance(generations, Aging::Skip)?;
                engine.survey()
            };
            if outcome(on_gpu)? != outcome(on_cpu)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
