//! The engines of this crate in the suite.

use super::{Start, Twins, bounded, grid, sleep};
use crate::cpu::{CpuConfig, TileLimits};
use crate::memory::Budget;
use crate::reference::Reference;
use crate::simd::SimdLevel;
use crate::sleep::{SleepConfig, TileSize};
use rand::SeedableRng;
use rand::rngs::StdRng;
use teem_core::board::Edges;
use teem_core::rule::{CompiledRule, Rule};

crate::enrol_engines! {
    reference: [the_reference()];
    cpu_at_every_level: cpu(1, TileLimits::default());
    cpu_cramped: cpu(3, TileLimits { words: 6, rows: 6, halo: 4 });
    sleeping_at_every_level: sleeping_at_every_level();
    sleeping_by_turns: [sleeping(restless())];
}

const TINY_TILES: TileSize = TileSize { width: 12, height: 12 };

fn always_in_tiles(level: SimdLevel, threads: usize, tile: TileSize) -> SleepConfig {
    let cpu = CpuConfig { level, ..CpuConfig::new(Some(threads)) };
    SleepConfig { tile, sleep_below: 2.0, wake_above: 2.0, ..SleepConfig::new(cpu) }
}

/// The best level has whole tiles, and the others have tiny ones on several threads.
fn sleeping_at_every_level() -> impl Iterator<Item = Start> {
    let shapes = std::iter::once((1, TileSize::default())).chain(std::iter::repeat((3, TINY_TILES)));
    SimdLevel::available()
        .into_iter()
        .zip(shapes)
        .map(|(level, (threads, tile))| sleeping(always_in_tiles(level, threads, tile)))
}

/// It goes to tiles at almost every probe, and soon comes back unless the board is quiet.
fn restless() -> SleepConfig {
    let config = always_in_tiles(SimdLevel::best(), 2, TINY_TILES);
    SleepConfig {
        sleep_below: 1.0,
        wake_above: 0.7,
        updates_between_probes: 0,
        generations_between_probes: 1,
        ..config
    }
}

fn sleeping(config: SleepConfig) -> Start {
    Box::new(move |grid, rule| config.start(grid, rule, &mut Budget::of_host(None)).unwrap())
}

/// Each with the size of its tiles.
fn sleepers() -> [(Start, TileSize); 3] {
    let configs = [TileSize::default(), TINY_TILES].map(|tile| always_in_tiles(SimdLevel::best(), 1, tile));
    [configs[0], configs[1], restless()].map(|config| (sleeping(config), config.tile))
}

#[test]
fn a_glider_wakes_a_tile_at_each_edge_and_corner_in_each_phase() {
    sleepers().iter().take(2).for_each(|(start, tile)| sleep::ships_enter_sleeping_tiles(start, *tile));
}

#[test]
fn oscillators_keep_their_periods_on_a_seam() {
    sleepers().iter().for_each(|(start, tile)| sleep::oscillators_on_seams(start, *tile));
}

#[test]
fn edits_and_new_rules_wake_a_sleeping_board() {
    sleepers().iter().for_each(|(start, _)| sleep::edits_and_rule_changes_while_asleep(start));
}

#[test]
fn gliders_cross_the_edges_of_every_grid_into_sleeping_tiles() {
    sleepers().iter().for_each(|(start, _)| sleep::crossing_edges(start));
}

#[test]
fn sparse_boards_agree_over_many_rounds() {
    sleepers().iter().for_each(|(start, _)| sleep::sparse_boards(start));
}

#[test]
fn only_the_tiles_round_a_glider_are_awake() {
    sleep::only_what_changes_is_awake(&sleepers()[0].0);
}

#[test]
fn tiles_that_run_out_of_memory_hand_over_to_the_dense_engine() {
    let config = always_in_tiles(SimdLevel::best(), 1, TINY_TILES);
    for spare in [0, 3_000, 9_000, 20_000] {
        let start: Start = Box::new(move |grid, rule| {
            let allowed = config.cpu.needs(grid, &CompiledRule::of(rule)).board_bytes + spare;
            config.start(grid, rule, &mut Budget::of_host(Some(allowed))).unwrap()
        });
        sleep::edits_and_rule_changes_while_asleep(&start);
    }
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

#[test]
fn every_neighbourhood_and_width_of_count_at_every_level() {
    cpu(3, TileLimits::default()).for_each(|start| bounded::weighted_counts(&start));
}

#[test]
fn tables_at_rest_and_on_every_grid() {
    cpu(3, TileLimits::default()).take(1).for_each(|start| bounded::tables(&start));
}

#[test]
#[should_panic(expected = "under B3/S23:T8,8 on 8x8 at generation 1: cell -4,-4 is in state 1, not 0")]
fn a_failure_names_the_rule_size_generation_and_first_wrong_cell() {
    let never_dies: Start = Box::new(|grid, _| Box::new(Reference::new(grid, &"B3/S012345678".parse().unwrap())));
    Twins::with_soup(&never_dies, grid(8, 8, Edges::Wrap), &Rule::LIFE, 1.0).advance_and_compare(1);
}

#[test]
fn sleeping_tiles_keep_copies_for_the_ages_in_view() {
    let in_tiles = sleeping(always_in_tiles(SimdLevel::best(), 2, TileSize::default()));
    super::view_ages::steady_cells_look_old_from_afar(&in_tiles);
    // This one changes hands with copies in both forms.
    let by_turns = SleepConfig { tile: TileSize::default(), sleep_below: 2.0, ..restless() };
    super::view_ages::ages_are_exact_wherever_the_view_goes(&sleeping(by_turns));
}
