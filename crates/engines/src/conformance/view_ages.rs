//! The checks of an engine that can keep [copies](crate::past::Past) in place of ages.

use super::twins::{Start, grid, random_part};
use crate::cpu::CpuConfig;
use crate::memory::Budget;
use crate::view_ages::AgesInView;
use crate::{Aging, Engine};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use teem_core::board::{Bitmap, Edges, Frame, Grid, OLDEST, Rect, Shading, Soup, Tally, View};
use teem_core::error::Result;
use teem_core::rule::Rule;

fn on_cpu(grid: Grid, rule: &Rule) -> Result<Box<dyn Engine>> {
    CpuConfig::new(Some(1)).start(grid, rule, &mut Budget::of_host(None))
}

fn soup_with_ages_in_view(start: &Start, grid: Grid) -> Result<Box<dyn Engine>> {
    let mut engine = start(grid, &Rule::LIFE);
    assert!(engine.past().is_some(), "{} keeps no copies", engine.device());
    with_ages_and_a_soup(AgesInView::wrap(engine, grid, &Rule::LIFE, Box::new(on_cpu)))
}

fn with_ages_and_a_soup(mut engine: Box<dyn Engine>) -> Result<Box<dyn Engine>> {
    engine.keep_ages(true)?;
    engine.fill(Soup::new(0.4, 8)?)?;
    Ok(engine)
}

/// Through steps of every length, edits and changes of rule, beside an engine that keeps every age.
pub fn ages_are_exact_wherever_the_view_goes(start: &Start) {
    // The first is lower than a lens, and the others are larger.
    for (width, height, edges) in [(900, 150, Edges::Wrap), (1101, 803, Edges::Wrap), (1101, 803, Edges::Dead)] {
        follow_a_wandering_view(start, grid(width, height, edges)).unwrap();
    }
}

fn follow_a_wandering_view(start: &Start, grid: Grid) -> Result<()> {
    let mut random = StdRng::seed_from_u64(grid.bounds().area());
    let bounds = grid.bounds();
    let mut engines = [soup_with_ages_in_view(start, grid)?, with_ages_and_a_soup(on_cpu(grid, &Rule::LIFE)?)?];
    // Under the last two, a wrong cell spreads at the speed of light.
    let rules = [Rule::LIFE, "B1357/S02468".parse()?, "B0135/S246".parse()?];
    let mut cells = Rect::new(bounds.right - 90, bounds.top, 90, 70);
    for turn in 0..48 {
        let (skipped, tracked) =
            [(0, 1), (0, 9), (0, 61), (0, 0), (40, 63), (0, 130), (300, 64)][random.random_range(0..7)];
        let mut edit = Bitmap::new(random_part(cells.grown(50).intersection(bounds).unwrap_or(cells), &mut random));
        for (word, y) in edit.rect().blocks(6, 0).positions() {
            edit.add_word(64 * word, y, random.random());
        }
        for engine in &mut engines {
            engine.advance(skipped, Aging::Skip)?;
            engine.advance(tracked, Aging::Track)?;
            match turn {
                20 => engine.fill(Soup::new(0.3, 9)?)?,
                _ if turn % 6 == 5 => engine.set_rule(&rules[turn / 6 % rules.len()])?,
                _ if turn % 3 == 0 => engine.write(std::slice::from_ref(&edit))?,
                _ => {}
            }
        }
        let reach = if turn % 5 == 4 { 2000 } else { 30 };
        let left = (cells.left + random.random_range(-reach..reach)).clamp(bounds.left, bounds.right - cells.width());
        let top = (cells.top + random.random_range(-reach..reach)).clamp(bounds.top, bounds.bottom - cells.height());
        cells = Rect::new(left, top, cells.width(), cells.height());

        let [engine, twin] = &mut engines;
        let view = View { blocks: cells, shift: 0 };
        assert!(engine.live_frame(view, Frame::default())?.wait()? == twin.frame(view)?, "{grid:?}, turn {turn}");
        if turn % 16 == 15 {
            let view = View { blocks: bounds.grown(9).blocks(3, 3), shift: 3 };
            assert!(engine.frame(view)? == twin.frame(view)?, "the whole of {grid:?}, turn {turn}");
        }
    }
    Ok(())
}

pub fn steady_cells_look_old_from_afar(start: &Start) {
    compare_estimates(start, grid(700, 75, Edges::Wrap)).unwrap();
}

fn compare_estimates(start: &Start, grid: Grid) -> Result<()> {
    let bounds = grid.bounds();
    let mut engine = soup_with_ages_in_view(start, grid)?;
    let mut steady = engine.read(bounds)?.remove(0);
    for generations in [64, 10] {
        engine.advance(generations, Aging::Track)?;
        steady.combine(&engine.read(bounds)?[0], |before, now| before & now);
    }
    assert!(steady.live_words().count() > 0);
    let live = engine.read(bounds)?.remove(0);
    for shift in [1, 2, 3, 4, 5, 7, 10] {
        let view = View { blocks: bounds.blocks(shift, shift), shift };
        let mut tallies = vec![Tally::default(); view.blocks.area() as usize];
        for (x, y) in bounds.positions() {
            let cell = Tally { occupied: live.get(x, y).into(), sum: if steady.get(x, y) { OLDEST.into() } else { 0 } };
            tallies[view.blocks.index_of(x >> shift, y >> shift)] += cell;
        }
        assert!(
            engine.live_frame(view, Frame::default())?.wait()? == Frame::new(view, &tallies, Shading::Ages),
            "{view:?}"
        );
    }
    Ok(())
}
