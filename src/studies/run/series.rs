//! Recording a run's population, to any number of files. One that fails is reported at once and dropped, so that it
//! costs neither the run nor the others.
//!
//! A series has the first generation, each later multiple of the interval, and the last. That last row is no part of
//! what a checkpoint records, so a run that goes on drops it again.

use super::Watch;
use super::series_file::{SeriesFile, density, write_row};
use super::series_plot::SeriesPlot;
use crate::simulation::{Simulation, Snapshot};
use crate::studies::gauge::{Gauge, Interval};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use teem_core::board::Grid;
use teem_core::error::{Error, Result};
use teem_core::platform::files::{check_writable, is_same_file};
use teem_formats::record::{PlotRecord, RunRecord, SeriesRecord};
use teem_pictures::plot::PlotKind;

/// Fails now, before a long run, if a series cannot be written there.
pub(super) fn check_name(path: &Path) -> Result<()> {
    let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    if !is_csv && PlotKind::of(path).is_none() {
        return Err(Error::invalid(format!("the series {} must end in .csv, .png or .svg", path.display())));
    }
    check_writable(path)
}

pub(super) struct Series<'a> {
    watch: Watch<'a>,
    grid: Grid,
    gauge: Gauge,
    files: Vec<SeriesFile>,
    /// The rows that are not written yet.
    rows: String,
    plots: Vec<(PathBuf, PlotKind)>,
    plot: SeriesPlot,
}

impl<'a> Series<'a> {
    /// It changes no file. It fails if another run has one of them.
    pub fn open(paths: &[PathBuf], gauge: Gauge, grid: Grid, watch: Watch<'a>) -> Result<Self> {
        let plot = SeriesPlot(PlotRecord::default());
        let mut series = Self { watch, grid, gauge, files: Vec::new(), rows: String::new(), plots: Vec::new(), plot };
        for (index, path) in paths.iter().enumerate() {
            match PlotKind::of(path) {
                _ if paths[..index].iter().any(|earlier| is_same_file(earlier, path)) => {}
                Some(kind) => series.plots.push((path.clone(), kind)),
                None => series.files.push(SeriesFile::open(path.clone(), grid, &series.gauge)?),
            }
        }
        Ok(series)
    }

