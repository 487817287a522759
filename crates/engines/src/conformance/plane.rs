//! The checks of an endless world, against the reference on a board whose edges nothing reaches.

use super::first_wrong_cell;
use crate::Aging;
use crate::bounded::Bounded;
use crate::memory::Budget;
use crate::reference::Reference;
use crate::world::{Edit, World};
use num_bigint::{BigInt, BigUint};
use rand::SeedableRng;
use rand::rngs::StdRng;
use teem_core::board::{Bitmap, Cells, Content, Edges, Frame, Grid, Measures, OLDEST, Rect, Run, Size, Soup, View};
use teem_core::error::Result;
use teem_core::rule::Rule;

/// Makes an empty world in each configuration that is to be checked.
pub type Worlds<'a> = &'a dyn Fn(Grid, &Rule) -> Vec<Box<dyn World>>;

pub const PLANE: Grid = Grid::new(Size::square(42), Edges::Infinite);

/// All that can be seen of a world at one generation.
#[derive(PartialEq)]
struct Sight {
    generation: u64,
    planes: Vec<Bitmap>,
    part: Option<Cells>,
    measures: Measures,
    frames: Vec<Frame>,
}

fn advance(world: &mut dyn World, generations: u64, aging: Aging, generation: &mut u64) -> Result<()> {
    let end = *generation + generations;
    while *generation < end {
        let done = world.advance_some(&BigUint::from(end - *generation), aging, *generation % 2 == 1)?;
        *generation += u64::try_from(done).expect("no more is done than was asked for");
    }
    Ok(())
}

fn look(world: &mut dyn World, board: Rect, generation: u64) -> Result<Sight> {
    let views = [0, 2, 5, 7].map(|shift| View { blocks: board.blocks(shift, shift), shift });
    Ok(Sight {
        generation,
        planes: world.board().read(board)?,
        part: world.board().cells(Rect::new(-70, -9, 75, 80), usize::MAX)?,
        measures: world.board().measures()?,
        frames: views.into_iter().map(|view| world.frame(view)).collect::<Result<_>>()?,
    })
}

/// What is seen of `board` through some steps and edits.
fn play(world: &mut dyn World, rule: &Rule, board: Rect) -> Result<Vec<Sight>> {
    // Under a wider range, so many generations would reach the edges of the reference.
    let last = if rule.range() == 1 { (45, OLDEST.into()) } else { (0, 40) };
    let mut seen = Vec::new();
    let mut generation = 0;
    world.edit(Edit::Fill(Rect::new(-21, -17, 45, 38), Soup::new(0.4, 1)?))?;
    world.keep_ages_within((rule.states() == 2).then_some(u64::MAX))?;
    for (skipped, tracked) in [(0, 0), (0, 1), (0, 6), last] {
        advance(world, skipped, Aging::Skip, &mut generation)?;
        advance(world, tracked, Aging::Track, &mut generation)?;
        seen.push(look(world, board, generation)?);
        let mut cells: Cells = [(0, 0), (1, 0), (2, 5), (-20, 1)].into_iter().collect();
        cells.push_state(Run { x: -4, y: 6, length: 9 }, (rule.states() - 1) as u8);
        world.edit(Edit::Paint { cells: &cells, offset: (3, -2), alive: tracked != 1 })?;
        world.edit(Edit::Write(&[Bitmap::new(Rect::new(-9, 3, 7, 2))]))?;
    }
    Ok(seen)
}

/// `stand_in` is a bounded board that behaves as `grid` does, for as long as the check lasts.
fn compare(worlds: Worlds<'_>, grid: Grid, stand_in: Grid, rule: &Rule) -> Result<()> {
    let engine = Box::new(Reference::new(stand_in, rule));
    let mut reference = Bounded::new(engine, stand_in, rule.planes(), Budget::of_host(None));
    let expected = play(&mut reference, rule, stand_in.bounds())?;
    for (index, mut world) in worlds(grid, rule).into_iter().enumerate() {
        for (found, expected) in play(&mut *world, rule, stand_in.bounds())?.iter().zip(&expected) {
            assert!(
                found == expected,
                "world {index}, on {}, under {rule}{} within {} at generation {}: {}",
                world.device(),
                grid.suffix(),
                stand_in.size,
                found.generation,
                first_wrong_cell(&found.planes, &expected.planes).unwrap_or("a count or a frame differs".into())
            );
        }
    }
    Ok(())
}

pub fn cells_counts_frames_and_ages(worlds: Worlds<'_>) -> Result<()> {
    let families = Rule::one_of_each_family(&mut StdRng::seed_from_u64(6));
    for rule in [Rule::LIFE, "B1357/S02468".parse()?].into_iter().chain(families) {
        compare(worlds, PLANE, Grid::new(Size::square(300), Edges::Dead), &rule)?;
    }
    Ok(())
}

pub fn tubes(worlds: Worlds<'_>) -> Result<()> {
    let tubes = [("T0,13", "T300,13"), ("P0,12", "P300,12"), ("T21,0", "T21,300"), ("P70,0", "P70,300")];
    let grid = |suffix| Grid::from_suffix(suffix).map(|grid| grid.expect("the suffix is not empty"));
    for ((tube, long), rule) in tubes.into_iter().zip(["B1357/S02468", "B0135/S246", "1357/1357/4", "B2-a/S12"]) {
        compare(worlds, grid(tube)?, grid(long)?, &rule.parse()?)?;
    }
    Ok(())
}

/// Too long for the reference, so the worlds check each other. There must be two or more.
pub fn long_runs_near_the_origin_and_far_from_it(worlds: Worlds<'_>) -> Result<()> {
    for corner in [BigInt::ZERO, BigInt::from(13 - (1i128 << 100))] {
        let mut soup = Content::Soup(Soup::new(0.4, 3)?).to_tree(Size::new(45, 38)?.centred())?;
        soup.translate(&corner, &-&corner);
        let soup = Content::Tree(soup.into());
        let mut results = Vec::new();
        for mut world in worlds(PLANE, &Rule::LIFE) {
            world.load(&soup)?;
            advance(&mut *world, 1501, Aging::Skip, &mut 0)?;
            results.push(world.board().measures()?);
        }
        assert!(results.len() >= 2 && results.iter().all(|result| *result == results[0]), "{results:#?}");
    }
    Ok(())
}
