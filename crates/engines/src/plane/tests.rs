use super::*;
use crate::bounded::Bounded;
use crate::conformance::plane::{self as suite, PLANE};
use crate::cpu::CpuConfig;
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

    fn start_within(&self, bytes: u64, grid: Grid, rule: &Rule, _: u64) -> Result<Box<dyn Engine>> {
        CpuConfig::new(None).start(grid, rule, &mut Budget::of_host(Some(bytes)))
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
        let done = split.run_packed(Round::new(Rect::new(-61, -70, 170, 150), most, true, range)).unwrap();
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