    /// Takes over the rows that are this run's, and records the first generation where that is needed.
    /// The simulation is at `start`.
    pub fn begin(&mut self, simulation: &mut Simulation, start: &Snapshot, saved: &RunRecord) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let watch = self.watch;
        let grid = self.grid;
        let generation = &start.facts.generation;
        let population = simulation.population()?;
        let go_on = &|| watch.go_on(generation);
        self.gauge.follow(simulation, watch.goal, go_on)?;
        let readings = self.gauge.read(simulation, go_on)?;
        self.for_each_file(|file| {
            let is_recorded = take_over_recorded_rows(file, &saved.series)?;
            if !is_recorded && generation.bits() > 0 {
                take_over_unrecorded_rows(file, simulation, start, watch)?;
            }
            file.cut()?;
            if !is_recorded {
                let mut row = String::new();
                write_row(&mut row, (generation, &population), &readings, grid);
                file.add(&row, generation)?;
            }
            Ok(())
        });
        match &saved.plot {
            Some(plot) => self.plot = SeriesPlot(plot.clone()),
            None => self.plot_earlier_rows(generation, &population),
        }
        // A check of the rows may have failed half way.
        if simulation.generation() == generation { Ok(()) } else { simulation.restore(start) }
    }

    /// A plot that is new to a resumed run begins with the rows that its file has.
    fn plot_earlier_rows(&mut self, generation: &BigUint, population: &BigUint) {
        if let Some(file) = self.files.pop_if(|_| !self.plots.is_empty()) {
            match file.visit_rows(generation, |generation, population| self.add_point(generation, population)) {
                Ok(_) => self.files.push(file),
                Err(cause) => self.watch.fail(file.error(cause)),
            }
        }
        self.add_point(generation, population);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.plots.is_empty()
    }

    /// The next generation that it needs to see, if there is any series.
    pub fn next_after(&self, generation: &BigUint) -> Option<BigUint> {
        (!self.is_empty()).then(|| self.gauge.next_stop(generation, self.watch.goal))
    }

    pub fn record_if_due(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        // A row is never left without its readings. A twin is no further behind than the run has just gone.
        self.gauge.follow(simulation, self.watch.goal, &|| true)?;
        if self.gauge.measuring.interval.includes(simulation.generation()) {
            let population = simulation.population()?;
            let readings = self.gauge.read(simulation, &|| true)?;
            self.add(simulation.generation(), &population, &readings);
            self.write_rows(simulation.generation());
        }
        Ok(())
    }

    /// Makes and records many rows in one call to the engine, no further than `stop`, and says whether it could.
    pub fn advance_recording(&mut self, simulation: &mut Simulation, stop: &BigUint) -> Result<bool> {
        let Interval::Every(every) = &self.gauge.measuring.interval else { return Ok(false) };
        let (Some(now), Some(every)) = (simulation.generation().to_u64(), every.to_u64()) else { return Ok(false) };
        let rows = (stop.to_u64().unwrap_or(u64::MAX) - now) / every;
        if self.is_empty() || !self.gauge.measuring.names().is_empty() || rows == 0 || !now.is_multiple_of(every) {
            return Ok(false);
        }
        let populations = simulation.advance_counting(every, rows)?;
        for (row, population) in (1..).zip(&populations) {
            self.add(&(now + row * every), population, &[]);
        }
        if !populations.is_empty() {
            self.write_rows(simulation.generation());
        }
        Ok(!populations.is_empty())
    }

    /// Puts what has been recorded on the disk, and describes it for a checkpoint.
    pub fn save(&mut self) -> (Vec<SeriesRecord>, Option<PlotRecord>) {
        self.for_each_file(SeriesFile::sync);
        let files = self.files.iter().filter_map(|file| file.own.record()).collect();
        (files, (!self.plots.is_empty()).then(|| self.plot.0.clone()))
    }

    /// Disowns the rows after `last`. They stay in the files for now, since the last checkpoint still counts on them.
    pub fn rewind(&mut self, last: &BigUint) {
        self.for_each_file(|file| {
            if file.own.last.as_ref().is_some_and(|latest| latest > last) {
                file.own = file.scan(&(last + 1u8))?.prefix;
            }
            Ok(())
        });
        self.plot.rewind(last.to_f64().unwrap_or(f64::INFINITY));
    }

    /// Ends each series with the present generation.
    pub fn finish(mut self, simulation: &mut Simulation) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let population = simulation.population()?;
        let generation = &simulation.generation().clone();
        let watch = self.watch;
        let readings = self.gauge.read(simulation, &|| watch.go_on(generation))?;
        self.add(generation, &population, &readings);
        let row = std::mem::take(&mut self.rows);
        self.for_each_file(|file| {
            file.cut()?;
            if file.own.last.as_ref() == Some(generation) { Ok(()) } else { file.add(&row, generation) }
        });
        let plot = self.plot.into_plot(simulation.facts());
        let failures = self.plots.iter().filter_map(|(path, kind)| plot.save(path, *kind).err());
        failures.for_each(|failure| self.watch.fail(failure));
        Ok(())
    }

    fn add<N: Display + ToPrimitive>(&mut self, generation: &N, population: &N, readings: &[Option<u64>]) {
        if !self.files.is_empty() {
            write_row(&mut self.rows, (generation, population), readings, self.grid);
        }
        self.add_point(generation, population);
    }

    fn add_point<N: ToPrimitive>(&mut self, generation: &N, population: &N) {
        if self.plots.is_empty() {
            return;
        }
        let number = |number: &N| number.to_f64().unwrap_or(f64::INFINITY);
        let value = density(population, self.grid).unwrap_or(number(population));
        if let Err(error) = self.plot.add(number(generation), value) {
            self.watch.fail(error);
            self.plots.clear();
        }
    }

    fn write_rows(&mut self, last: &BigUint) {
        let rows = std::mem::take(&mut self.rows);
        self.for_each_file(|file| file.add(&rows, last));
    }

    fn for_each_file(&mut self, mut work: impl FnMut(&mut SeriesFile) -> io::Result<()>) {
        self.files.retain_mut(|file| work(file).map_err(|cause| self.watch.fail(file.error(cause))).is_ok());
    }
}

/// Says whether the file begins with the very rows that one of the checkpoint's files had.
fn take_over_recorded_rows(file: &mut SeriesFile, records: &[SeriesRecord]) -> io::Result<bool> {
    for record in records {
        let prefix = file.scan(&(&record.last + 1u8))?.prefix;
        if prefix.record().as_ref() == Some(record) {
            file.own = prefix;
            return Ok(true);
        }
    }
    Ok(false)
}

/// With no record to go by, the earlier rows are taken over if the run gives the row that follows them.
/// Otherwise they may be another run's, and are kept in a file of their own.
fn take_over_unrecorded_rows(
    file: &mut SeriesFile,
    simulation: &mut Simulation,
    start: &Snapshot,
    watch: Watch<'_>,
) -> io::Result<()> {
    let first = &start.facts.generation;
    let scan = file.scan(first)?;
    if file.is_empty()? || scan.prefix.last.is_none() && scan.next_row.is_some() {
        return Ok(());
    }
    // The population cannot show that earlier rows are of the same twin.
    let can_tell = |(generation, _): &(BigUint, BigUint)| generation <= watch.goal && file.twin.is_none();
    if let Some((generation, population)) = scan.next_row.filter(can_tell) {
        simulation.advance_while(&(&generation - first), |_| watch.go_on(first))?;
        let belongs = *simulation.generation() == generation && simulation.population()? == population;
        if generation != *first {
            simulation.restore(start)?;
        }
        if belongs {
            file.own = scan.prefix;
            return Ok(());
        }
    }
    let aside = file.copy_aside()?;
    let [path, aside] = [&file.path, &aside].map(|path| path.display());
    let cause = match scan.foreign_line {
        Some(line) => format!("line {line} of {path} is not as this run would have written it"),
        None => format!("nothing shows that the rows of {path} are this run's"),
    };
    log::warn!("{cause}, so the file is kept as {aside}, and the series starts afresh");
    Ok(())
}
