//! A run's population through time, as rows of CSV and as a plot. The columns are kept for good.

use crate::simulation::Facts;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;
use teem_core::board::Grid;
use teem_core::error::{Error, Result};
use teem_pictures::plot::{Curve, Panel, Plot, Point};

const HEADER: &str = "generation,population,density";

/// A board with no end has none.
fn density(population: &BigUint, grid: Grid) -> Option<f64> {
    Some(population.to_f64()? / grid.bounds().area() as f64).filter(|_| !grid.is_endless())
}

fn row(generation: &BigUint, population: &BigUint, grid: Grid) -> String {
    format!(
        "{generation},{population},{}",
        density(population, grid).map(|share| share.to_string()).unwrap_or_default()
    )
}

/// A CSV file that can be read while it grows.
pub(crate) struct SeriesFile(File);

impl SeriesFile {
    /// A run that is being continued keeps the rows that the file has from before its present generation.
    pub fn open(path: &Path, facts: &Facts) -> io::Result<Self> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let mut old = BufReader::new(&file);
        let mut line = Vec::new();
        let mut kept = 0;
        let is_earlier_row = |text: &str| {
            let mut numbers = text.split(',').map(|number| number.parse::<BigUint>().ok());
            numbers.next().flatten().zip(numbers.next().flatten()).is_some_and(|(generation, population)| {
                generation < facts.generation && text == row(&generation, &population, facts.grid)
            })
        };
        while facts.generation.bits() > 0 && old.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}').trim();
            let belongs = if kept == 0 { text == HEADER } else { is_earlier_row(text) };
            if !belongs {
                break;
            }
            kept += std::mem::take(&mut line).len() as u64;
        }
        file.set_len(kept)?;
        file.seek(io::SeekFrom::End(0))?;
        if kept == 0 {
            writeln!(file, "{HEADER}")?;
        }
        Ok(Self(file))
    }

    pub fn add(&mut self, facts: &Facts, population: &BigUint) -> io::Result<()> {
        // One write, so that a reader never meets half a row.
        self.0.write_all((row(&facts.generation, population, facts.grid) + "\n").as_bytes())
    }
}

/// The points of a plot. Later ones are gathered in ever longer stretches, of which only the lowest and
/// highest are kept. So any run fits in a few thousand points, and no spike is lost.
pub(crate) struct SeriesPlot {
    title: String,
    grid: Grid,
    points: Vec<Point>,
    /// The lowest, highest and latest point of the stretch that is being gathered.
    stretch: Option<[Point; 3]>,
    seen: u64,
    stretch_end: u64,
}

impl SeriesPlot {
    pub fn new(facts: &Facts) -> Self {
        let seed = facts.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let title = format!("{}{}{seed}", facts.rule, facts.grid.suffix());
        Self { title, grid: facts.grid, points: Vec::new(), stretch: None, seen: 0, stretch_end: 0 }
    }

    pub fn add(&mut self, generation: &BigUint, population: &BigUint) -> Result<()> {
        const STRETCHES_IN_AN_E_FOLD: u64 = 300;
        let drawable = |number: &BigUint| {
            let number = number.to_f64().filter(|&number| number <= 1e100);
            number.ok_or_else(|| Error::invalid("a plot cannot show numbers past 1e100: use a .csv series"))
        };
        let y = density(population, self.grid).map_or_else(|| drawable(population), Ok)?;
        let point = Point { x: drawable(generation)?, y, error: None };
        if self.seen >= self.stretch_end {
            self.end_stretch();
            self.stretch_end = self.seen + 1 + self.seen / STRETCHES_IN_AN_E_FOLD;
        }
        let [lowest, highest, _] = self.stretch.unwrap_or([point; 3]);
        self.stretch =
            Some([if y < lowest.y { point } else { lowest }, if y > highest.y { point } else { highest }, point]);
        self.seen += 1;
        Ok(())
    }

    fn end_stretch(&mut self) {
        if let Some([lowest, highest, _]) = self.stretch.take() {
            self.points.extend(if lowest.x < highest.x { [lowest, highest] } else { [highest, lowest] });
        }
    }

    /// On linear axes, and beside that on logarithmic ones.
    pub fn into_plot(mut self) -> Plot {
        let last = self.stretch.map(|[.., latest]| latest);
        self.end_stretch();
        self.points.extend(last);
        self.points.dedup_by(|a, b| (a.x, a.y) == (b.x, b.y));
        let panel = |is_logarithmic| Panel {
            x_label: "Generation".into(),
            y_label: if self.grid.is_endless() { "Population" } else { "Density" }.into(),
            is_logarithmic,
            curves: vec![Curve { name: String::new(), points: self.points.clone() }],
        };
        Plot { panels: vec![panel(false), panel(true)], title: self.title }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::Setup;
    use teem_core::board::Edges;

    #[test]
    fn a_long_plot_is_thinned_but_keeps_its_spikes_and_ends() {
        let mut plot = SeriesPlot::new(&Setup::new().edges(Edges::Infinite).snapshot().unwrap().facts);
        for generation in 0..=200_000u32 {
            let population =
                [(123_457, 9u8), (123_460, 1)].iter().find(|spike| spike.0 == generation).map_or(5, |spike| spike.1);
            plot.add(&generation.into(), &population.into()).unwrap();
        }
        let points: Vec<_> =
            plot.into_plot().panels[0].curves[0].points.iter().map(|point| (point.x, point.y)).collect();
        assert!(points.len() < 5000 && points.is_sorted());
        assert!(
            [(0.0, 5.0), (123_457.0, 9.0), (123_460.0, 1.0), (2e5, 5.0)].iter().all(|point| points.contains(point))
        );
    }
}
