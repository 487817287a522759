//! What Life remembers between runs.

use crate::viewer::common::as_text;
use serde::{Deserialize, Serialize};
use teem_core::board::{Edges, Size, Soup};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;
use teem_pictures::Palette;

/// The speeds that the slider and the keys offer, in steps a second.
pub const SPEEDS: [f64; 16] =
    [1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0, 120.0, 250.0, 500.0, 1e3, 2.5e3, 1e4, 1e5, 1e6, f64::INFINITY];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LifeSettings {
    /// Steps a second. `inf` is as fast as the engine goes.
    pub speed: f64,
    #[serde(with = "as_text")]
    pub size: Size,
    #[serde(with = "as_text")]
    pub rule: Rule,
    pub edges: Edges,
    pub density: f64,
    pub palette: Palette,
    pub ages: bool,
    pub grid_lines: bool,
}

impl Default for LifeSettings {
    fn default() -> Self {
        Self {
            speed: 60.0,
            size: Size::square(2048),
            rule: Rule::LIFE,
            edges: Edges::Wrap,
            density: 0.5,
            palette: Palette::default(),
            ages: true,
            grid_lines: true,
        }
    }
}

impl LifeSettings {
    /// Holds a file that was edited by hand to the limits of the controls.
    pub fn check(&self) -> Result<()> {
        Soup::new(self.density, 0)?;
        if self.speed >= 1.0 { Ok(()) } else { Err(Error::invalid("speed must be 1 or more")) }
    }

    /// A table is not remembered, since its file may be gone next time.
    pub fn remember_rule(&mut self, rule: &Rule) {
        if rule.table().is_none_or(|table| table.text.is_none()) {
            self.rule = rule.clone();
        }
    }

    /// The place in `SPEEDS` of the speed, or of the next faster one.
    pub fn speed_index(&self) -> usize {
        SPEEDS.partition_point(|&speed| speed < self.speed)
    }
}
