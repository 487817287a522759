//! The board that Life opens with.

use super::settings::LifeSettings;
use crate::engine::choice::Resources;
use crate::simulation::{Setup, Snapshot};
use teem_core::board::GridRule;
use teem_core::error::Result;

pub struct Opening {
    pub start: Snapshot,
    pub resources: Resources,
    /// That of the soups to come.
    pub density: f64,
    /// Whether the command line gave a size or edges.
    pub grid_is_chosen: bool,
}

impl Opening {
    /// The saved settings fill in what the command line leaves open about a soup.
    pub fn new(mut setup: Setup, settings: &LifeSettings) -> Result<Self> {
        let density = setup.density.unwrap_or(settings.density);
        let rule_has_grid = setup.rule.as_ref().is_some_and(|rule| rule.grid.is_some());
        let grid_is_chosen = setup.size.is_some() || setup.edges.is_some() || rule_has_grid;
        if setup.pattern.is_none() {
            setup.density = Some(density);
            setup.rule.get_or_insert(GridRule { rule: settings.rule.clone(), grid: None });
            if !rule_has_grid {
                setup.size.get_or_insert(settings.size);
                setup.edges.get_or_insert(settings.edges);
            }
        }
        let start = setup.snapshot()?;
        Ok(Self { start, resources: setup.resources, density, grid_is_chosen })
    }
}
