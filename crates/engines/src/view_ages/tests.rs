use crate::conformance::Start;
use crate::conformance::view_ages::{ages_are_exact_wherever_the_view_goes, steady_cells_look_old_from_afar};
use crate::cpu::{CpuConfig, TileLimits};
use crate::memory::Budget;

fn on_cpu(config: CpuConfig) -> Start {
    Box::new(move |grid, rule| config.start(grid, rule, &mut Budget::of_host(None)).unwrap())
}

#[test]
fn ages_are_exact() {
    ages_are_exact_wherever_the_view_goes(&on_cpu(CpuConfig::new(Some(2))));
}

#[test]
fn distant_ages_are_estimated() {
    let limits = TileLimits { words: 6, rows: 6, halo: 4 };
    steady_cells_look_old_from_afar(&on_cpu(CpuConfig { limits, ..CpuConfig::new(Some(2)) }));
}
