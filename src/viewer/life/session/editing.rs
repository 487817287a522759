//! Changing a session's board, and undoing that.

use super::change::Change;
use super::history::{Patch, Start};
use super::messages::Event;
use super::state::{Session, Stroke};
use teem_core::board::{GridRule, Rect, Soup};
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;
use teem_formats::text::{Header, RLE_WRITER};

impl Session {
    pub fn begin(&mut self, start: Start) -> Result<()> {
        self.simulation.restore(&start.snapshot)?;
        self.restart_doubling();
        self.history.mark();
        self.history.begin(start);
        self.keep_within_budget()
    }

    /// Makes a change that undo takes back by itself.
    pub fn edit(&mut self, change: Change) -> Result<()> {
        let before = self.history.present.clone();
        let old_bounds = self.simulation.facts().grid.bounds();
        let old_population = if let Change::Grid(_) = change { Some(self.simulation.population()?) } else { None };
        self.apply(change)?;
        self.history.undo.push_back(before);
        self.history.redo.clear();
        let grid = self.simulation.facts().grid;
        if let Some(old_population) = old_population
            && grid.bounds() != old_bounds
            && !grid.is_endless()
        {
            self.shared.announce(Event::Resized(grid.bounds()));
            let lost = old_population - self.simulation.population()?;
            if lost.bits() > 0 {
                let warning = format!("{} cells lay outside the new board. Undo brings them back.", grouped(lost));
                self.shared.announce(Event::Warning(warning));
            }
        }
        self.keep_within_budget()
    }

    /// Makes a change that undo takes back together with the one before.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        const LARGEST_PATCH: u64 = 1 << 26;
        let patch = match change.region() {
            Some(rect) if rect.area() <= LARGEST_PATCH => Some(Patch { rect, cells: self.simulation.cells(rect)? }),
            _ => None,
        };
        change.apply(&mut self.simulation)?;
        self.history.record(change, patch);
        Ok(())
    }

    pub fn keep_within_budget(&mut self) -> Result<()> {
        if !self.history.trim() {
            self.history.redo.clear();
            let run = self.history.present.origin.run.clone();
            self.history.begin(Start { snapshot: self.simulation.snapshot()?, run, warning: None });
            self.history.trim();
            self.shared.announce(Event::Notice("The undo history was full, and starts again from here.".into()));
        }
        Ok(())
    }

    pub fn start_stroke(&mut self, cell: [i64; 2], ink: u8) -> Result<()> {
        let erases = self.simulation.cells(Rect::new(cell[0], cell[1], 1, 1))?.has_state(ink);
        let state = if erases { 0 } else { ink };
        self.stroke = Some(Stroke { last_cell: cell, state });
        self.edit(Change::line(cell, cell, state))
    }

    pub fn extend_stroke(&mut self, cell: [i64; 2]) -> Result<()> {
        let Some(Stroke { last_cell, state }) = self.stroke else { return Ok(()) };
        self.stroke = Some(Stroke { last_cell: cell, state });
        self.apply(Change::line(last_cell, cell, state))
    }

    pub fn copy(&mut self, rect: Rect, cut: bool) -> Result<()> {
        const MOST_BYTES: usize = 8 << 20;
        let cells = self.simulation.board().cells(rect, MOST_BYTES)?;
        let cells =
            cells.ok_or_else(|| Error::invalid("That is too much for the clipboard: select less, or save a file"))?;
        let bounds = cells.bounds().ok_or_else(|| Error::invalid("There are no live cells in the selection"))?;
        // With no grid or position, the cells can be pasted anywhere.
        let rule = &GridRule { rule: self.simulation.facts().rule.clone(), grid: None };
        let header = Header { rule, bounds, resumption: None, notes: &Default::default() };
        let mut text = Vec::new();
        (RLE_WRITER.write)(&mut text, header, &mut std::iter::once(Ok(cells))).expect("writing to memory cannot fail");
        self.shared.announce(Event::Copied(String::from_utf8_lossy(&text).into()));
        if cut { self.edit(Change::Fill(rect, Soup::EMPTY)) } else { Ok(()) }
    }
}
