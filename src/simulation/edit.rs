//! Reading and changing a simulation's cells, rule and board.

use super::{Facts, Simulation, Snapshot};
use crate::engine::choice::Resources;
use teem_core::board::{Cells, Content, Grid, Rect, Soup};
use teem_core::error::Result;
use teem_core::rule::{Marks, Rule};
use teem_engines::EngineKind;
use teem_engines::world::Edit;

impl Simulation {
    /// The live cells within `rect`.
    pub fn cells(&mut self, rect: Rect) -> Result<Cells> {
        Ok(self.board().cells(rect, usize::MAX)?.expect("nothing is larger than that"))
    }

    /// Gives `cells`, moved by `offset`, their states, or makes them dead unless `alive`.
    pub fn paint(&mut self, cells: &Cells, offset: (i64, i64), alive: bool) -> Result<()> {
        cells.check_states(&self.facts.rule)?;
        if alive && self.facts.rule.unmarked().is_some() && cells.has_state(Marks::BOUNDARY) {
            self.facts.rule = self.facts.rule.with_boundaries();
        }
        self.repeats.forget();
        self.world.edit(Edit::Paint { cells, offset, alive })
    }

    pub fn fill(&mut self, rect: Rect, soup: Soup) -> Result<()> {
        self.repeats.forget();
        self.world.edit(Edit::Fill(rect, soup))
    }

    /// Where the new rule lacks some of the states, or takes marks for cells, only the live cells are kept.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        let old = &self.facts.rule;
        let may_have_boundaries = old.unmarked().is_none() && old.states() > Marks::BOUNDARY.into();
        let keeps_boundaries = may_have_boundaries && keeps_states(old, rule);
        let rule = &if keeps_boundaries { rule.with_boundaries() } else { rule.clone() };
        if !rule.suits_the_board_of(&self.facts.rule) {
            return self.move_to(Facts { rule: rule.clone(), ..self.facts.clone() });
        } else if *rule != self.facts.rule {
            self.repeats.forget();
            self.world.set_rule(rule)?;
            self.facts.rule = rule.clone();
        }
        Ok(())
    }

    pub fn set_grid(&mut self, grid: Grid) -> Result<()> {
        self.move_to(Facts { grid, ..self.facts.clone() })
    }

    /// Moves to another board, with the cells that it can hold. If that fails, nothing has changed.
    fn move_to(&mut self, facts: Facts) -> Result<()> {
        let grid = facts.grid;
        let keeps_states = keeps_states(&self.facts.rule, &facts.rule);
        if grid.is_endless() && self.facts.grid.is_endless() {
            let tree = if keeps_states { self.board().to_tree()? } else { self.live_board().to_tree()?.state_one() };
            return self.restore(&Snapshot { facts, content: Content::Tree(tree.into()) });
        }
        let mut moved = Self::new(&Snapshot { facts, content: Content::Soup(Soup::EMPTY) }, &self.resources, None)?;
        let mut board = if keeps_states { self.board() } else { self.live_board() };
        for band in grid.bounds().intersection(board.grid.bounds()).into_iter().flat_map(Rect::bands) {
            let mut planes = board.read(band)?;
            for upper in planes.split_off(if keeps_states { planes.len() } else { 1 }) {
                planes[0].combine(&upper, |occupied, upper| occupied & !upper);
            }
            moved.world.edit(Edit::Write(&planes))?;
        }
        self.hand_over_to(moved)
    }

    pub fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(Snapshot { facts: self.facts.clone(), content: self.board().copy()? })
    }

    /// Every cell is then newborn. If a board of another size cannot be had, nothing has changed.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.facts.grid != self.facts.grid || !snapshot.facts.rule.suits_the_board_of(&self.facts.rule) {
            return self.hand_over_to(Self::new(snapshot, &self.resources, None)?);
        }
        if snapshot.facts.rule != self.facts.rule {
            self.world.set_rule(&snapshot.facts.rule)?;
        }
        self.facts = snapshot.facts.clone();
        self.ages_begin = self.facts.generation.clone();
        self.repeats.forget();
        self.world.load(&snapshot.content)
    }

    /// Whether the board is on a GPU that has been lost or has run out of memory, or is bound to use one.
    pub fn is_on_a_failed_gpu(&self) -> bool {
        self.engine() == EngineKind::Gpu && self.resources.has_a_failed_gpu()
    }

    /// Leaves a failed GPU for good. If the CPU cannot hold the board, nothing has changed.
    pub fn restore_on_cpu(&mut self, snapshot: &Snapshot) -> Result<()> {
        let resources = Resources { engine: EngineKind::Auto, adapter: None, ..self.resources.clone() };
        self.hand_over_to(Self::new(snapshot, &resources, None)?)
    }

    fn hand_over_to(&mut self, other: Self) -> Result<()> {
        let age_allowance = self.age_allowance;
        *self = Self { stepping_time: self.stepping_time, ..other };
        self.keep_ages_within(age_allowance).map(drop)
    }
}

/// Whether cells keep their states when their rule changes.
fn keeps_states(old: &Rule, new: &Rule) -> bool {
    new.states() >= old.states() && (old.marks().is_none() || new.marks().is_some())
}
