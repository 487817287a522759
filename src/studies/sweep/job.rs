//! A whole sweep as one call: its runs, its table and its other files.

use super::atlas::Atlas;
use super::details::{Details, Wanted};
use super::plan::Sweep;
use super::plot::{Axis, Quantity, plot};
use super::runner::{Finished, Means, Runner};
use super::table::Table;
use crate::engine::choice::Resources;
use crate::simulation::FileKind;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use teem_core::error::{Error, Remedy, Result};
use teem_core::platform::Instant;
use teem_core::platform::files::{check_writable, is_same_file, write_file};
use teem_core::platform::memory::check_room;
use teem_pictures::Palette;
use teem_pictures::plot::PlotKind;
use teem_pictures::sheet::Tile;

/// So many runs are listed at a time. It is enough to fill any card's batches.
const RUNS_AT_ONCE: usize = 1 << 16;

#[derive(Clone, Default)]
pub(crate) struct SweepFiles {
    /// The list of rules, which no output may overwrite.
    pub input: Option<PathBuf>,
    /// The rows. Runs that it already has are not made again.
    pub table: Option<PathBuf>,
    pub plot: Option<PathBuf>,
    pub plot_x: Option<Axis>,
    pub plot_y: Quantity,
    pub atlas: Option<PathBuf>,
    pub palette: Palette,
    /// The rest need their details to be wanted.
    pub census: Option<PathBuf>,
    pub series: Vec<PathBuf>,
    pub boards: Option<PathBuf>,
}

impl SweepFiles {
    /// Fails now, before a long sweep, if a file cannot be written, or would not be what its name says.
    fn check(&self) -> Result<()> {
        const NOT_CSV: [&str; 21] = [
            "gz", "bz2", "xz", "zst", "zip", "json", "jsonl", "npy", "npz", "parquet", "feather", "h5", "hdf5", "mat",
            "pkl", "xls", "xlsx", "tsv", "sqlite", "svg", "pdf",
        ];
        let ends_in = |path: &Path, endings: &[&str]| {
            path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
        };
        if let Some(path) = self.table.as_ref().filter(|path| ends_in(path, &NOT_CSV) || FileKind::of(path).is_ok()) {
            return Err(Error::invalid(format!(
                "a sweep's rows are plain CSV, so end the name {} in .csv",
                path.display()
            )));
        }
        let mut others: Vec<(_, _, &[_])> = Vec::new();
        others.extend(self.plot.iter().map(|path| (path, "plot", &["png", "svg"][..])));
        others.extend(self.atlas.iter().map(|path| (path, "atlas", &["png"][..])));
        others.extend(self.census.iter().map(|path| (path, "census", &["csv"][..])));
        others.extend(self.series.iter().map(|path| (path, "series", &["csv", "png", "svg"][..])));
        others.extend(self.boards.iter().map(|path| (path, "boards", &["npy"][..])));
        if let Some((_, what, endings)) = others.iter().find(|(path, _, endings)| !ends_in(path, endings)) {
            return Err(Error::invalid(format!("the name of the {what} must end in .{}", endings.join(" or ."))));
        }
        let paths = others.iter().map(|other| other.0).chain(&self.table);
        if let Some([path, _]) =
            paths.clone().chain(&self.input).array_combinations().find(|[one, other]| is_same_file(one, other))
        {
            return Err(Error::invalid(format!("the same file, {}, is named for two things", path.display())));
        }
        paths.into_iter().try_for_each(|path| check_writable(path))
    }

    fn write_details(&self, details: &mut Details<'_>) -> Vec<Result<()>> {
        let mut results = Vec::new();
        results.extend(self.census.iter().map(|path| write_file(path, |out| details.census().write_csv(out))));
        results.extend(self.series.iter().map(|path| match PlotKind::of(path) {
            Some(kind) => details.series_plot().save(path, kind),
            None => write_file(path, |out| details.series().write_csv(out)),
        }));
        results.extend(self.boards.iter().map(|path| write_file(path, |out| details.write_boards(out))));
        results
    }
}

pub(crate) struct SweepJob<'a> {
    pub sweep: &'a Sweep,
    pub wanted: Wanted,
    pub files: &'a SweepFiles,
}

/// How a front end follows a sweep, from any of its threads.
pub(crate) trait SweepObserver: Sync {
    /// `false` stops the sweep, which then still writes the rows that it has.
    fn go_on(&self) -> bool;

