use super::*;
use crate::bounded::Bounded;
use crate::conformance::plane::{self as suite, PLANE};
use crate::cpu::CpuConfig;
use crate::memory::Budget;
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

fn plane(engine: EngineKind, grid: Grid, rule: &Rule) -> Plane {
    Plane::new(grid, rule, Box::new(OnTheCpu(engine)), None, SimdLevel::best())
}

/// An engine joins with one line.
fn worlds(grid: Grid, rule: &Rule) -> Vec<Box<dyn World>> {
    let hashlife = |memory, level| Plane::new(grid, rule, Box::new(OnTheCpu(EngineKind::Hashlife)), memory, level);
    let mut planes = vec![plane(EngineKind::Auto, grid, rule)];
    if grid.is_plane() {
        planes.extend(SimdLevel::available().into_iter().map(|level| hashlife(None, level)));
        planes.push(hashlife(Some(100_000 * rule.planes() as u64), SimdLevel::best()));
        planes.push(plane(EngineKind::Cpu, grid, rule));
    }
    planes.into_iter().map(|plane| Box::new(plane) as Box<dyn World>).collect()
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
fn a_round_over_only_the_core_is_exact() {
    let [mut split, mut whole] = [0; 2].map(|_| plane(EngineKind::Auto, PLANE, &Rule::LIFE));
    for plane in [&mut split, &mut whole] {
        plane.fill(Rect::new(-150, -150, 300, 300), Soup::new(0.4, 4).unwrap()).unwrap();
    }
    // The seam runs through the soup, where any slip would show. A wider range than the rule's only widens it.
    for (most, range) in [(1, 1), (2, 1), (7, 1), (64, 1), (16, 3)] {
        let round = Round::new(Rect::new(-61, -70, 170, 150), most, true, range);
        // With a deadline that has passed, it pauses after every task.
        let deadline = Some(Instant::now());
        let mut done = split.run_packed(&round, most, deadline).unwrap();
        while done == BigUint::ZERO {
            assert!(split.hashlife.tree.matches(&whole.hashlife.tree), "a pause shows the old cells");
            split.hashlife.tidy(0).unwrap();
            done = split.go_on_with_round(deadline).unwrap();
        }
        whole.hashlife.advance(done.try_into().unwrap()).unwrap();
        assert!(split.hashlife.tree.matches(&whole.hashlife.tree), "{most}");
    }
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
            let mut left = BigUint::from(300u32);
            while left > BigUint::ZERO {
                left -= plane.advance_some(&left, Aging::Skip, false).unwrap();
            }
            plane.hashlife.tree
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
            EngineKind::Cpu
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
    let mut plane = Plane::new(PLANE, &Rule::LIFE, Box::new(Listener(sender)), None, SimdLevel::best());
    plane.load(&Content::Soup(Soup::new(0.4, 1).unwrap())).unwrap();
    plane.advance_some(&1_000_000u32.into(), Aging::Skip, false).unwrap();
    assert_eq!(heard.try_recv(), Ok(1_000_000));
}
