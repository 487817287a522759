//! The rule that a file names, and what the states of its cells mean.

use super::Choices;
use super::shelf::{Found, Shelf, marked_and_flashing};
use crate::prefix::after;
use teem_core::board::{Cells, Grid, GridRule};
use teem_core::error::{ErrorKind, Fault, Remedy, quoted};
use teem_core::rule::{Marks, Rule};

pub(super) struct FileRule<'a> {
    pub named: GridRule,
    choices: Choices<'a>,
    states: u16,
    /// The marks of a rule whose background flashes cannot be run. Its odd states are read as alive.
    drops_marks: bool,
    /// Whether the states are numbered as lifelib does it, and not as Golly does.
    pub has_lifelibs_numbers: bool,
}

impl<'a> FileRule<'a> {
    /// For a file that names none.
    pub fn new(choices: Choices<'a>) -> Self {
        let states = choices.rule.map_or(2, Rule::states);
        Self { named: GridRule::default(), choices, states, drops_marks: false, has_lifelibs_numbers: false }
    }

    pub fn set(&mut self, text: &str) -> Result<(), Fault> {
        self.set_from(self.choices.shelf, text)
    }

    /// Takes any state for now, since the rule's table may follow the cells.
    pub fn await_table(&mut self, text: &str) -> Result<(), Fault> {
        self.named = GridRule { rule: Rule::LIFE, grid: grid_in(text)? };
        self.states = 256;
        Ok(())
    }

    /// The same as [`FileRule::set`], for a file that carries a `table` under its name.
    pub fn set_with(&mut self, text: &str, table: Option<Found>) -> Result<(), Fault> {
        let mut shelf = self.choices.shelf.clone();
        if let Some((name, table)) = table.and_then(|table| Some((table.file.name()?.to_owned(), table))) {
            shelf.carry(&name, table);
        }
        self.set_from(&shelf, text)
    }

    fn set_from(&mut self, shelf: &Shelf, text: &str) -> Result<(), Fault> {
        let name = name_in(text);
        self.named = GridRule { rule: Rule::LIFE, grid: grid_in(text)? };
        let flashing = marked_and_flashing(name);
        self.drops_marks = flashing.is_some();
        (self.named.rule, self.states) = match (flashing, self.choices.rule) {
            (Some((base, marks)), _) => (base, marks.states()),
            // The user has the table that the file names.
            (_, Some(chosen)) if chosen.table().is_some_and(|table| table.name == name) => {
                (chosen.clone(), chosen.states())
            }
            _ => match shelf.rule_named(name) {
                Ok(rule) => (rule.clone(), rule.states()),
                Err(error) if error.kind() == ErrorKind::Invalid || self.choices.rule.is_some() => {
                    return self.set_foreign(&error.to_string());
                }
                Err(error) => return Err(error.to_string().into()),
            },
        };
        Ok(())
    }

    /// The file is for a rule that teem does not run, as `cause` says.
    pub fn set_foreign(&mut self, cause: &str) -> Result<(), Fault> {
        self.states = self.choices.rule.ok_or_else(|| Fault::new(cause, Remedy::ChooseRule))?.states();
        self.drops_marks = false;
        Ok(())
    }

    /// Heeds lifelib's line about states, if `comment` is that line without its `#`. It says whether it is.
    pub fn take_numbering(&mut self, comment: &str) -> Result<bool, Fault> {
        let Some(numbering) = after("CLL", comment).and_then(|rest| after("state-numbering", rest.trim_start())) else {
            return Ok(false);
        };
        self.has_lifelibs_numbers = match &*numbering.trim().to_ascii_lowercase() {
            "lifelib" => true,
            "golly" => false,
            other => return Err(format!("the state-numbering {} is neither golly nor lifelib", quoted(other)).into()),
        };
        Ok(true)
    }

    /// How many states a file may use.
    pub fn written_states(&self) -> u16 {
        self.states
    }

    #[inline]
    pub fn state(&self, written: usize) -> Result<u8, String> {
        let state = if self.has_lifelibs_numbers { self.state_of_lifelibs(written) } else { written };
        match state {
            _ if state >= self.states.into() => Err(self.lacks(written)),
            6 if self.drops_marks => {
                Err("a cell is in state 6, a boundary, which cannot run under this B0 rule".into())
            }
            _ if self.drops_marks => Ok(state as u8 % 2),
            _ => Ok(state as u8),
        }
    }

    /// Fails if a cell that was read while the table was awaited has a state that the rule lacks.
    pub fn check(&self, cells: &Cells) -> Result<(), String> {
        match cells.highest_state() {
            state if u16::from(state) < self.states => Ok(()),
            state => Err(self.lacks(state.into())),
        }
    }

    fn lacks(&self, state: usize) -> String {
        let may_lack_its_rule = self.choices.rule.is_none() && self.named.rule == Rule::LIFE;
        let hint = if may_lack_its_rule { ", so it needs another, such as LifeHistory" } else { "" };
        format!("a cell is in state {state}, but the rule has {} states{hint}", self.states)
    }

    /// A number that stands for no state gives one that no rule has.
    fn state_of_lifelibs(&self, written: usize) -> usize {
        let is_named = self.named.rule.states() == self.states;
        let rule = self.choices.rule.filter(|_| !is_named).unwrap_or(&self.named.rule);
        match written {
            0 | 1 => written,
            _ if rule.marks() == Some(Marks::History) => match written {
                3 => 1,
                2 => 2,
                _ if written.is_multiple_of(2) => 4,
                _ if written & 4 != 0 => 5,
                _ => 3,
            },
            _ if rule.looks().is_some() => written,
            // Dying states count down from the last, in steps of four.
            _ if written % 4 == 2 && written / 4 + 3 <= self.states.into() => {
                usize::from(self.states) - 1 - written / 4
            }
            _ => usize::MAX,
        }
    }
}

/// A rule without its grid.
pub(super) fn name_in(text: &str) -> &str {
    text.split(':').next().unwrap_or_default().trim()
}

fn grid_in(text: &str) -> Result<Option<Grid>, Fault> {
    Grid::from_suffix(text.split_once(':').map_or("", |(_, suffix)| suffix)).map_err(|error| error.to_string().into())
}
