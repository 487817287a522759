use super::round::Round;
use super::*;
use crate::bounded::Bounded;
use crate::conformance::plane::{self as suite, PLANE};
use crate::cpu::CpuConfig;
use crate::memory::Budget;
use crate::simd::SimdLevel;
use crate::sleep::TileSize;
use std::time::Instant;
use teem_core::board::{Cells, Edges, Size};

/// Packed rounds run on the CPU, whichever engine is asked for.
struct OnTheCpu(EngineKind);

impl EngineSource for OnTheCpu {
    fn asked_for(&self) -> EngineKind {
        self.0
    }

    fn named_device(&self) -> Option<String> {
        None
    }

    fn start_within(&self, bytes: u64, grid: Grid, rule: &Rule, _: u64) -> Result<(Box<dyn Engine>, u64)> {
        let mut budget = Budget::of_host(Some(bytes));
        Ok((CpuConfig::new(None).start(grid, rule, &mut budget)?, budget.spent()))
    }
}

fn config(level: SimdLevel) -> SleepConfig {
    SleepConfig::new(CpuConfig { level, ..CpuConfig::new(Some(2)) })
}

fn plane(engine: EngineKind, grid: Grid, rule: &Rule) -> Plane {
    Plane::new(grid, rule, Box::new(OnTheCpu(engine)), None, config(SimdLevel::best()))
}

/// An engine joins with one line.
fn worlds(grid: Grid, rule: &Rule) -> Vec<Box<dyn World>> {
    let world = |engine, memory, config| Plane::new(grid, rule, Box::new(OnTheCpu(engine)), memory, config);
    let best = config(SimdLevel::best());
    let mut planes = vec![
        plane(EngineKind::Auto, grid, rule),
        world(EngineKind::Cpu, None, SleepConfig { tile: TileSize { width: 12, height: 12 }, ..best }),
        // Any other engine gets only packed rounds.
        plane(EngineKind::Gpu, grid, rule),
    ];
    if grid.is_plane() {
        planes.extend(SimdLevel::available().into_iter().map(|level| world(EngineKind::Hashlife, None, config(level))));
        planes.push(world(EngineKind::Hashlife, Some(100_000 * rule.planes() as u64), best));
        planes.push(plane(EngineKind::Cpu, grid, rule));
    }
    planes.into_iter().map(|plane| Box::new(plane) as Box<dyn World>).collect()
}

fn advance(plane: &mut Plane, generations: u64) {
    let mut left = BigUint::from(generations);
    while left > BigUint::ZERO {
        let odd = (generations - &left).bit(0);
        left -= plane.advance_some(&left, Aging::Skip, odd).unwrap();
    }
}

#[test]
fn cells_counts_frames_and_ages_match_the_reference() -> Result<()> {
    suite::cells_counts_frames_and_ages(&worlds)
}

#[test]
fn tubes_match_the_reference() -> Result<()> {
    suite::tubes(&worlds)
}

#[test]
fn long_runs_agree_near_the_origin_and_far_from_it() -> Result<()> {
    suite::long_runs_near_the_origin_and_far_from_it(&worlds)
}

#[test]
fn a_paused_round_shows_the_old_cells() {
    let [mut packed, mut hashed] = [0; 2].map(|_| plane(EngineKind::Auto, PLANE, &Rule::LIFE));
    for plane in [&mut packed, &mut hashed] {
        plane.fill(Rect::new(-150, -150, 300, 300), Soup::new(0.4, 4).unwrap()).unwrap();
    }
    // A wider range than the rule's only widens the margin.
    for (most, range) in [(1, 1), (2, 1), (7, 1), (64, 1), (16, 3)] {
        let round = Round::new(packed.tree().extent().unwrap().clamped(), most, range);
        // With a deadline that has passed, it pauses after every task.
        let deadline = Some(Instant::now());
        let mut done = packed.run_packed(&round, most, deadline).unwrap();
        while done == 0 {
            assert!(packed.hashlife.tree.matches(&hashed.hashlife.tree));
            packed.hashlife.tidy(0).unwrap();
            done = packed.go_on_with_round(deadline).unwrap();
        }
        hashed.hashlife.advance(done).unwrap();
        assert!(packed.hashlife.tree.matches(&hashed.hashlife.tree), "{most}");
    }
}

#[test]
fn a_soup_goes_to_tiles_and_stays_there_while_it_is_watched() {
    let [mut tiled, mut hashed] =
        [EngineKind::Cpu, EngineKind::Hashlife].map(|engine| plane(engine, PLANE, &Rule::LIFE));
    for plane in [&mut tiled, &mut hashed] {
        plane.fill(Rect::new(-100, -100, 200, 200), Soup::new(0.4, 4).unwrap()).unwrap();
    }
    let view = View { blocks: Rect::new(-99, -99, 200, 200), shift: 4 };
    for generations in [1001, 2, 1500, 1 << 20] {
        advance(&mut tiled, generations);
        advance(&mut hashed, generations);
        assert_eq!(tiled.population().unwrap(), hashed.population().unwrap());
        assert!(tiled.frame(view).unwrap() == hashed.frame(view).unwrap());
        assert!(tiled.resident.as_ref().is_some_and(Resident::is_ahead), "neither needs the tree");
        assert_eq!(tiled.board().measures().unwrap(), hashed.board().measures().unwrap());
    }
    assert!(tiled.resident.unwrap().tiles.escaped_ships() > 0);
}

