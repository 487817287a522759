//! The GPU engine in the conformance suite. These tests run on the best adapter there is, and fail if there is none.

use super::choice::Resources;
use super::gpu::{GpuConfig, Kernel, SleepPolicy, TextureLimits};
use super::strips::{StartEngine, Strips, Team};
use crate::gpu::{Adapter, Gpu};
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};
use teem_core::board::{Edges, Frame, Grid, Rect, Soup, View};
use teem_core::error::{ErrorKind, Remedy, Result};
use teem_core::rule::Rule;
use teem_engines::conformance::bounded::{
    frames_and_ages, regions, soups_and_digests_are_pinned, tables, weighted_counts,
};
use teem_engines::conformance::{Start, Twins, grid, plane, sleep, view_ages};
use teem_engines::cpu::CpuConfig;
use teem_engines::memory::Budget;
use teem_engines::sleep::{SleepConfig, TileSize};
use teem_engines::world::World;
use teem_engines::{Aging, EngineKind};

teem_engines::enrol_engines! {
    gpu_roomy: [on_gpu(GpuConfig::untuned(GPU.clone()))];
    gpu_cramped: [on_gpu(cramped(Kernel::untuned(&GPU)))];
    strips_on_the_cpu: [in_strips(1, sleepy_cpu), in_strips(3, sleepy_cpu)];
    gpu_asleep: [on_gpu(asleep(cramped(Kernel::PLAINEST), 2))];
}

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(Adapter::find(None).unwrap()).unwrap());

fn on_gpu(config: GpuConfig) -> Start {
    Box::new(move |grid, rule| config.clone().start(grid, rule, &mut Budget::of_host(None)).unwrap())
}

fn on_cpu() -> Start {
    Box::new(|grid, rule| CpuConfig::new(Some(2)).start(grid, rule, &mut Budget::of_host(None)).unwrap())
}

/// The grids that cannot be cut are left to other engines.
fn in_strips(ranks: usize, engines: fn(usize) -> StartEngine) -> Start {
    Box::new(move |grid, rule| match Strips::suit(grid) {
        true => {
            Strips::start(Team::of_threads((0..ranks).map(engines).collect()).unwrap(), grid, rule, None).unwrap().0
        }
        false => on_cpu()(grid, rule),
    })
}

/// Its ranks are dense and in sleeping tiles by turns.
fn sleepy_cpu(rank: usize) -> StartEngine {
    let threshold = [2.0, 0.0][rank % 2];
    let config = SleepConfig { sleep_below: threshold, wake_above: 2.0, ..SleepConfig::new(CpuConfig::new(Some(1))) };
    Box::new(move |grid, rule, _| {
        let mut budget = Budget::of_host(None);
        Ok((config.start(grid, rule, &mut budget)?, budget))
    })
}

fn own_device(rank: usize) -> StartEngine {
    static SECOND: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(Adapter::find(None).unwrap()).unwrap());
    let config =
        [GpuConfig::untuned(GPU.clone()), GpuConfig { gpu: SECOND.clone(), ..cramped(Kernel::PLAINEST) }][rank].clone();
    Box::new(move |grid, rule, _| {
        let mut budget = Budget::of_host(None);
        Ok((config.clone().start(grid, rule, &mut budget)?, budget))
    })
}

#[test]
fn strips_run_every_kind_of_rule_and_let_tiles_sleep() {
    let start = in_strips(3, sleepy_cpu);
    weighted_counts(&start);
    let triangular = "R2,C0,S2-9,B4-7,NL".parse().unwrap();
    for (height, edges) in (29..33).flat_map(|height| [(height, Edges::Wrap), (height, Edges::Dead)]) {
        Twins::with_soup(&start, grid(60, height, edges), &triangular, 0.2).advance_and_compare(20);
    }
    tables(&start);
    sleep::crossing_edges(&start);
    sleep::sparse_boards(&start);
    sleep::edits_and_rule_changes_while_asleep(&start);
}

#[test]
fn strips_run_on_two_devices_of_one_adapter() {
    let start = in_strips(2, own_device);
    soups_and_digests_are_pinned(&start);
    regions(&start);
    frames_and_ages(&start);
    for rule in ["345/2/4", "B0135/S246", "R2,C0,S2-9,B4-7,NL", "WireWorld"] {
        let mut twins = Twins::with_soup(&start, grid(200, 45, Edges::Wrap), &rule.parse().unwrap(), 0.2);
        twins.count_and_compare(5, 6);
    }
}

