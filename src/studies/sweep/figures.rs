//! A sweep in pictures: the plot of its densities, and the atlas of its last boards.

use super::plan::{Ending, Sweep, Universe};
use crate::simulation::{Framing, Simulation};
use num_traits::ToPrimitive;
use teem_core::board::Bitmap;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::grouped;
use teem_engines::Engine;
use teem_engines::reference::Reference;
use teem_pictures::plot::{Curve, Panel, Plot, Point};
use teem_pictures::sheet::{Sheet, Tile};
use teem_pictures::{Camera, Palette, Shot};

/// The rule, with its board too if the sweep has several.
fn label(sweep: &Sweep, Universe { rule, grid, name }: &Universe) -> String {
    if sweep.grids().all(|other| other == *grid) { name.clone() } else { format!("{rule}{}", grid.suffix()) }
}

fn title(sweep: &Sweep) -> String {
    let grid = sweep.universes[0].grid;
    let generations = grouped(sweep.generations);
    let soups = if sweep.grids().all(|other| other == grid) { format!("{} soups", grid.size) } else { "Soups".into() };
    let place = if sweep.grids().all(|grid| grid.is_plane()) { " on the plane" } else { "" };
    if sweep.until_stable {
        format!("{soups}{place}, once stable or at generation {generations}")
    } else {
        format!("{soups}{place} at generation {generations}")
    }
}

/// A curve for each rule: the mean of the seeds, and their standard deviation.
pub(crate) fn density_plot(sweep: &Sweep, endings: &[Option<Ending>]) -> Plot {
    let curve = |universe| Curve { name: label(sweep, universe), points: Vec::new() };
    let mut curves: Vec<_> = sweep.universes.iter().map(curve).collect();
    let rows = endings.iter().enumerate().filter_map(|(number, ending)| Some((sweep.run(number), ending.as_ref()?)));
    let rows: Vec<_> = rows.collect();
    for seeds in rows.chunk_by(|(a, _), (b, _)| (a.universe, a.density) == (b.universe, b.density)) {
        let run = seeds[0].0;
        let count = seeds.len() as f64;
        let area = sweep.universes[run.universe].grid.size.centred().area() as f64;
        let densities = seeds.iter().map(|(_, ending)| ending.population.to_f64().unwrap_or(f64::MAX) / area);
        let mean = densities.clone().sum::<f64>() / count;
        let variance = densities.map(|density| (density - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        curves[run.universe].points.push(Point { x: run.density, y: mean, error: Some(variance.sqrt()) });
    }
    let is_endless = sweep.grids().any(|grid| grid.is_endless());
    let measure = if is_endless { "Final population over the soup's area" } else { "Final density" };
    let y_label = format!("{measure} (mean and standard deviation)");
    Plot {
        title: title(sweep),
        panels: vec![Panel { x_label: "Starting density".into(), y_label, is_logarithmic: false, curves }],
    }
}

/// A contact sheet of each rule and density, with as many of the first seeds as fit.
pub(crate) struct Atlas {
    palette: Palette,
    /// The numbers of its runs, which rise.
    shown: Vec<usize>,
}

impl Atlas {
    pub fn new(sweep: &Sweep, palette: Palette) -> Result<Self> {
        const USUAL_TILES: usize = 100;
        const MOST_TILES: usize = 1024;
        let points = sweep.universes.len() * sweep.densities.len();
        let numbers: Vec<_> = (0..sweep.runs()).collect();
        let point = |number: usize| (sweep.run(number).universe, sweep.run(number).density);
        let by_point = numbers.chunk_by(|&a, &b| point(a) == point(b));
        let shown: Vec<_> =
            by_point.flat_map(|seeds| seeds.iter().take((USUAL_TILES / points).max(1))).copied().collect();
        if shown.len() > MOST_TILES {
            return Err(Error::invalid(format!(
                "an atlas shows at most {MOST_TILES} boards, and these rules and densities make {}",
                shown.len()
            ))
            .with(Remedy::Shard));
        }
        Ok(Self { palette, shown })
    }

    /// Each tile is held twice: alone, and on the sheet with its margins.
    pub fn size_in_bytes(&self) -> u64 {
        self.shown.len() as u64 * Tile::BYTES * 5 / 2
    }

    pub fn shows(&self, number: usize) -> bool {
        self.shown.binary_search(&number).is_ok()
    }

    pub(super) fn portrait(&self, simulation: &mut Simulation) -> Result<Tile> {
        Tile::new(simulation.picture(Framing {
            size: Some(Tile::SIZE),
            palette: self.palette,
            ..Framing::default()
        })?)
    }

    pub(super) fn portrait_of_planes(&self, Universe { rule, grid, .. }: &Universe, planes: &[Bitmap]) -> Result<Tile> {
        let mut board = Reference::new(*grid, rule);
        let camera = Camera::fitting(grid.bounds(), Tile::SIZE.screen());
        board.write(planes)?;
        Tile::new(Shot::in_bands(|view| board.frame(view), camera, grid.bounds(), self.palette.into())?)
    }

    pub fn sheet(&self, sweep: &Sweep, endings: &[Option<Ending>], mut portraits: Vec<(usize, Tile)>) -> Sheet {
        portraits.sort_unstable_by_key(|(number, _)| *number);
        let labelled = |(number, tile): (usize, Tile)| {
            let run = sweep.run(number);
            let ending = endings[number].as_ref().expect("a portrait comes with its row");
            let mut result = format!("population {}", grouped(&ending.population));
            if ending.period.is_some() {
                result += &format!(", {} at {}", ending.kind, grouped(ending.generation));
            }
            let soup = format!("density {}, seed {}", run.density, run.seed);
            (tile, [label(sweep, &sweep.universes[run.universe]), soup, result])
        };
        let tiles: Vec<_> = portraits.into_iter().map(labelled).collect();
        // If each line holds whole rules, the same soups of different rules line up in columns.
        let square = tiles.len().saturating_sub(1).isqrt() + 1;
        let per_rule = (tiles.len() / sweep.universes.len()).max(1);
        let columns = if per_rule <= 2 * square { square.next_multiple_of(per_rule) } else { square };
        Sheet { title: title(sweep), columns, tiles, palette: self.palette }
    }
}
