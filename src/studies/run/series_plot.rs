//! A run's population through time, as a plot.

use crate::simulation::Facts;
use teem_core::error::{Error, Result};
use teem_formats::record::PlotRecord;
use teem_pictures::plot::{Curve, Panel, Plot, Point};

/// The points of a plot. Later ones are gathered in ever longer stretches, of which only the lowest and
/// highest are kept. So any run fits in a few thousand points, and no spike is lost.
pub(super) struct SeriesPlot(pub PlotRecord);

impl SeriesPlot {
    /// `value` is the density, or on an endless board the population.
    pub fn add(&mut self, generation: f64, value: f64) -> Result<()> {
        const STRETCHES_IN_AN_E_FOLD: u64 = 300;
        if generation.max(value) > 1e100 {
            return Err(Error::invalid("a plot cannot show numbers past 1e100: use a .csv series"));
        }
        if self.0.seen >= self.0.stretch_end {
            self.end_stretch();
            self.0.stretch_end = self.0.seen.saturating_add(1 + self.0.seen / STRETCHES_IN_AN_E_FOLD);
        }
        let point = [generation, value];
        let [lowest, highest, _] = self.0.stretch.unwrap_or([point; 3]);
        let lowest = if value < lowest[1] { point } else { lowest };
        let highest = if value > highest[1] { point } else { highest };
        self.0.stretch = Some([lowest, highest, point]);
        self.0.seen = self.0.seen.saturating_add(1);
        Ok(())
    }

    fn end_stretch(&mut self) {
        if let Some([lowest, highest, _]) = self.0.stretch.take() {
            self.0.points.extend(if lowest[0] < highest[0] { [lowest, highest] } else { [highest, lowest] });
        }
    }

    /// Drops the points after a generation.
    pub fn rewind(&mut self, generation: f64) {
        if self.0.stretch.is_some_and(|[.., latest]| latest[0] > generation) {
            self.end_stretch();
        }
        self.0.points.retain(|point| point[0] <= generation);
    }

    /// On linear axes, and beside that on logarithmic ones.
    pub fn into_plot(mut self, facts: &Facts) -> Plot {
        let last = self.0.stretch.map(|[.., latest]| latest);
        self.end_stretch();
        self.0.points.extend(last);
        self.0.points.dedup();
        let points: Vec<_> = self.0.points.iter().map(|&[x, y]| Point { x, y, error: None }).collect();
        let panel = |is_logarithmic| Panel {
            x_label: "Generation".into(),
            y_label: if facts.grid.is_endless() { "Population" } else { "Density" }.into(),
            is_logarithmic,
            curves: vec![Curve { name: String::new(), points: points.clone() }],
        };
        let seed = facts.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        Plot { panels: vec![panel(false), panel(true)], title: format!("{}{}{seed}", facts.rule, facts.grid.suffix()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::Setup;
    use teem_core::board::Edges;

    #[test]
    fn a_long_plot_is_thinned_but_keeps_its_spikes_and_ends() {
        let facts = Setup::new().edges(Edges::Infinite).snapshot().unwrap().facts;
        let mut plot = SeriesPlot(PlotRecord::default());
        for generation in 0..=200_000u32 {
            let population =
                [(123_457, 9u8), (123_460, 1)].iter().find(|spike| spike.0 == generation).map_or(5, |spike| spike.1);
            plot.add(generation.into(), population.into()).unwrap();
        }
        let points: Vec<_> =
            plot.into_plot(&facts).panels[0].curves[0].points.iter().map(|point| (point.x, point.y)).collect();
        assert!(points.len() < 5000 && points.is_sorted());
        assert!(
            [(0.0, 5.0), (123_457.0, 9.0), (123_460.0, 1.0), (2e5, 5.0)].iter().all(|point| points.contains(point))
        );
    }
}
