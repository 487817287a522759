//! A bounded board: one engine, asked for a moment's work or a band of rows at a time.

use super::board::{Board, Packed, Storage};
use super::memory::Budget;
use super::pace::Pace;
use super::sleep::Awake;
use super::world::{Edit, SLICE, World};
use super::{Aging, Engine, EngineKind, PendingFrame};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use teem_core::board::{Bitmap, Cells, Chance, Content, Frame, Grid, Rect, Soup, View};
use teem_core::error::{ErrorKind, Result};
use teem_core::platform::Instant;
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
    /// With ages and without.
    paces: [Pace; 2],
    counting_pace: Pace,
}

impl Bounded {
    pub fn new(engine: Box<dyn Engine>, grid: Grid, planes: usize, budget: Budget) -> Self {
        Self {
            engine,
            grid,
            planes,
            budget,
            keeps_ages: false,
            is_blank: true,
            paces: Default::default(),
            counting_pace: Pace::default(),
        }
    }

    /// Replaces the part of `rect` that lies on the board.
    fn replace(&mut self, rect: Rect, content: &Content) -> Result<()> {
        let Some(rect) = rect.intersection(self.grid.bounds()) else { return Ok(()) };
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

    fn stride(&self) -> u64 {
        self.engine.stride()
    }

    fn spare_bytes(&self) -> u64 {
        let for_ages = if self.keeps_ages { self.engine.age_bytes() } else { 0 };
        self.budget.left().saturating_sub(for_ages.max(self.engine.extra_bytes()))
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.engine.set_rule(rule)
    }

    fn advance_some(&mut self, most: &BigUint, aging: Aging, odd: bool) -> Result<BigUint> {
        self.engine.set_parity(odd);
        let most = most.to_u64().unwrap_or(u64::MAX);

        self.paces[aging as usize].run(self.engine.stride(), most, |generations| {
            self.engine.advance_until(generations, aging, Some(Instant::now() + SLICE)).map(BigUint::from)
        })
    }

    fn advance_counting(&mut self, every: u64, most: u64, odd: bool) -> Result<Vec<u64>> {
        const MOST_COUNTS: u64 = 1 << 15;
        let stride = self.engine.stride();
        // Beside so many generations, one count and the calls round it cost little.
        if every > stride.saturating_mul(16) {
            return Ok(Vec::new());
        }
        self.engine.set_parity(odd);
        self.counting_pace.run(stride.max(every), every.saturating_mul(most.min(MOST_COUNTS)), |generations| {
            let mut populations = vec![0; (generations / every) as usize];
            self.engine.advance_counting(every, &[], &mut populations).map(|()| populations)
        })
    }

    fn advance_by_chance(&mut self, rule: &Rule, chance: Chance, generation: u64, most: u64) -> Result<u64> {
        self.is_blank = false;
        let deadline = Instant::now() + SLICE;
        let go_on = |done| done < most && (done == 0 || Instant::now() < deadline);
        crate::chance::advance(&mut *self.engine, self.grid.bounds(), (rule, chance), generation, go_on)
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
        if let Some(loaded) = self.engine.spread().and_then(|spread| spread.load(content)) {
            return loaded;
        }
        if let Content::Soup(soup) = content {
            return self.engine.fill(*soup);
        }
        if !was_blank {
            self.engine.fill(Soup::EMPTY)?;
        }
        // Whole rows of a stored board go in as they are, with no cropping.
        let is_stored = matches!(content, Content::Stored(_));
        let rect = if is_stored { Some(self.grid.bounds()) } else { content.pattern_bounds() };
        let Some(rect) = rect.and_then(|rect| rect.intersection(self.grid.bounds())) else { return Ok(()) };
        content.for_each_band(rect, self.planes, &mut |planes| {
            if planes[0].is_empty() { Ok(()) } else { self.engine.write(planes) }
        })
    }

    fn edit(&mut self, edit: Edit<'_>) -> Result<()> {
        self.is_blank = false;
        match edit {
            Edit::Write(planes) => self.engine.write(planes),
            Edit::Fill(rect, soup) => self.replace(rect, &Content::Soup(soup)),
            Edit::Paint { cells, offset, alive } => self.paint(cells, offset, alive),
        }
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.engine.frame(view)
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        self.engine.live_frame(view, spare)
    }

    fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        self.engine.awake(view)
    }

    fn board(&mut self) -> Board<'_> {
        let storage = Storage::Packed(Packed::new(&mut *self.engine, self.grid.bounds(), self.planes));
        Board { grid: self.grid, planes: self.planes, keeps_parity: false, storage }
    }
}
