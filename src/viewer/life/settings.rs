//! What Life remembers between runs.

use crate::viewer::common::as_text;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use teem_core::board::{Edges, Size, Soup};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;
use teem_pictures::{HIGHEST_FPS, Labels, Palette, USUAL_FPS};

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
    pub trails: bool,
    pub hexagons: bool,
    pub minimap: bool,
    pub film_fps: u8,
    /// The files that were opened or saved, the latest first.
    pub recent_files: Vec<PathBuf>,
    /// Those of pictures and films.
    pub labels: Labels,
    /// The address of a copy of the web page, with which links then begin. It is set only in the file.
    pub page: Option<String>,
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
            trails: true,
            hexagons: true,
            minimap: true,
            film_fps: USUAL_FPS,
            recent_files: Vec::new(),
            labels: Labels::default(),
            page: None,
        }
    }
}

impl LifeSettings {
    /// Holds a file that was edited by hand to the limits of the controls.
    pub fn check(&self) -> Result<()> {
        Soup::new(self.density, 0)?;
        if !(1..=HIGHEST_FPS).contains(&self.film_fps) {
            return Err(Error::invalid(format!("film_fps must be from 1 to {HIGHEST_FPS}")));
        }
        if self.speed >= 1.0 { Ok(()) } else { Err(Error::invalid("speed must be 1 or more")) }
    }

    /// A table is not remembered, since its file may be gone next time.
    pub fn remember_rule(&mut self, rule: &Rule) {
        if !rule.needs_a_file() {
            self.rule = rule.clone();
        }
    }

    pub fn remember_file(&mut self, path: &Path) {
        const MOST_FILES: usize = 20;
        // TOML holds only text.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else { return };
        self.recent_files.retain(|known| *known != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MOST_FILES);
    }

    /// The place in `SPEEDS` of the speed, or of the next faster one.
    pub fn speed_index(&self) -> usize {
        SPEEDS.partition_point(|&speed| speed < self.speed)
    }
}
