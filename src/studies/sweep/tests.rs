//! Batched sweeps against ordinary simulations.

use super::batches::{Batches, Last, Lead};
use super::plan::Sweep;
use super::plot::plot;
use super::table::Table;
use super::*;
use crate::engine::batcher::Batcher;
use crate::engine::batcher::tests::every_batcher;
use crate::engine::choice::Resources;
use std::collections::HashSet;
use std::sync::Mutex;
use teem_core::board::{Edges, Grid, GridRule, Size, Soup};
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::EngineKind;
use teem_engines::cpu::CpuConfig;

/// With how many of the runs were batched.
fn endings(sweep: &Sweep, batcher: Option<&Batcher>) -> (Vec<Option<Ending>>, usize) {
    let table = Mutex::new(Table::open(sweep, None).unwrap());
    let take = &|runs: Vec<Finished>| {
        table.lock().unwrap().add(&Vec::from_iter(runs.into_iter().map(|run| (run.number, run.ending))))
    };
    let resources = &Resources { engine: EngineKind::Cpu, threads: Some(1), ..Resources::default() };
    let runner = Runner { sweep, resources, atlas: None, details: None, go_on: &|| true, take };
    let means = runner.run_with(batcher, &(0..sweep.runs()).collect::<Vec<_>>()).unwrap();
    (table.into_inner().unwrap().read(0..sweep.runs()).unwrap(), means.batched)
}

fn settling(rules: &[(&str, u64, u64, Edges)], seeds: u64, limit: u64) -> Sweep {
    let rules = rules.iter().map(|&(rule, width, height, edges)| GridRule {
        rule: rule.parse().unwrap(),
        grid: Some(Grid::new(Size::new(width, height).unwrap(), edges)),
    });
    let setup = SweepSetup {
        rules: rules.collect(),
        densities: vec![0.0, 0.2, 0.5],
        seeds: vec![Seeds::new(0..=seeds - 1)],
        generations: limit,
        until_stable: true,
        ..SweepSetup::default()
    };
    setup.plan().unwrap()
}

#[test]
fn batches_settle_as_simulations_do_on_both_sides_of_the_limit() {
    let rules = [
        ("B3/S23", 14, 13, Edges::Wrap),
        ("B36/S23", 67, 5, Edges::Dead),
        ("B0123478/S01234", 6, 5, Edges::Wrap),
        ("B03/S23", 4, 4, Edges::Dead),
        ("/2/3", 9, 8, Edges::Wrap),
    ];
    let batchers = every_batcher();
    let mut kinds = HashSet::new();
    let first = endings(&settling(&rules[..1], 6, 1000), None).0.pop().flatten().unwrap();
    let repeat = first.generation + first.period.unwrap();
    for limit in [0, 1, repeat - 1, repeat, 256, 1000] {
        let sweep = settling(&rules, 6, limit);
        let (expected, _) = endings(&sweep, None);
        kinds.extend(expected.iter().map(|ending| ending.as_ref().unwrap().kind));
        for batcher in &batchers {
            assert_eq!(
                endings(&sweep, Some(batcher)),
                (expected.clone(), sweep.runs()),
                "{} to {limit}",
                batcher.device()
            );
        }
    }
    assert_eq!(kinds, ["running", "extinct", "still", "cycle"].into());
}

#[test]
fn runs_that_outlast_their_traces_are_still_settled() {
    // On one row this is Wolfram's rule 90, whose period at this width is about 2^51.
    let sweep = settling(&[("B1/S1V", 100, 1, Edges::Dead)], 1, 1_050_000);
    let batcher = Batcher::Cpu(CpuConfig::new(Some(1)));
    let (found, batched) = endings(&sweep, Some(&batcher));
    assert_eq!(batched, 1, "only the empty soup repeats");
    assert_eq!(found, endings(&sweep, None).0);
}

#[test]
fn a_batch_with_too_many_hashes_is_split() {
    let batcher = &every_batcher().pop().unwrap();
    let compiled = &CompiledRule::of(&Rule::LIFE);
    let soups: Vec<_> = (0..160).map(|seed| Soup::new(0.4, seed).unwrap()).collect();
    let [cramped, roomy] = [32 * 700, 1 << 25].map(|most_hashes| {
        let batches =
            Batches { batcher, grid: Grid::new(Size::square(28), Edges::Wrap), compiled, most_hashes, go_on: &|| true };
        batches.settle(&soups, 5000).unwrap()
    });
    let end =
        |last: &Option<Last>| last.as_ref().map(|(outcome, _)| outcome.since().unwrap() + outcome.period().unwrap());
    for (cramped, roomy) in cramped.iter().zip(&roomy) {
        assert!(cramped == roomy || cramped.is_none() && end(roomy) >= Some(560u32.into()));
    }
    assert!(cramped.contains(&None) && cramped.iter().any(|last| end(last) > Some(512u32.into())));
}

#[test]
fn a_false_lead_is_not_believed() {
    let batcher = &Batcher::Cpu(CpuConfig::new(Some(1)));
    let compiled = &CompiledRule::of(&Rule::LIFE);
    let batches =
        Batches { batcher, grid: Grid::new(Size::square(64), Edges::Wrap), compiled, most_hashes: 0, go_on: &|| true };
    assert_eq!(batches.confirm(&[(Soup::new(0.5, 1).unwrap(), Lead { since: 3, period: 12 })]).unwrap(), [None]);
}

#[test]
fn the_plot_has_the_mean_and_standard_deviation_of_the_seeds() {
    let setup = SweepSetup { sizes: vec![Size::square(10)], seeds: vec![Seeds::new(1..=4)], ..SweepSetup::default() };
    let sweep = &setup.plan().unwrap();
    let ending = |population: u8| Ending {
        generation: 0,
        population: population.into(),
        digest: None,
        kind: "running",
        period: None,
    };
    let mut table = Table::open(sweep, None).unwrap();
    table.add(&[(0, ending(10)), (2, ending(20)), (3, ending(30))]).unwrap();
    let point = plot(sweep, &mut table, None, Quantity::Density).unwrap().panels[0].curves[0].points[0];
    assert!(point.x == 0.5 && (point.y - 0.2).abs() < 1e-12 && (point.error.unwrap() - 0.1).abs() < 1e-12);
}
