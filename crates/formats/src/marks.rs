//! Patterns of History and Super, whose odd states are the live cells.

use crate::Pattern;
use std::borrow::Cow;
use teem_core::board::{Cells, GridRule};
use teem_core::error::Result;
use teem_core::rule::{Marks, Rule};

impl Pattern {
    /// Its live cells under their own rule, if its other states are mere marks. Otherwise it is the same pattern.
    pub(super) fn without_marks(&self) -> Result<Cow<'_, Self>> {
        Ok(if self.rule().unmarked().is_some() { Cow::Owned(self.live_cells()?) } else { Cow::Borrowed(self) })
    }

    /// The pattern as `rule` takes it: without mere marks, unless that has marks too. It fails if a state is left that
    /// the rule lacks.
    pub fn under(&self, rule: &Rule) -> Result<Cow<'_, Self>> {
        let keeps_marks = rule.marks().is_some() && rule.states() >= self.rule().states();
        let pattern = if keeps_marks { Cow::Borrowed(self) } else { self.without_marks()? };
        if rule.states() < pattern.rule().states() {
            pattern.check_states(rule)?;
        }
        Ok(pattern)
    }

    /// Its odd states, and the rule of its live cells.
    pub fn live_cells(&self) -> Result<Self> {
        let mut cells = Cells::default();
        self.listed_cells()?.state_runs().filter(|(_, state)| state % 2 == 1).for_each(|(run, _)| cells.push(run));
        Ok(Self {
            cells: cells.into(),
            tree: self.tree.as_ref().map(|tree| tree.odd_states().into()),
            stored: None,
            checkpoint: None,
            rule: GridRule { rule: self.rule().of_live_cells().clone(), ..self.rule },
            ..self.clone()
        })
    }

    /// The form of a rule that runs these cells, which depends on whether any is a boundary.
    pub fn suited(&self, rule: &Rule) -> Result<Rule> {
        if rule.unmarked().is_none() {
            return Ok(rule.clone());
        }
        let is_in_a_tree =
            self.tree.as_ref().is_some_and(|tree| tree.store.states().any(|state| state == Marks::BOUNDARY));
        let mut has_boundaries = is_in_a_tree || self.cells.has_state(Marks::BOUNDARY);
        if let Some(board) = &self.stored {
            // It may be too large to list at once.
            board.for_each_band(&mut |planes| {
                let mut band = Cells::default();
                band.append(planes);
                has_boundaries |= band.has_state(Marks::BOUNDARY);
                Ok(())
            })?;
        }
        Ok(if has_boundaries { rule.with_boundaries() } else { rule.clone() })
    }
}
