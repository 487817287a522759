//! The ranges of numbers that options, fields and the settings file all keep to.

use num_traits::ToPrimitive;
use std::ops::RangeInclusive;
use teem_core::error::{Error, Result, quoted};
use teem_core::numbers::{grouped, parse_count};

pub struct Limit {
    /// With its article: "a radius".
    pub noun: &'static str,
    pub range: RangeInclusive<f64>,
}

impl Limit {
    pub fn real(&self, text: &str) -> Result<f64> {
        text.trim().parse().ok().filter(|number| self.range.contains(number)).ok_or_else(|| self.refuse(text, "number"))
    }

    /// Reads `1000`, `1e6` or `2^20`.
    pub fn whole<T: TryFrom<u64>>(&self, text: &str) -> Result<T> {
        let number = parse_count(text).ok().and_then(|number| number.to_u64());
        let allowed = number.filter(|&number| self.range.contains(&(number as f64)));
        allowed.and_then(|number| number.try_into().ok()).ok_or_else(|| self.refuse(text, "whole number"))
    }

    pub fn check(&self, number: f64) -> Result<()> {
        self.real(&format!("{number:?}")).map(drop)
    }

    pub fn nearest(&self, number: f64) -> f64 {
        number.clamp(*self.range.start(), *self.range.end())
    }

    fn refuse(&self, text: &str, kind: &str) -> Error {
        let [least, most] = [self.range.start(), self.range.end()].map(|&bound| match bound.abs() {
            size if size > 1e6 || size > 0.0 && size < 1e-3 => format!("{bound:e}"),
            size if size >= 1e3 => grouped(bound),
            _ => bound.to_string(),
        });
        Error::invalid(format!("{} is not {}: use a {kind} from {least} to {most}", quoted(text), self.noun))
    }
}
