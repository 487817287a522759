//! The plot of a sweep's rows: any result against any axis.

use super::moments::Moments;
use super::plan::{Ending, Run, Sweep};
use super::table::Table;
use std::collections::{BTreeMap, HashMap};
use teem_core::error::{Error, Result};
use teem_core::numbers::{counted, grouped};
use teem_pictures::plot::{Curve, Panel, Plot, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Axis {
    Density,
    Size,
    Noise,
    #[value(alias = "update_probability")]
    UpdateProbability,
    Seed,
    Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Quantity {
    #[default]
    Density,
    Population,
    Generation,
    Lifespan,
    Period,
}

impl Quantity {
    pub(super) fn check(self, sweep: &Sweep) -> Result<()> {
        if matches!(self, Self::Lifespan | Self::Period) && !sweep.until_stable {
            return Err(Error::invalid("only runs that go until stable have lifespans and periods to plot"));
        }
        Ok(())
    }

    /// A density is still to be divided by the area.
    fn of(self, ending: &Ending) -> Option<u128> {
        match self {
            Self::Density | Self::Population => Some(ending.population),
            Self::Generation => Some(ending.generation.into()),
            Self::Lifespan => ending.period.map(|_| ending.generation.into()),
            Self::Period => ending.period.map(u128::from),
        }
    }

    fn label(self, sweep: &Sweep) -> &'static str {
        match self {
            Self::Density if sweep.grids().any(|grid| grid.is_endless()) => "Final population over the soup's area",
            Self::Density => "Final density",
            Self::Population => "Final population",
            Self::Generation => "Last generation",
            Self::Lifespan => "Lifespan",
            Self::Period => "Period",
        }
    }
}

impl Axis {
    /// The first that has several values.
    fn usual(labels: &Labels<'_>) -> Self {
        [Self::Density, Self::UpdateProbability, Self::Noise, Self::Size]
            .into_iter()
            .find(|&axis| labels.varies(axis))
            .unwrap_or(Self::Density)
    }

    fn of(self, sweep: &Sweep, run: Run) -> f64 {
        match self {
            Self::Density => run.density,
            Self::Size => sweep.universes[run.universe].grid.size.width() as f64,
            Self::Noise => run.noise,
            Self::UpdateProbability => run.update_probability,
            Self::Seed => run.seed as f64,
            Self::Rule => sweep.universes[run.universe].place as f64 + 1.0,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Density => "Starting density",
            Self::Size => "Width of the board",
            Self::Noise => "Noise",
            Self::UpdateProbability => "Update probability",
            Self::Seed => "Seed",
            Self::Rule => "Rule, by its place in the list",
        }
    }
}

/// The words that tell a sweep's points apart.
pub(super) struct Labels<'a> {
    sweep: &'a Sweep,
    has_one_grid: bool,
    /// Whether a rule comes in several.
    has_sizes: bool,
}

impl<'a> Labels<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let has_one_grid = sweep.grids().all(|grid| grid == sweep.universes[0].grid);
        Self { sweep, has_one_grid, has_sizes: sweep.universes.windows(2).any(|pair| pair[0].place == pair[1].place) }
    }

    fn varies(&self, axis: Axis) -> bool {
        match axis {
            Axis::Density => self.sweep.densities.len() > 1,
            Axis::Noise => self.sweep.noises.len() > 1,
            Axis::UpdateProbability => self.sweep.update_probabilities.len() > 1,
            Axis::Size => self.has_sizes,
            Axis::Seed | Axis::Rule => true,
        }
    }

    /// A run's rule, and whatever else varies but its seed and the axis that is `left_out`.
    pub fn of(&self, run: Run, left_out: Option<Axis>) -> String {
        let universe = &self.sweep.universes[run.universe];
        let rule = match self.has_one_grid || self.has_sizes {
            true => universe.name.clone(),
            false => format!("{}{}", universe.rule, universe.grid.suffix()),
        };
        let parts = [
            (Axis::Rule, rule),
            (Axis::Size, universe.grid.size.to_string()),
            (Axis::Noise, format!("noise {}", run.noise)),
            (Axis::UpdateProbability, format!("updates {}", run.update_probability)),
            (Axis::Density, format!("density {}", run.density)),
        ];
        let shown = parts.into_iter().filter(|&(axis, _)| self.varies(axis) && Some(axis) != left_out);
        shown.map(|(_, words)| words).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn soups(sweep: &Sweep) -> String {
    let grid = sweep.universes[0].grid;
    let soups = if sweep.grids().all(|other| other == grid) { format!("{} soups", grid.size) } else { "Soups".into() };
    if sweep.grids().all(|grid| grid.is_plane()) { soups + " on the plane" } else { soups }
}

pub(super) fn title(sweep: &Sweep) -> String {
    let when = if sweep.until_stable { ", once stable or" } else { "" };
    format!("{}{when} at generation {}", soups(sweep), grouped(sweep.generations))
}

/// A curve for each value of the other axes, through the mean of the seeds, with their standard deviation.
pub(super) fn plot(sweep: &Sweep, table: &mut Table<'_>, axis: Option<Axis>, quantity: Quantity) -> Result<Plot> {
    let labels = Labels::new(sweep);
    let axis = axis.unwrap_or_else(|| Axis::usual(&labels));
    let mut curves = Vec::new();
    let mut places = HashMap::new();
    // By curve, by the bits of a place on the axis, which are in its order, and by the area that it is divided by.
    let mut samples = BTreeMap::<(usize, u64, u64), Moments>::new();
    let mut unfinished = 0;
    for row in table.endings() {
        let (number, ending) = row?;
        let run = sweep.run(number);
        let curve = *places.entry(labels.of(run, Some(axis))).or_insert_with_key(|name| {
            curves.push(Curve { name: name.clone(), points: Vec::new() });
            curves.len() - 1
        });
        let area =
            if quantity == Quantity::Density { sweep.universes[run.universe].grid.size.centred().area() } else { 1 };
        match quantity.of(&ending) {
            Some(value) => samples.entry((curve, axis.of(sweep, run).to_bits(), area)).or_default().add(value),
            None => unfinished += 1,
        }
    }
    if unfinished > 0 {
        log::warn!("the plot leaves out {} that had not ended", counted(unfinished, "run"));
    }
    for ((curve, x, area), moments) in samples {
        let [mean, deviation] = [moments.mean(), moments.deviation()].map(|value| value.unwrap_or(0.0) / area as f64);
        curves[curve].points.push(Point { x: f64::from_bits(x), y: mean, error: Some(deviation) });
    }
    let y_label = format!("{} (mean and standard deviation)", quantity.label(sweep));
    Ok(Plot {
        title: title(sweep),
        panels: vec![Panel { x_label: axis.label().into(), y_label, is_logarithmic: false, curves }],
    })
}
