//! The edits that a user can make, as values that can be applied again.

use crate::simulation::Simulation;
use std::sync::Arc;
use teem_core::board::{Cells, Grid, Rect, Soup};
use teem_core::error::Result;
use teem_core::rule::Rule;

pub enum Change {
    Paint {
        cells: Arc<Cells>,
        offset: (i64, i64),
        alive: bool,
    },
    Fill(Rect, Soup),
    Rule(Rule),
    Grid(Grid),
    /// It changes no cell. It ends an edit that has changed the selection, so that undo can bring that back.
    Select {
        from: Rect,
        to: Rect,
    },
}

impl Change {
    /// A line from one cell to another, with no gaps.
    pub fn line(from: [i64; 2], to: [i64; 2], state: u8) -> Self {
        let dx = to[0] - from[0];
        let dy = to[1] - from[1];
        let steps = dx.abs().max(dy.abs()).max(1);
        // The share `step / steps` of a distance, rounded to the nearest cell.
        let along = |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
        let line: Cells = (0..=steps).map(|step| (along(dx, step), along(dy, step))).collect();
        let mut cells = Cells::default();
        line.runs().for_each(|run| cells.push_state(run, state.max(1)));
        Self::Paint { cells: Arc::new(cells), offset: (from[0], from[1]), alive: state > 0 }
    }

    pub fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        match self {
            Self::Paint { cells, offset, alive } => simulation.paint(cells, *offset, *alive),
            Self::Fill(rect, soup) => simulation.fill(*rect, *soup),
            Self::Rule(rule) => simulation.set_rule(rule),
            Self::Grid(grid) => simulation.set_grid(*grid),
            Self::Select { .. } => Ok(()),
        }
    }

    /// The cells that it may alter, if it is a drawing.
    pub fn region(&self) -> Option<Rect> {
        match self {
            Self::Paint { cells, offset: (dx, dy), .. } => Some(cells.bounds().unwrap_or_default().moved(*dx, *dy)),
            Self::Fill(rect, _) => Some(*rect),
            Self::Select { .. } => Some(Rect::default()),
            Self::Rule(_) | Self::Grid(_) => None,
        }
    }
}