    /// Hears how many runs have been made, of those that are due.
    fn progress(&self, _made: usize, _due: usize) {}
}

pub(crate) struct Swept<'a> {
    pub table: Table<'a>,
    /// If any were wanted, and every run was made.
    pub details: Option<Details<'a>>,
    /// The runs that the file already had.
    pub resumed: usize,
    pub time: Duration,
    /// An error stopped the sweep. The table has the runs that were made before it.
    pub means: Result<Means>,
    /// Each of these cost one file.
    pub failures: Vec<Error>,
}

/// What the runs have given so far.
struct Results<'a> {
    table: Table<'a>,
    portraits: Vec<(usize, Tile)>,
    made: usize,
}

impl<'a> SweepJob<'a> {
    pub fn make(self, resources: &Resources, observer: &dyn SweepObserver) -> Result<Swept<'a>> {
        let Self { sweep, wanted, files } = self;
        files.check()?;
        files.plot_y.check(sweep)?;
        resources.check_is_one_adapter()?;
        sweep.grids().try_for_each(|grid| resources.check(grid))?;
        let atlas = files.atlas.as_ref().map(|_| Atlas::new(sweep, files.palette)).transpose()?;
        let atlas_bytes = atlas.as_ref().map_or(0, Atlas::size_in_bytes);
        check_room("the atlas", atlas_bytes).map_err(|error| error.with(Remedy::Shard))?;
        let details = Details::new(sweep, wanted, files.boards.as_deref())?;
        let mut table = Table::open(sweep, files.table.as_deref())?;
        let resumed = table.rows();

        // The table holds no cells, so details and portraits need their runs again.
        let is_needed = |number| details.is_some() || atlas.as_ref().is_some_and(|atlas| atlas.shows(number));
        let mut due = sweep.runs();
        for row in table.endings() {
            due -= usize::from(!is_needed(row?.0));
        }
        observer.progress(0, due);
        let start = Instant::now();
        let results = Mutex::new(Results { table, portraits: Vec::new(), made: 0 });
        let take = &|mut finished: Vec<Finished>| {
            let mut results = results.lock().expect("no holder panics");
            results.made += finished.len();
            observer.progress(results.made, due);
            results.portraits.extend(finished.iter_mut().filter_map(|run| Some((run.number, run.portrait.take()?))));
            results.table.add(&finished.into_iter().map(|run| (run.number, run.ending)).collect::<Vec<_>>())
        };
        let due_from = |first: usize| {
            let numbers = first..sweep.runs().min(first + RUNS_AT_ONCE);
            let endings = results.lock().expect("no holder panics").table.read(numbers.clone())?;
            let due = numbers.zip(endings).filter(|(number, ending)| ending.is_none() || is_needed(*number));
            Ok(due.map(|(number, _)| number).collect())
        };
        let runner = Runner {
            sweep,
            resources,
            atlas: atlas.as_ref(),
            details: details.as_ref(),
            go_on: &|| observer.go_on(),
            take,
        };
        let means = runner.run((0..sweep.runs()).step_by(RUNS_AT_ONCE).map(due_from));
        let time = start.elapsed();

        let Results { mut table, portraits, made } = results.into_inner().expect("no holder panics");
        let closed = table.close();
        let means = means.and_then(|means| closed.map(|()| means));
        if details.is_some() && made < due {
            log::warn!("a census, a series and boards need every run, so none is written");
        }
        let mut details = details.filter(|_| made == due);
        let mut written = Vec::new();
        if means.is_ok() {
            written.extend(details.iter_mut().flat_map(|details| files.write_details(details)));
            if let Some((path, kind)) = files.plot.as_ref().and_then(|path| Some((path, PlotKind::of(path)?))) {
                written
                    .push(plot(sweep, &mut table, files.plot_x, files.plot_y).and_then(|plot| plot.save(path, kind)));
            }
            if let Some((atlas, path)) = atlas.zip(files.atlas.as_ref()) {
                written.push(atlas.sheet(sweep, &mut table, portraits).and_then(|sheet| sheet.save(path)));
            }
        }
        Ok(Swept {
            table,
            details,
            resumed,
            time,
            means,
            failures: written.into_iter().filter_map(Result::err).collect(),
        })
    }
}
