//! A whole sweep as one call: its runs, its table and its pictures.

use super::figures::{Atlas, density_plot};
use super::plan::Sweep;
use super::runner::{Finished, Means, Runner};
use super::table::Table;
use crate::engine::choice::Resources;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::counted;
use teem_core::platform::memory::check_room;
use teem_pictures::Palette;
use teem_pictures::plot::PlotKind;

/// A run's row, its place in the lists of runs that are due, and its point of the plot.
const BYTES_A_RUN: u64 = 160;

pub(crate) struct SweepJob<'a> {
    pub sweep: &'a Sweep,
    /// The CSV file. Runs that it already has are not made again.
    pub table: Option<&'a Path>,
    pub plot: Option<(&'a Path, PlotKind)>,
    pub atlas: Option<(&'a Path, Palette)>,
}

/// How a front end follows a sweep, from any of its threads.
pub(crate) trait SweepObserver: Sync {
    /// `false` stops the sweep, which then still writes the runs that it has.
    fn go_on(&self) -> bool;

    /// Hears how many runs have been made, of those that are due.
    fn progress(&self, made: usize, due: usize);

    /// Hears of a failure that cost one picture.
    fn fail(&self, error: Error);
}

pub(crate) struct Swept<'a> {
    pub table: Table<'a>,
    /// The runs that the file already had.
    pub resumed: usize,
    pub time: Duration,
    /// An error stopped the sweep. The table has the runs that were made before it.
    pub means: Result<Means>,
}

impl<'a> SweepJob<'a> {
    pub fn make(self, resources: &Resources, observer: &dyn SweepObserver) -> Result<Swept<'a>> {
        let sweep = self.sweep;
        sweep.grids().try_for_each(|grid| resources.check(grid))?;
        let old_rows = self.table.and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
        let rows = sweep.runs() as u64 * BYTES_A_RUN + 2 * old_rows;
        let check_room = |bytes| {
            let what = format_args!("a sweep of {}", counted(sweep.runs(), "run"));
            check_room(what, bytes).map_err(|error| error.with(Remedy::Shard))
        };
        check_room(rows)?;
        let atlas = self.atlas.map(|(_, palette)| Atlas::new(sweep, palette)).transpose()?;
        atlas.iter().try_for_each(|atlas| check_room(rows + atlas.size_in_bytes()))?;
        let table = Table::open(sweep, self.table)?;
        let resumed = table.rows();
        // The file holds no cells, so the atlas needs its runs again.
        let is_due =
            |&number: &usize| table.endings()[number].is_none() || atlas.iter().any(|atlas| atlas.shows(number));
        let numbers: Vec<_> = (0..sweep.runs()).filter(is_due).collect();

        observer.progress(0, numbers.len());
        let start = Instant::now();
        let results = Mutex::new((table, Vec::new(), 0));
        let take = &|mut finished: Vec<Finished>| {
            let (table, portraits, made) = &mut *results.lock().expect("no holder panics");
            *made += finished.len();
            observer.progress(*made, numbers.len());
            portraits.extend(finished.iter_mut().filter_map(|run| Some((run.number, run.portrait.take()?))));
            table.add(finished.into_iter().map(|run| (run.number, run.ending)))
        };
        let means = Runner { sweep, resources, atlas: atlas.as_ref(), go_on: &|| observer.go_on(), take }.run(&numbers);
        let time = start.elapsed();

        let (mut table, portraits, _) = results.into_inner().expect("no holder panics");
        let closed = table.close();
        let means = means.and_then(|means| closed.map(|()| means));
        if means.is_ok() {
            let plot = self.plot.map(|(path, kind)| density_plot(sweep, table.endings()).save(path, kind));
            let sheet = atlas
                .zip(self.atlas)
                .map(|(atlas, (path, _))| atlas.sheet(sweep, table.endings(), portraits).save(path));
            plot.into_iter().chain(sheet).filter_map(Result::err).for_each(|error| observer.fail(error));
        }
        Ok(Swept { table, resumed, time, means })
    }
}
