//! Reading a pattern for the window, which has no option to override a rule beforehand.

use teem_core::error::{Remedy, Result};
use teem_core::rule::Rule;
use teem_formats::{Choices, Pattern};

pub struct Reading {
    pub pattern: Pattern,
    /// Why its own rule cannot be run, if it cannot. The pattern then has the board's.
    pub foreign_rule: Option<String>,
}

impl Reading {
    pub fn by(read: impl Fn(Choices<'_>) -> Result<Pattern>, choices: Choices<'_>, boards_rule: &Rule) -> Result<Self> {
        let error = match read(choices) {
            Err(error) if error.remedies().contains(&Remedy::ChooseRule) => error,
            own => return own.map(|pattern| Self { pattern, foreign_rule: None }),
        };
        let Ok(mut pattern) = read(Choices { rule: Some(boards_rule), ..choices }) else { return Err(error) };
        pattern.rule.rule = pattern.suited(boards_rule)?;
        Ok(Self { pattern, foreign_rule: Some(error.message(|_| None)) })
    }
}
