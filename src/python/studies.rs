//! `teem.sweep` and `teem.search`.

use super::calls::{Watch, call_aside};
use super::options::{ResourceOptions, SeriesOptions, parsed};
use super::values::{Listed, listed};
use crate::simulation::choice;
use crate::studies::Shard;
use crate::studies::search::{Outputs, Record, Search, SearchJob, SearchObserver};
use crate::studies::sweep::{
    Densities, Details, Probabilities, SweepFiles, SweepJob, SweepObserver, SweepSetup, Swept, Wanted, rules_as_typed,
    rules_listed_in,
};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::io::Read;
use std::path::PathBuf;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::counted;
use teem_core::platform::memory::check_room;
use teem_formats::Shelf;

/// As fields, as Python's objects and in NumPy's arrays.
const BYTES_A_ROW: u64 = 1200;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct SweepOptions {
    rules: Vec<String>,
    rules_from: Option<PathBuf>,
    rule_folders: Vec<PathBuf>,
    sizes: Vec<String>,
    edges: Option<String>,
    noise: Option<String>,
    update_probability: Option<String>,
    density: Option<String>,
    seeds: Option<String>,
    generations: u64,
    until_stable: bool,
    shard: Option<String>,
    census: bool,
    series: Option<SeriesOptions>,
    boards_at: Vec<u64>,
    output: Option<PathBuf>,
    plot: Option<PathBuf>,
    plot_x: Option<String>,
    plot_y: Option<String>,
    atlas: Option<PathBuf>,
    resources: ResourceOptions,
}

impl SweepOptions {
    fn setup(&self) -> Result<SweepSetup> {
        let shelf = &Shelf::with_folders(self.rule_folders.clone());
        let mut rules = Vec::new();
        for text in &self.rules {
            rules.extend(rules_as_typed(shelf, text).map_err(|error| error.in_context("rule"))?);
        }
        if let Some(path) = &self.rules_from {
            rules.extend(rules_listed_in(shelf, path)?);
        }
        let probabilities = |name, text| parsed(name, text, |text| text.parse().map(|Probabilities(all)| all));
        Ok(SweepSetup {
            rules,
            sizes: self.sizes.iter().map(|text| text.parse()).collect::<Result<_>>()?,
            edges: parsed("edges", &self.edges, choice)?,
            noises: probabilities("noise", &self.noise)?.unwrap_or_default(),
            update_probabilities: probabilities("update_probability", &self.update_probability)?.unwrap_or_default(),
            densities: parsed("density", &self.density, str::parse)?.map_or(Vec::new(), |Densities(all)| all),
            seeds: Vec::from_iter(parsed("seeds", &self.seeds, str::parse)?),
            generations: self.generations,
            until_stable: self.until_stable,
            shard: parsed("shard", &self.shard, str::parse)?,
        })
    }

    fn files(&self) -> Result<SweepFiles> {
        Ok(SweepFiles {
            input: self.rules_from.clone(),
            table: self.output.clone(),
            plot: self.plot.clone(),
            plot_x: parsed("plot_x", &self.plot_x, choice)?,
            plot_y: parsed("plot_y", &self.plot_y, choice)?.unwrap_or_default(),
            atlas: self.atlas.clone(),
            ..SweepFiles::default()
        })
    }

    /// The rows, the census and the series, and then the boards with their shape.
    fn sweep(&self, watch: &Watch) -> Result<([Listed; 3], Vec<u8>, [u64; 4])> {
        let sweep = &self.setup()?.plan()?;
        let area = sweep.grids().next().map_or(0, |grid| grid.size.centred().area());
        let bytes_a_run = area.saturating_mul(2 * self.boards_at.len() as u64).saturating_add(BYTES_A_ROW);
        check_room(
            format_args!("returning {}", counted(sweep.runs(), "run")),
            bytes_a_run.saturating_mul(sweep.runs() as u64),
        )
        .map_err(|error| error.with(Remedy::Shard))?;
        let series = self.series.as_ref().map(SeriesOptions::measuring).transpose()?;
        let wanted = Wanted { census: self.census, series, boards_at: self.boards_at.clone(), true_states: true };
        let files = &self.files()?;
        let Swept { mut table, mut details, means, failures, .. } =
            SweepJob { sweep, wanted, files }.make(&self.resources.resources()?, watch)?;
        means?;
        // The results are worth more than a picture of them.
        failures.iter().for_each(|failure| log::warn!("{failure}"));
        let census = details.as_mut().map(Details::census).map(listed).transpose()?;
        let series = details.as_mut().map(Details::series).map(listed).transpose()?;
        let mut boards = Vec::new();
        if let Some(details) = &mut details {
            let read = details.boards().and_then(|mut cells| cells.read_to_end(&mut boards));
            read.map_err(|cause| Error::file("read", "a scratch file", cause))?;
        }
        let shape = details.map_or([0; 4], |details| details.shape_of_boards());
        Ok(([listed(table.columns())?, census.unwrap_or_default(), series.unwrap_or_default()], boards, shape))
    }
}

#[pyfunction]
pub(super) fn sweep(
    py: Python<'_>,
    options: SweepOptions,
) -> PyResult<([Listed; 3], Bound<'_, PyByteArray>, [u64; 4])> {
    let (tables, boards, shape) = call_aside(py, |watch| options.sweep(watch))?;
    Ok((tables, PyByteArray::new(py, &boards), shape))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct SearchOptions {
    soups: u64,
    rule: String,
    symmetry: Option<String>,
    root: Option<String>,
    first: u64,
    shard: Option<String>,
    outputs: Vec<PathBuf>,
    resources: ResourceOptions,
}

/// Returns the search's record, as JSON.
#[pyfunction]
pub(super) fn search(py: Python<'_>, options: SearchOptions) -> PyResult<String> {
    call_aside(py, |watch| {
        let search = &Search {
            rule: Search::rule_of(
                Shelf::default().rule_as_typed(&options.rule).map_err(|error| error.in_context("rule"))?,
            )?,
            symmetry: parsed("symmetry", &options.symmetry, choice)?.unwrap_or_default(),
            root: options.root.clone(),
            first: options.first,
            soups: options.soups,
            shard: parsed("shard", &options.shard, str::parse)?.unwrap_or(Shard::WHOLE),
        };
        let job = SearchJob { search, outputs: &Outputs::new(&options.outputs)?, earlier: None };
        Ok(job.make(&options.resources.resources()?, watch)?.to_json().to_string())
    })
}

impl SweepObserver for Watch {
    fn go_on(&self) -> bool {
        Watch::go_on(self)
    }
}

impl SearchObserver for Watch {
    fn go_on(&self) -> bool {
        Watch::go_on(self)
    }

    fn progress(&self, _: &Record, _: u64) {}
}
