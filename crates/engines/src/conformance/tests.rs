//! The engines of this crate in the suite.

use super::{Start, Twins, bounded, grid};
use crate::cpu::{CpuConfig, TileLimits};
use crate::memory::Budget;
use crate::reference::Reference;
use crate::simd::SimdLevel;
use rand::SeedableRng;
use rand::rngs::StdRng;
use teem_core::board::Edges;
use teem_core::rule::{CompiledRule, Rule};

crate::enrol_engines! {
    reference: [the_reference()];
    cpu_at_every_level: cpu(1, TileLimits::default());
    cpu_cramped: cpu(3, TileLimits { words: 6, rows: 6, halo: 4 });
}

fn the_reference() -> Start {
    Box::new(|grid, rule| Box::new(Reference::new(grid, rule)))
}

fn cpu(threads: usize, limits: TileLimits) -> impl Iterator<Item = Start> {
    SimdLevel::available().into_iter().map(move |level| {
        let config = CpuConfig { level, threads, limits };
        Box::new(move |grid, rule: &Rule| config.start(grid, rule, &mut Budget::of_host(None)).unwrap()) as Start
    })
}

#[test]
fn every_length_of_a_cpu_tiles_rows() {
    const HALO: usize = 4;
    for words in (4..=TileLimits::default().words).step_by(2) {
        // Two columns, with no cell to spare.
        let width = 2 * (64 * words - 2 * HALO) as u64;
        for start in cpu(1, TileLimits { words, rows: 6, halo: HALO }) {
            for edges in [Edges::Wrap, Edges::Dead] {
                let mut twins = Twins::with_soup(&start, grid(width, 9, edges), &Rule::LIFE, 0.4);
                twins.advance_and_compare(0);
                twins.write_random_region(&mut StdRng::seed_from_u64(width));
                twins.advance_and_compare(9);
            }
            let rule = "2-a3/2e3-k/4".parse().unwrap();
            Twins::with_soup(&start, grid(width, 3, Edges::Wrap), &rule, 0.3).advance_and_compare(5);
        }
    }
}

/// A rule that claims to see further than it does must still give the same cells.
#[test]
fn cpu_halos_follow_the_range() {
    for (range, halo) in [(2, 4), (3, 8), (5, 32)] {
        let config = CpuConfig { limits: TileLimits { words: 6, rows: 12, halo }, ..CpuConfig::new(Some(2)) };
        let start: Start = Box::new(move |grid, rule| {
            let mut compiled = CompiledRule::of(rule);
            compiled.range = range;
            let engine = config.start_compiled(grid, compiled, &mut Budget::of_host(None)).unwrap();
            assert!(engine.stride() * u64::from(range) <= halo as u64);
            engine
        });
        bounded::regions(&start);
    }
}

#[test]
#[should_panic(expected = "under B3/S23:T8,8 on 8x8 at generation 1: cell -4,-4 is in state 1, not 0")]
fn a_failure_names_the_rule_size_generation_and_first_wrong_cell() {
    let never_dies: Start = Box::new(|grid, _| Box::new(Reference::new(grid, &"B3/S012345678".parse().unwrap())));
    Twins::with_soup(&never_dies, grid(8, 8, Edges::Wrap), &Rule::LIFE, 1.0).advance_and_compare(1);
}