#[test]
fn a_rank_that_fails_in_a_step_keeps_no_other_waiting_and_loses_the_board() {
    let gpu = Gpu::open(Adapter::find(None).unwrap()).unwrap();
    let failing = Resources { gpu: Arc::new(gpu.clone().into()), engine: EngineKind::Gpu, ..Resources::default() };
    let team = Team::of_threads(vec![sleepy_cpu(0), failing.for_halves(), sleepy_cpu(1)]).unwrap();
    let (mut engine, _) = Strips::start(team, grid(200, 100, Edges::Wrap), &Rule::LIFE, Some(0.0)).unwrap();
    engine.fill(Soup::new(0.4, 1).unwrap()).unwrap();
    engine.advance(30, Aging::Skip).unwrap();
    // A buffer over the device's limit makes it fail for good.
    assert!(gpu.storage("too large", u64::MAX).is_err());
    let error = engine.advance(100, Aging::Skip).unwrap_err();
    assert!(error.to_string().contains(&gpu.adapter.to_string()), "{error}");
    assert!(engine.read(Rect::new(0, -50, 1, 1)).unwrap_err().to_string().contains("lost"));
}

fn cramped(kernel: Kernel) -> GpuConfig {
    let limits = TextureLimits { columns: 6, rows: 48, texels: 6 * 48, halo: 12 };
    GpuConfig { kernel, limits, ..GpuConfig::untuned(GPU.clone()) }
}

/// The least that a patch can be.
const TINY_PATCHES: TileSize = TileSize { width: 128, height: 12 };

fn asleep(config: GpuConfig, longest_round: u32) -> GpuConfig {
    let patch_height = TINY_PATCHES.height as u64;
    let policy =
        SleepPolicy { patch_height, longest_round, sleep_below: 2.0, wake_above: 2.0, ..SleepPolicy::of(&GPU) };
    GpuConfig { sleep: Some(policy), ..config }
}

/// Long rounds in one texture, short ones in many, and one that falls asleep at every probe and soon wakes.
fn sleepers() -> [Start; 3] {
    let roomy = asleep(GpuConfig { kernel: Kernel::PLAINEST, ..GpuConfig::untuned(GPU.clone()) }, 6);
    let cramped = asleep(cramped(Kernel::PLAINEST), 2);
    let by_turns = cramped.sleep.map(|policy| SleepPolicy {
        sleep_below: 1.0,
        wake_above: 0.7,
        updates_between_probes: 0,
        generations_between_probes: 1,
        ..policy
    });
    [roomy, cramped.clone(), GpuConfig { sleep: by_turns, ..cramped }].map(on_gpu)
}

#[test]
fn a_glider_wakes_a_patch_at_each_edge_and_corner_in_each_phase() {
    sleepers().iter().take(2).for_each(|start| sleep::ships_enter_sleeping_tiles(start, TINY_PATCHES));
}

#[test]
fn oscillators_keep_their_periods_on_a_seam() {
    sleepers().iter().for_each(|start| sleep::oscillators_on_seams(start, TINY_PATCHES));
}

#[test]
fn edits_and_new_rules_wake_a_sleeping_board() {
    sleepers().iter().skip(1).for_each(sleep::edits_and_rule_changes_while_asleep);
}

#[test]
fn gliders_cross_the_edges_of_every_grid_into_sleeping_patches() {
    sleepers().iter().for_each(sleep::crossing_edges);
}

#[test]
fn sparse_boards_agree_over_many_rounds() {
    let long_rounds_in_many_textures = on_gpu(asleep(cramped(Kernel::PLAINEST), 6));
    sleepers().iter().chain([&long_rounds_in_many_textures]).for_each(sleep::sparse_boards);
}

#[test]
fn only_the_patches_round_a_glider_are_awake() {
    sleep::only_what_changes_is_awake(&sleepers()[0]);
}

#[test]
fn the_plane_and_tubes() -> Result<()> {
    let worlds = |grid: Grid, rule: &Rule| -> Vec<Box<dyn World>> {
        let start = |engine| Resources { engine, ..Default::default() }.start_world(grid, rule, None).unwrap();
        [EngineKind::Auto, EngineKind::Gpu].map(start).into()
    };
    plane::cells_counts_frames_and_ages(&worlds)?;
    plane::tubes(&worlds)?;
    plane::long_runs_near_the_origin_and_far_from_it(&worlds)
}