#[test]
fn a_pattern_that_is_busy_all_over_leaves_tiles_for_a_packed_board() {
    let config = SleepConfig::new(CpuConfig::new(Some(1)));
    let mut plane = Plane::new(PLANE, &"B34/S34".parse().unwrap(), Box::new(OnTheCpu(EngineKind::Cpu)), None, config);
    plane.fill(Rect::new(-1500, -1500, 3000, 3000), Soup::new(0.4, 4).unwrap()).unwrap();
    // A packed board is not worth filling for so few generations.
    advance(&mut plane, 6);
    assert!(plane.resident.is_some());

    plane.advance_some(&1000u32.into(), Aging::Skip, false).unwrap();
    assert!(plane.resident.is_none() && plane.dense.last_used.is_some());
}

#[test]
fn tiles_that_outgrow_the_memory_give_the_pattern_back() {
    let rule = "B1357/S1357".parse().unwrap();
    let engines = [(EngineKind::Cpu, Some(1_000_000)), (EngineKind::Hashlife, None)];
    let [mut cramped, mut hashed] = engines.map(|(engine, memory)| {
        Plane::new(PLANE, &rule, Box::new(OnTheCpu(engine)), memory, config(SimdLevel::best()))
    });
    for plane in [&mut cramped, &mut hashed] {
        plane.fill(Rect::new(0, 0, 40, 40), Soup::new(0.4, 4).unwrap()).unwrap();
        (0..85).for_each(|_| advance(plane, 6));
    }
    assert!(cramped.too_many_tiles < u64::MAX);
    assert_eq!(cramped.board().measures().unwrap(), hashed.board().measures().unwrap());
}

#[test]
fn either_kind_of_world_takes_the_others_copy() {
    let grid = Grid::new(Size::square(200), Edges::Dead);
    let engine = CpuConfig::new(Some(1)).start(grid, &Rule::LIFE, &mut Budget::of_host(None)).unwrap();
    let mut bounded = Bounded::new(engine, grid, 1, Budget::of_host(None));
    let mut endless = plane(EngineKind::Auto, PLANE, &Rule::LIFE);
    let on_the_board = [(-70, 3), (5, 5), (99, -100)];
    let cells: Cells = on_the_board.into_iter().chain([(100, 0)]).collect();
    endless.load(&Content::Cells(cells.into(), (0, 0))).unwrap();

    let tree = endless.board().copy().unwrap();
    bounded.load(&tree).unwrap();
    assert_eq!(bounded.board().cells(Rect::PLANE, usize::MAX).unwrap(), Some(on_the_board.into_iter().collect()));
    assert!(bounded.board().recurrence_of(&tree).unwrap().is_some());

    let packed = bounded.board().copy().unwrap();
    assert_eq!(endless.board().recurrence_of(&packed).unwrap(), None);
    endless.load(&packed).unwrap();
    assert_eq!(endless.board().recurrence_of(&packed).unwrap(), Some(Default::default()));
}

#[test]
fn a_tubes_empty_lengths_cost_nothing_and_change_no_cell() {
    const FAR: i64 = 1 << 40;
    for (suffix, step) in [("T0,21", (FAR + 7, 0)), ("P33,0", (0, FAR + 7))] {
        let tube = Grid::from_suffix(suffix).unwrap().unwrap();
        let rule = "B1357/S02468".parse().unwrap();
        let patches = [-1, 0, 1].map(|times| Rect::new(-10, -10, 20, 20).moved(times * step.0, times * step.1));
        let run = |patches: &[Rect]| {
            let mut plane = plane(EngineKind::Auto, tube, &rule);
            patches.iter().for_each(|&patch| plane.fill(patch, Soup::new(0.5, 1).unwrap()).unwrap());
            advance(&mut plane, 300);
            plane.tree().clone()
        };
        let together = run(&patches);
        for patch in patches {
            let alone = run(&[patch]).cells(Rect::PLANE, usize::MAX);
            assert_eq!(together.cells(patch.grown(1000), usize::MAX), alone, "{suffix}");
        }
    }
}

#[test]
fn the_choice_of_engine_hears_of_the_whole_job_and_not_of_one_round() {
    struct Listener(std::sync::mpsc::Sender<u64>);

    impl EngineSource for Listener {
        fn asked_for(&self) -> EngineKind {
            EngineKind::Gpu
        }

        fn named_device(&self) -> Option<String> {
            None
        }

        fn start_within(&self, bytes: u64, grid: Grid, rule: &Rule, job: u64) -> Result<(Box<dyn Engine>, u64)> {
            self.0.send(job).unwrap();
            OnTheCpu(EngineKind::Cpu).start_within(bytes, grid, rule, job)
        }
    }

    let (sender, heard) = std::sync::mpsc::channel();
    let mut plane = Plane::new(PLANE, &Rule::LIFE, Box::new(Listener(sender)), None, config(SimdLevel::best()));
    plane.load(&Content::Soup(Soup::new(0.4, 1).unwrap())).unwrap();
    plane.advance_some(&1_000_000u32.into(), Aging::Skip, false).unwrap();
    assert_eq!(heard.try_recv(), Ok(1_000_000));
}
