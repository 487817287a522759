//! What the ash consists of.
//!
//! Cells that share a neighbour form a group. Each distinct group is run alone until it comes back, and is
//! then split into the smallest parts that behave the same apart, as Catagolue does. A group that does not
//! come back may be a piece of something larger, so it is tried again with more and more of what is near it.
//! An oscillator is also tried with any group that it meets in another phase.

mod apgcode;
mod field;
mod identify;
mod names;
mod neighbours;
mod scan;
mod separate;
#[cfg(test)]
mod tests;

pub(super) use identify::Identifier;
pub(super) use names::name_of;

use super::columns::{Columns, Field as Value};
use crate::simulation::{Facts, Simulation};
use apgcode::Encoder;
use field::Field;
use identify::Object;
use scan::Scan;
use std::collections::HashMap;
use std::rc::Rc;
use teem_core::board::Cells;
use teem_core::error::{Error, Result};
use teem_core::numbers::counted;
use teem_core::rule::Rule;
use teem_engines::isolation::{self, Cell};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    /// The commonest first.
    pub entries: Vec<Entry>,
    /// Groups of cells that are no still life, oscillator or spaceship, and the cells in them.
    pub unclassified_groups: u64,
    pub unclassified_cells: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub count: u64,
}

/// A copy of a board's cells, which can be counted while the board runs on.
pub(crate) struct Sample {
    field: Field,
    facts: Facts,
}

impl Sample {
    /// Refuses a rule that it cannot serve, or a board whose copy would not fit, before any time goes on running it.
    pub fn check(facts: &Facts) -> Result<()> {
        if !serves(&facts.rule) {
            return Err(Error::invalid(format!(
                "there is no census under {}: it serves Life-like, isotropic, MAP and Generations rules, \
                 and History and Super without boundaries",
                facts.rule
            )));
        }
        Field::check(&facts.without_marks())
    }

    pub fn of(simulation: &mut Simulation) -> Result<Self> {
        Self::check(simulation.facts())?;
        let facts = simulation.facts().without_marks();
        Ok(Self { field: Field::whole(simulation.unmarked_board())?, facts })
    }

    /// `None` if `go_on` stopped it.
    pub fn census(self, go_on: &dyn Fn() -> bool) -> Option<Census> {
        let Self { mut field, facts } = self;
        field.unpack(go_on)?;
        let mut counts = HashMap::<Rc<str>, i64>::new();
        let mut unclassified_cells = field.population() as i64;
        let mut tally = |object: &Object, _: (i64, i64), change: i64| {
            *counts.entry(object.apgcode.clone()).or_default() += change;
            unclassified_cells -= change * object.population as i64;
        };
        let unclassified_groups = Scan::new(field, &facts, &mut tally).take(None, go_on)?;
        let entry = |(apgcode, count): (Rc<str>, i64)| Entry {
            name: names::name_of(&apgcode),
            apgcode: apgcode.to_string(),
            count: count as u64,
        };
        let mut entries: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 0).map(entry).collect();
        entries.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode.cmp(&b.apgcode)));
        Some(Census { entries, unclassified_groups, unclassified_cells: unclassified_cells as u64 })
    }
}

impl Census {
    /// The still lifes, oscillators and spaceships.
    pub fn objects(&self) -> u64 {
        self.entries.iter().map(|entry| entry.count).sum()
    }

    /// What is unclassified comes last, with no apgcode.
    pub fn columns(&self) -> Columns<'_> {
        let known =
            self.entries.iter().map(|entry| (entry.apgcode.as_str(), entry.name.unwrap_or_default(), entry.count));
        let unknown = (self.unclassified_groups > 0).then_some(("", "unclassified", self.unclassified_groups));
        let row = |(apgcode, name, count): (&str, &str, u64)| {
            vec![Value::Text(apgcode.into()), Value::Text(name.into()), Value::Whole(count.into())]
        };
        Columns::new(["apgcode", "name", "count"], known.chain(unknown).map(row))
    }

    /// What is unclassified, in words, if anything is.
    pub fn remainder(&self) -> Option<String> {
        let groups = self.unclassified_groups;
        let cells = self.unclassified_cells;
        (groups > 0).then(|| format!("{} in {}", counted(cells, "cell"), counted(groups, "group")))
    }
}

impl Entry {
    /// Its part of so many objects, as a percentage.
    pub fn share(&self, objects: u64) -> String {
        format!("{:.2}%", 100.0 * self.count as f64 / objects as f64)
    }
}

/// Groups are told apart, and run alone, by a cell's 3x3 block.
fn serves(rule: &Rule) -> bool {
    rule.of_live_cells().block().is_some()
}

/// The apgcode of an object, with any common name. Its `phases` are one period, from an even or an `odd` generation.
/// There is none under a rule that the census does not serve, or for an object of over 512 cells a side.
pub(super) fn name_object(
    rule: &Rule,
    phases: &[Cells],
    odd: bool,
    moves: bool,
) -> Option<(String, Option<&'static str>)> {
    const LONGEST_SIDE: i64 = 512;
    let listed = |phase: &Cells| {
        let bounds = phase.bounds().filter(|bounds| bounds.width().max(bounds.height()) <= LONGEST_SIDE)?;
        let cell = move |x: i64, y: i64, state| Cell { x: (x - bounds.left) as i16, y: (y - bounds.top) as i16, state };
        let runs = phase.state_runs();
        Some(runs.flat_map(|(run, state)| (run.x..run.x + run.length).map(move |x| cell(x, run.y, state))).collect())
    };
    let phases: Vec<Vec<Cell>> = phases.iter().map(listed).collect::<Option<_>>()?;
    let apgcode = Encoder::new(rule.block()?).apgcode(&phases, odd, moves);
    let name = names::name_of(&apgcode);
    Some((apgcode, name))
}

/// The name and apgcode of the smallest object that covers a cell of the board.
pub(crate) fn object_at(simulation: &mut Simulation, x: i64, y: i64) -> Result<Option<String>> {
    const SEARCHED: i64 = 24;
    if !serves(simulation.rule()) {
        return Ok(None);
    }
    let cell = teem_core::board::Rect::new(x, y, 1, 1);
    let grid = simulation.facts().grid;
    let field = Field::around(simulation.unmarked_board(), cell.grown(SEARCHED + isolation::LONGEST_SIDE / 2))?;
    let mut covering = Vec::new();
    let mut note = |object: &Object, (left, top): (i64, i64), change: i64| {
        if object.outline.moved(left, top).positions().any(|(dx, dy)| field::fold(grid, dx, dy) == Some((x, y))) {
            let found = (object.outline.area(), object.apgcode.clone());
            match covering.iter().position(|other| *other == found) {
                Some(index) if change < 0 => _ = covering.swap_remove(index),
                _ => covering.push(found),
            }
        }
    };
    Scan::new(field, &simulation.facts().without_marks(), &mut note).take(Some(cell.grown(SEARCHED)), &|| true);
    Ok(covering.into_iter().min().map(|(_, apgcode)| match names::name_of(&apgcode) {
        Some(name) => format!("{name} ({apgcode})"),
        None => apgcode.to_string(),
    }))
}
