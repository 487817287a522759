//! The rule that a file names, and what the states of its cells mean.

use teem_core::board::{Grid, GridRule};
use teem_core::error::{Fault, Remedy};
use teem_core::rule::Rule;

pub(super) struct FileRule {
    pub named: GridRule,
    states: u16,
    /// Golly's History rules add marks to a two-state rule: odd states are alive, and even ones dead.
    is_history: bool,
    /// Whether the user has chosen a rule, so that this one need not be understood.
    is_overridden: bool,
}

impl FileRule {
    /// For a file that names none.
    pub fn new(chosen: Option<&Rule>) -> Self {
        let states = chosen.map_or(2, Rule::states);
        Self { named: GridRule::default(), states, is_history: false, is_overridden: chosen.is_some() }
    }

    /// A rule that teem runs. If that fails, nothing has changed.
    pub fn set_known(&mut self, text: &str) -> Result<(), String> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let marked = name.trim().split_at_checked(name.trim().len().saturating_sub("History".len()));
        let marked = marked.filter(|(_, end)| end.eq_ignore_ascii_case("History"));
        let marked = marked.and_then(|(rule, _)| rule.parse::<Rule>().ok()).filter(|rule| rule.states() == 2);
        let is_history = marked.is_some();
        let rule = marked.map_or_else(|| name.parse(), Ok).map_err(|error| error.to_string())?;
        let grid = Grid::from_suffix(suffix).map_err(|error| error.to_string())?;
        self.states = rule.states();
        self.is_history = is_history;
        self.named = GridRule { rule, grid };
        Ok(())
    }

    pub fn set(&mut self, text: &str) -> Result<(), Fault> {
        self.set_known(text).or_else(|cause| {
            let suffix = text.split_once(':').map_or("", |(_, suffix)| suffix);
            self.named.grid = Grid::from_suffix(suffix).map_err(|error| error.to_string())?;
            self.set_foreign(&cause)
        })
    }

    /// The file is for a rule that teem does not run, as `cause` says.
    pub fn set_foreign(&mut self, cause: &str) -> Result<(), Fault> {
        self.states = 2;
        self.is_history = false;
        if self.is_overridden { Ok(()) } else { Err(Fault::new(cause, Remedy::ChooseRule)) }
    }

    /// How many states a file may use.
    pub fn written_states(&self) -> u16 {
        if self.is_history { 7 } else { self.states }
    }

    #[inline]
    pub fn state(&self, written: usize) -> Result<u8, String> {
        match written {
            6 if self.is_history => {
                Err("a cell is in LifeHistory's state 6, a boundary, which teem does not run".into())
            }
            _ if written >= self.written_states().into() => {
                Err(format!("a cell is in state {written}, but the rule has {} states", self.written_states()))
            }
            _ if self.is_history => Ok(written as u8 % 2),
            _ => Ok(written as u8),
        }
    }
}
