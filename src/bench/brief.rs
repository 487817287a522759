//! A benchmark of some seconds, for a browser. Its report is lines of Markdown.

use super::{Contender, generations_for};
use crate::engine::gpu::{GpuConfig, tuning};
use crate::gpu::{Adapter, Gpu};
use teem_core::board::{Edges, Grid, Size};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;
use teem_engines::cpu::CpuConfig;

/// One of each kind of kernel.
const RULES: [&str; 5] = ["B3/S23", "B2-a/S12", "345/2/4", "R2,C0,S6-11,B7-9", "WireWorld"];

/// A card is also timed on a board that fills it. A software adapter would take minutes over either.
const SIDE: u32 = 4096;
const SIDES_FOR_A_CARD: [u32; 2] = [SIDE, 16_384];
const SIDE_FOR_SOFTWARE: u32 = 512;

/// `go_on` is given each line as it comes, and says whether more are wanted.
pub(crate) fn run(go_on: &mut dyn FnMut(String) -> bool) {
    let report = &mut |line| go_on(line).then_some(()).ok_or_else(|| Error::invalid("it is no longer wanted"));
    // One engine's failure does not cost the other's figures.
    for (name, part) in [("GPU", on_the_gpu as fn(Report<'_>) -> Result<()>), ("CPU", on_the_cpu)] {
        if let Err(error) = report(format!("\n## The {name} engine\n")).and_then(|()| part(report)) {
            let _ = report(format!("- It stopped here: {error}"));
        }
    }
}

type Report<'a> = &'a mut dyn FnMut(String) -> Result<()>;

fn on_the_gpu(report: Report<'_>) -> Result<()> {
    let gpu = Gpu::open(Adapter::find(None)?)?;
    let is_a_card = !gpu.adapter.is_software();
    let kernel = tuning::choose(&gpu, is_a_card)?;
    report(format!("- Kernel: {kernel}"))?;
    let contender = Contender::Gpu(GpuConfig { kernel, ..GpuConfig::untuned(gpu) }.into());
    check_and_time(&contender, if is_a_card { &SIDES_FOR_A_CARD } else { &[SIDE_FOR_SOFTWARE] }, report)
}

fn on_the_cpu(report: Report<'_>) -> Result<()> {
    check_and_time(&Contender::Cpu(CpuConfig::new(Some(1))), &[SIDE], report)
}

fn check_and_time(contender: &Contender, sides: &[u32], report: Report<'_>) -> Result<()> {
    report(format!("- Device: {}", contender.device()))?;
    for (rule, edges) in RULES.into_iter().zip([Edges::Wrap, Edges::Dead].into_iter().cycle()) {
        contender.check(&rule.parse()?, edges)?;
        report(format!("- {rule} matches the reference, on the CPU"))?;
    }
    for size in sides.iter().copied().map(Size::square) {
        let updates = size.centred().area() * generations_for(size, &Rule::LIFE);
        let seconds = contender.time(Grid::new(size, Edges::Wrap), &Rule::LIFE, None)?;
        report(format!("- Life on {size}: {:.2}e9 cell updates a second", updates as f64 / seconds / 1e9))?;
    }
    Ok(())
}
