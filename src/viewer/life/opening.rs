//! The board that Life opens with.

use super::session::Start;
use super::settings::LifeSettings;
use crate::engine::choice::Resources;
use crate::simulation::{Address, Setup, Viewpoint};
use crate::viewer::common::folder::name_of;
use num_bigint::BigUint;
use std::path::PathBuf;
use teem_core::board::Grid;
use teem_core::error::Result;
use teem_formats::Shelf;

pub struct Opening {
    pub start: Start,
    pub resources: Resources,
    /// Those of the soups to come.
    pub density: f64,
    pub soup_grid: Grid,
    pub shelf: Shelf,
    /// The pattern's file, or a folder to browse.
    pub path: Option<PathBuf>,
    /// The checkpoint that a failed window has left, with a history beside it.
    pub rescued_board: Option<PathBuf>,
    /// Where a link takes the board, and looks at it from.
    pub generation: Option<BigUint>,
    pub viewpoint: Option<Viewpoint>,
    pub is_embedded: bool,
}

impl Opening {
    /// The saved settings fill in what the command line leaves open about a soup.
    pub fn new(address: Address, path: Option<PathBuf>, settings: &LifeSettings) -> Result<Self> {
        let Address { mut setup, generation, viewpoint, is_embedded } = address;
        let density = setup.density.unwrap_or(settings.density);
        let usual_grid = Grid::new(setup.size.unwrap_or(settings.size), setup.edges.unwrap_or(settings.edges));
        let chosen_grid = setup.rule.as_ref().and_then(|rule| rule.grid);
        if setup.pattern.is_none() {
            setup.density = Some(density);
            if chosen_grid.is_none() {
                setup.size = Some(usual_grid.size);
                setup.edges = Some(usual_grid.edges);
            }
            // A small board may not suit the last rule, if that has a long range.
            if setup.rule.is_none() && usual_grid.check_suits(&settings.rule).is_ok() {
                setup.rule = Some(settings.rule.clone().into());
            }
        }
        let snapshot = setup.snapshot()?;
        let soup_grid = if chosen_grid.is_some() { snapshot.facts.grid } else { usual_grid };
        let title = setup.pattern.and_then(|pattern| path.as_deref().map(name_of).or(pattern.notes.name));
        let Setup { resources, shelf, .. } = setup;
        Ok(Self {
            start: Start::new(snapshot, title),
            resources,
            density,
            soup_grid,
            shelf,
            path,
            rescued_board: None,
            generation,
            viewpoint,
            is_embedded,
        })
    }
}
