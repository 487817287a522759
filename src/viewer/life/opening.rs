//! The board that Life opens with.

use super::settings::LifeSettings;
use crate::engine::choice::Resources;
use crate::simulation::{Setup, Snapshot};
use teem_core::error::Result;
use teem_formats::Shelf;

pub struct Opening {
    pub start: Snapshot,
    pub resources: Resources,
    /// That of the soups to come.
    pub density: f64,
    /// Whether the command line gave a size or edges.
    pub grid_is_chosen: bool,
    pub shelf: Shelf,
}

impl Opening {
    /// The saved settings fill in what the command line leaves open about a soup.
    pub fn new(mut setup: Setup, settings: &LifeSettings) -> Result<Self> {
        let density = setup.density.unwrap_or(settings.density);
        let rule_has_grid = setup.rule.as_ref().is_some_and(|rule| rule.grid.is_some());
        let grid_is_chosen = setup.size.is_some() || setup.edges.is_some() || rule_has_grid;
        if setup.pattern.is_none() {
            setup.density = Some(density);
            if !rule_has_grid {
                setup.size.get_or_insert(settings.size);
                setup.edges.get_or_insert(settings.edges);
            }
            // A small board may not suit the last rule, if that has a long range.
            if setup.rule.is_none() && setup.snapshot()?.facts.grid.check_suits(&settings.rule).is_ok() {
                setup.rule = Some(settings.rule.clone().into());
            }
        }
        let start = setup.snapshot()?;
        Ok(Self { start, resources: setup.resources, density, grid_is_chosen, shelf: setup.shelf })
    }
}