#[test]
fn every_neighbourhood_and_width_of_count() {
    weighted_counts(&on_gpu(GpuConfig::untuned(GPU.clone())));
}

#[test]
fn tables_at_rest_and_on_every_grid() {
    tables(&on_gpu(GpuConfig::untuned(GPU.clone())));
}

/// Too large for the reference. The halo is several texels deep, and a thread needs several dispatches for its strip.
#[test]
fn cpu_and_gpu_agree_at_a_wide_range_across_textures() {
    let limits = TextureLimits { columns: 10, rows: 640, texels: 6400, halo: 1 };
    let rule = "R150,C0,S18000-18130,B18100-18300,NN".parse().unwrap();
    for edges in [Edges::Wrap, Edges::Dead] {
        let [on_gpu, on_cpu] =
            [on_gpu(GpuConfig { limits, ..GpuConfig::untuned(GPU.clone()) }), on_cpu()].map(|start| {
                let mut engine = start(grid(901, 450, edges), &rule);
                engine.fill(Soup::new(0.4, 6).unwrap()).unwrap();
                engine.advance(2, Aging::Skip).unwrap();
                engine.survey().unwrap()
            });
        assert!(on_gpu == on_cpu && on_cpu.population > 1000, "{on_gpu:?}, {on_cpu:?}");
    }
}

#[test]
fn every_gpu_kernel() {
    for (index, shape) in Kernel::shapes(&GPU).into_iter().enumerate() {
        let variants = [(Edges::Wrap, index % 2 == 0), (Edges::Dead, index % 2 == 1)];
        // Compiling is most of this test's time, and these shapes differ little from the others.
        let variants = if shape.is_specialised() { &variants[index % 2..][..1] } else { &variants };
        for &(edges, ternary) in variants {
            let kernel = Kernel { ternary, workgroup: if ternary { 128 } else { 64 }, ..shape };
            let roomy = GpuConfig { kernel, ..GpuConfig::untuned(GPU.clone()) };
            for (config, width, height) in [(cramped(kernel), 1100, 51), (roomy.clone(), 4500, 21), (roomy, 3, 2)] {
                let mut twins = Twins::with_soup(&on_gpu(config), grid(width, height, edges), &Rule::LIFE, 0.4);
                twins.label += &format!(", by {kernel}");
                twins.advance_and_compare(75);
            }
        }
        if shape.is_specialised() {
            continue;
        }
        let rule = ["345/2/4", "B013/S2", "2-a3/2e3-k/3"][index % 3].parse().unwrap();
        Twins::with_soup(&on_gpu(cramped(shape)), grid(1100, 51, Edges::Wrap), &rule, 0.3).advance_and_compare(23);
    }
}

/// Too large for the reference, so the engines check each other where tiles have their full size.
#[test]
fn cpu_and_gpu_agree_on_a_board_larger_than_a_texture() {
    for (width, height, edges) in [(3001, 33_001, Edges::Wrap), (20_000, 8100, Edges::Dead)] {
        let starts = [on_gpu(GpuConfig::untuned(GPU.clone())), on_cpu()];
        let [on_gpu, on_cpu] = starts.map(|start| {
            let mut engine = start(grid(width, height, edges), &Rule::LIFE);
            engine.fill(Soup::new(0.5, 6).unwrap()).unwrap();
            engine.advance(70, Aging::Skip).unwrap();
            engine.survey().unwrap()
        });
        assert_eq!(on_gpu, on_cpu);
    }
}

#[test]
fn a_device_with_the_lowest_limits_and_no_features() {
    let gpu = Gpu::open_with(GPU.adapter.clone(), wgpu::Features::empty(), wgpu::Limits::downlevel_defaults()).unwrap();
    let start = on_gpu(GpuConfig::untuned(gpu));
    soups_and_digests_are_pinned(&start);
    frames_and_ages(&start);
    // Textures end at 2,048 texels a side.
    for (width, height, rule) in
        [(90, 4200, "B3/S23"), (270_000, 3, "B3/S23"), (300, 20, "345/2/200"), (300, 20, "Bosco's Rule")]
    {
        Twins::with_soup(&start, grid(width, height, Edges::Wrap), &rule.parse().unwrap(), 0.4).advance_and_compare(9);
    }
}

