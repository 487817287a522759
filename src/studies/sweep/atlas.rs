//! The atlas of a sweep's last boards.

use super::plan::{Sweep, Universe};
use super::plot::{Axis, Labels, title};
use super::table::Table;
use crate::simulation::{Framing, Simulation};
use teem_core::board::Bitmap;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::grouped;
use teem_engines::Engine;
use teem_engines::reference::Reference;
use teem_pictures::sheet::{Sheet, Tile};
use teem_pictures::{Camera, Palette, Shot};

/// A contact sheet of each point, with as many of the first seeds as fit.
pub(crate) struct Atlas {
    palette: Palette,
    /// The numbers of its runs, which rise.
    shown: Vec<usize>,
}

impl Atlas {
    pub fn new(sweep: &Sweep, palette: Palette) -> Result<Self> {
        const USUAL_TILES: usize = 100;
        const MOST_TILES: usize = 1024;
        let each = (USUAL_TILES as u128 / sweep.points()).max(1) as usize;
        let first_seeds = |first: usize| {
            (first..sweep.runs()).take(each).take_while(move |&number| sweep.point_of(number) == sweep.point_of(first))
        };
        let shown: Vec<_> = sweep.first_runs().flat_map(first_seeds).take(MOST_TILES + 1).collect();
        if shown.len() > MOST_TILES {
            return Err(Error::invalid(format!(
                "an atlas shows at most {MOST_TILES} boards, and this sweep has more points than that"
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

    pub fn sheet(&self, sweep: &Sweep, table: &mut Table<'_>, mut portraits: Vec<(usize, Tile)>) -> Result<Sheet> {
        let labels = Labels::new(sweep);
        portraits.sort_unstable_by_key(|(number, _)| *number);
        let labelled = |(number, tile): (usize, Tile)| {
            let run = sweep.run(number);
            let ending = table.read(number..number + 1)?.remove(0).expect("a portrait comes with its row");
            let mut result = format!("population {}", grouped(ending.population));
            if ending.period.is_some() {
                result += &format!(", {} at {}", ending.kind, grouped(ending.generation));
            }
            let soup = format!("density {}, seed {}", run.density, run.seed);
            Ok((tile, [labels.of(run, Some(Axis::Density)), soup, result]))
        };
        let tiles = portraits.into_iter().map(labelled).collect::<Result<Vec<_>>>()?;
        // If each line holds whole rules, the same soups of different rules line up in columns.
        let square = tiles.len().saturating_sub(1).isqrt() + 1;
        let per_rule = (tiles.len() / sweep.universes.len()).max(1);
        let columns = if per_rule <= 2 * square { square.next_multiple_of(per_rule) } else { square };
        Ok(Sheet { title: title(sweep), columns, tiles, palette: self.palette })
    }
}
