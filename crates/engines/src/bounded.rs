//! A bounded board: one engine, asked for a moment's work or a band of rows at a time.

use super::board::{Board, Storage};
use super::memory::Budget;
use super::world::{Edit, SLICE, World};
use super::{Aging, Engine, EngineKind};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Instant;
use teem_core::board::{Bitmap, Cells, Content, Frame, Grid, Rect, Soup, View};
use teem_core::error::{ErrorKind, Result};
use teem_core::rule::Rule;

pub struct Bounded {
    engine: Box<dyn Engine>,
    grid: Grid,
    planes: usize,
    /// The memory that the board leaves for ages.
    budget: Budget,
    keeps_ages: bool,
    /// A new engine's board is empty, and need not be cleared.
    is_blank: bool,
    /// How many of the engine's strides to ask for at once, with ages and without.
    batches: [u64; 2],
}

impl Bounded {
    pub fn new(engine: Box<dyn Engine>, grid: Grid, planes: usize, budget: Budget) -> Self {
        Self { engine, grid, planes, budget, keeps_ages: false, is_blank: true, batches: [1; 2] }
    }

    /// Replaces the part of `rect` that lies on the board.
    fn replace(&mut self, rect: Option<Rect>, content: &Content) -> Result<()> {
        let Some(rect) = rect.and_then(|rect| rect.intersection(self.grid.bounds())) else { return Ok(()) };
        content.for_each_band(rect, self.planes, &mut |planes| self.engine.write(planes))
    }

    fn paint(&mut self, cells: &Cells, (dx, dy): (i64, i64), alive: bool) -> Result<()> {
        let covered = cells.bounds().and_then(|bounds| bounds.moved(dx, dy).intersection(self.grid.bounds()));
        for band in covered.into_iter().flat_map(Rect::bands) {
            let mut board = self.engine.read(band)?;
            let mut brush = Bitmap::planes(band, self.planes);
            cells.draw(&mut brush, dx, dy);
            for (plane, painted) in board.iter_mut().zip(&brush) {
                plane.combine(&brush[0], |word, covered| word & !covered);
                if alive {
                    plane.combine(painted, |word, painted| word | painted);
                }
            }
            self.engine.write(&board)?;
        }
        Ok(())
    }
}

impl World for Bounded {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn device(&self) -> String {
        self.engine.device()
    }

    fn spare_bytes(&self) -> u64 {
        self.budget.left() - if self.keeps_ages { self.engine.age_bytes() } else { 0 }
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.engine.set_rule(rule)
    }

    fn advance_some(&mut self, most: &BigUint, aging: Aging, odd: bool) -> Result<BigUint> {
        self.engine.set_parity(odd);
        let batch = &mut self.batches[aging as usize];
        let most = most.to_u64().unwrap_or(u64::MAX);
        let generations = most.min(*batch * self.engine.stride());
        let start = Instant::now();
        self.engine.advance(generations, aging)?;
        if start.elapsed() > 4 * SLICE {
            *batch = batch.div_ceil(2);
        } else if start.elapsed() < SLICE / 2 && generations < most {
            *batch *= 4;
        }
        Ok(generations.into())
    }

    fn keep_ages_within(&mut self, allowance: Option<u64>) -> Result<bool> {
        let keep = allowance.is_some_and(|bytes| self.engine.age_bytes() <= bytes.min(self.budget.left()));
        if keep != self.keeps_ages {
            match self.engine.keep_ages(keep) {
                Err(error) if keep && error.kind() == ErrorKind::Memory => self.engine.keep_ages(false)?,
                outcome => self.keeps_ages = outcome.map(|()| keep)?,
            }
        }
        Ok(self.keeps_ages)
    }

    fn load(&mut self, content: &Content) -> Result<()> {
        let was_blank = std::mem::take(&mut self.is_blank);
        if let Content::Soup(soup) = content {
            return self.engine.fill(*soup);
        }
        if !was_blank {
            self.engine.fill(Soup::EMPTY)?;
        }
        // Whole rows of a stored board go in as they are, with no cropping.
        let is_stored = matches!(content, Content::Stored(_));
        self.replace(if is_stored { Some(self.grid.bounds()) } else { content.pattern_bounds() }, content)
    }

    fn edit(&mut self, edit: Edit<'_>) -> Result<()> {
        self.is_blank = false;
        match edit {
            Edit::Write(planes) => self.engine.write(planes),
            Edit::Fill(rect, soup) => self.replace(Some(rect), &Content::Soup(soup)),
            Edit::Paint { cells, offset, alive } => self.paint(cells, offset, alive),
        }
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.engine.frame(view)
    }

    fn board(&mut self) -> Board<'_> {
        Board { grid: self.grid, planes: self.planes, storage: Storage::Packed(&mut *self.engine) }
    }
}