#[test]
fn ages_in_view() {
    view_ages::ages_are_exact_wherever_the_view_goes(&on_gpu(GpuConfig::untuned(GPU.clone())));
    view_ages::steady_cells_look_old_from_afar(&on_gpu(cramped(Kernel::untuned(&GPU))));
    view_ages::ages_are_exact_wherever_the_view_goes(&sleepers()[0]);
    view_ages::ages_are_exact_wherever_the_view_goes(&in_strips(2, sleepy_cpu));
}

#[test]
fn a_frame_of_many_pieces_matches_the_cpus() {
    let board = grid(4101, 3500, Edges::Dead);
    let [on_gpu, on_cpu] = [on_gpu(GpuConfig::untuned(GPU.clone())), on_cpu()].map(|start| {
        let mut engine = start(board, &Rule::LIFE);
        engine.fill(Soup::new(0.1, 6).unwrap()).unwrap();
        [0, 1].map(|shift| engine.frame(View { blocks: board.bounds().blocks(shift, shift), shift }).unwrap())
    });
    assert!(on_gpu == on_cpu);
}

#[test]
fn a_steady_frame_creates_nothing_and_shows_the_board_as_it_was_asked_for() -> Result<()> {
    let gpu = Gpu::open(GPU.adapter.clone())?;
    let board = grid(700, 300, Edges::Wrap);
    let mut engines = [on_gpu(GpuConfig::untuned(gpu.clone())), on_cpu()].map(|start| start(board, &Rule::LIFE));
    for engine in &mut engines {
        engine.keep_ages(true)?;
        engine.fill(Soup::new(0.5, 6)?)?;
    }
    for shift in [0, 2] {
        let view = View { blocks: board.bounds().blocks(shift, shift), shift };
        let mut frames = [Frame::default(), Frame::default()];
        let mut memories = Vec::new();
        for _ in 0..5 {
            for (engine, frame) in engines.iter_mut().zip(&mut frames) {
                engine.population()?;
                let pending = engine.live_frame(view, std::mem::take(frame))?;
                engine.advance(1, Aging::Track)?;
                *frame = pending.wait()?;
            }
            assert!(frames[0] == frames[1]);
            memories
                .push((gpu.allocations.load(Ordering::Relaxed), frames.each_ref().map(|frame| frame.blocks.as_ptr())));
        }
        // The first two turns prepare for either texture.
        assert!(memories[2..].iter().all(|later| *later == memories[1]), "{memories:?}");
    }
    Ok(())
}

#[test]
fn an_allocation_that_fails_spares_a_running_board() {
    let gpu = Gpu::open(Adapter::find(Some("llvmpipe")).unwrap()).unwrap();
    let mut twins =
        Twins::with_soup(&on_gpu(GpuConfig::untuned(gpu.clone())), grid(200, 50, Edges::Wrap), &Rule::LIFE, 0.4);
    // This is larger than the software driver's heap.
    assert_eq!(gpu.texture("too large", 16_384, 16_384).unwrap_err().kind(), ErrorKind::Memory);
    twins.advance_and_compare(9);
}

#[test]
fn only_one_thread_uses_opengl() {
    let gpu = Gpu::open(Adapter::find(Some("(gl)")).unwrap()).unwrap();
    assert!(!gpu.suits_threads() && GPU.suits_threads());
    let resources = Resources { engine: EngineKind::Gpu, gpu: Arc::new(gpu.into()), ..Default::default() };
    let second = resources.for_another_thread().start_world(grid(600, 600, Edges::Wrap), &Rule::LIFE, None).unwrap();
    assert_eq!(second.kind(), EngineKind::Cpu);
}

#[test]
fn a_lost_device_gives_errors_and_never_cells() {
    let gpu = Gpu::open(GPU.adapter.clone()).unwrap();
    let board = grid(512, 512, Edges::Wrap);
    let mut engine = on_gpu(GpuConfig::untuned(gpu.clone()))(board, &Rule::LIFE);
    engine.fill(Soup::new(0.5, 1).unwrap()).and_then(|()| engine.advance(8, Aging::Skip)).unwrap();
    let stepping = std::thread::spawn(move || {
        let error = std::iter::repeat_with(|| engine.advance(64, Aging::Skip)).find_map(Result::err).unwrap();
        (engine, error)
    });
    gpu.device.destroy();
    let (mut engine, error) = stepping.join().unwrap();
    assert!(error.remedies().contains(&Remedy::CpuEngine), "{error}");
    assert!(engine.population().is_err() && engine.survey().is_err() && engine.read(board.bounds()).is_err());
    assert!(engine.frame(View { blocks: board.bounds(), shift: 0 }).is_err());
}
