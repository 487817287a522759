//! Each run has a view and a plot of its own, which come back when undo or redo returns to it.

use super::panels::plot::PopulationPlot;
use super::session::{Run, Status};
use crate::viewer::common::navigator::Navigator;
use std::collections::VecDeque;
use std::sync::Arc;
use teem_core::board::Grid;

const MOST_KEPT: usize = 64;

pub struct Runs {
    /// With the grid that it was last seen on.
    present: Option<(Arc<Run>, Grid)>,
    pub plot: PopulationPlot,
    earlier: VecDeque<(Arc<Run>, Navigator, PopulationPlot)>,
}

impl Runs {
    pub fn new() -> Self {
        Self { present: None, plot: PopulationPlot::default(), earlier: VecDeque::new() }
    }

    /// Takes in the latest status, and says whether that is of another run.
    pub fn follow(&mut self, status: &Status, navigator: &mut Navigator) -> bool {
        let before = self.present.replace((status.run.clone(), status.facts.grid));
        let is_another = before.as_ref().is_none_or(|(run, _)| !Arc::ptr_eq(run, &status.run));
        if is_another {
            self.change_over(before, status, navigator);
        }
        if status.frame.is_some() {
            self.plot.add(&status.facts.generation, &status.population, status.running);
        }
        is_another
    }

    fn change_over(&mut self, before: Option<(Arc<Run>, Grid)>, status: &Status, navigator: &mut Navigator) {
        let grid = status.facts.grid;
        let was_alike = before.as_ref().is_some_and(|(run, its_grid)| run.cells.is_none() && *its_grid == grid);
        let is_blank = before.is_some() && status.facts.seed.is_none();
        if let Some((run, _)) = before {
            self.earlier.push_front((run, navigator.clone(), std::mem::take(&mut self.plot)));
            self.earlier.truncate(MOST_KEPT);
        }
        let known = self.earlier.iter().position(|(run, ..)| Arc::ptr_eq(run, &status.run));
        if let Some((_, its_navigator, plot)) = known.and_then(|index| self.earlier.remove(index)) {
            *navigator = its_navigator;
            self.plot = plot;
        } else if let Some(cells) = status.run.cells {
            navigator.frame_pattern(cells, grid.bounds());
        } else if !is_blank && (!was_alike || grid.is_endless()) {
            navigator.show_soup(grid.size.centred());
        }
    }
}
