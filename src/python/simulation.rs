//! What `teem.Simulation` holds. Its rectangles are (x, y, width, height), from the middle of the board.

use super::arrays::{bytes_of, size_of_boards};
use super::calls::{Watch, call, call_aside};
use super::options::{ResourceOptions, SeriesOptions, parsed};
use super::values::{Integer, Listed, listed};
use crate::simulation::{Framing, Setup, Simulation, Snapshot, choice};
use crate::studies::census::Sample;
use crate::studies::gauge::record;
use crate::studies::until_stable;
use num_bigint::BigUint;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use teem_core::board::{Rect, Size, Survey};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::parse_count;
use teem_core::platform::memory::check_room;
use teem_core::rule::Rule;
use teem_formats::{Choices, NamedSoup, Pattern, Shelf};

type Region = (i64, i64, i64, i64);

/// The kind, and any first generation, period and displacement.
type OutcomeFields = (&'static str, Option<Integer>, Option<u64>, Option<(Integer, Integer)>);

/// At most one of `name`, `path`, `text` and `soup` is set.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct BoardOptions {
    name: Option<PathBuf>,
    path: Option<PathBuf>,
    text: Option<Vec<u8>>,
    soup: Option<String>,
    symmetry: Option<String>,
    size: Option<String>,
    edges: Option<String>,
    rule: Option<String>,
    rule_folders: Vec<PathBuf>,
    live: Option<String>,
    density: Option<f64>,
    seed: Option<u64>,
    noise: Option<f64>,
    update_probability: Option<f64>,
    ages: bool,
    resources: ResourceOptions,
}

impl BoardOptions {
    fn setup(&self) -> Result<Setup> {
        let resources = self.resources.resources()?;
        let shelf = Shelf::with_folders(self.rule_folders.clone());
        let file = self.name.as_ref().or(self.path.as_ref()).filter(|path| path.is_file());
        let shelf = file.map_or(shelf.clone(), |path| shelf.beside(path));
        let rule = parsed("rule", &self.rule, |text| shelf.rule_as_typed(text))?;
        let chosen = rule.as_ref().map(|named| &named.rule);
        let choices = Choices {
            rule: chosen,
            memory: resources.memory,
            shelf: &shelf,
            live: parsed("live", &self.live, choice)?,
        };
        let symmetry = parsed("symmetry", &self.symmetry, choice)?.unwrap_or_default();
        let pattern = match self {
            Self { name: Some(name), .. } => Some(Pattern::named(name, choices)?),
            Self { path: Some(path), .. } => Some(Pattern::open_with(path, choices)?),
            Self { text: Some(text), .. } => Some(Pattern::read(&text[..], Path::new("the text"), choices)?),
            Self { soup, .. } => {
                soup.as_ref().map(|name| NamedSoup::pattern(name, symmetry, chosen.unwrap_or(&Rule::LIFE)))
            }
        };
        Ok(Setup {
            pattern,
            size: parsed("size", &self.size, str::parse)?,
            edges: parsed("edges", &self.edges, choice)?,
            rule,
            density: self.density,
            seed: self.seed,
            noise: self.noise,
            update_probability: self.update_probability,
            resources,
            shelf,
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct FramingOptions {
    image_size: Option<String>,
    palette: Option<String>,
    region: Option<Region>,
}

impl FramingOptions {
    fn framing(&self) -> Result<Framing> {
        Ok(Framing {
            size: parsed("image_size", &self.image_size, str::parse)?,
            palette: parsed("palette", &self.palette, choice)?.unwrap_or_default(),
            region: self.region.map(rect_of).transpose()?,
            true_states: true,
            ..Framing::default()
        })
    }
}

fn rect_of((x, y, width, height): Region) -> Result<Rect> {
    let is_near = [x, y, width, height].iter().all(|number| number.unsigned_abs() <= 1 << 60);
    let rect = (is_near && width > 0 && height > 0).then(|| Rect::new(x, y, width, height));
    rect.ok_or_else(|| Error::invalid("a region has a width and a height of 1 or more, and no number past 2**60"))
}

#[pyclass(frozen, module = "teem._teem")]
pub(super) struct Board {
    simulation: Mutex<Simulation>,
    /// Whether its quadtree may be too deep for the stack of one of Python's threads.
    is_deep: AtomicBool,
    /// A forked process has none of the threads of this one.
    process: u32,
}

impl Board {
    fn start(start: &Snapshot, setup: &Setup, keeps_ages: bool) -> Result<Self> {
        let mut simulation = Simulation::new(start, &setup.resources, None)?;
        if keeps_ages && !simulation.can_show_ages() {
            log::warn!("pictures show no ages under this rule, or with noise or asynchronous updating");
        } else if keeps_ages && !simulation.keep_ages_within(Some(u64::MAX))? {
            return Err(Error::memory("there is no room for the cells' ages").with(Remedy::SmallerBoard));
        }
        let is_deep =
            start.facts.grid.is_endless() && simulation.board().extent()?.is_some_and(|extent| extent.near().is_none());
        Ok(Self { simulation: simulation.into(), is_deep: is_deep.into(), process: std::process::id() })
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Simulation, &Watch) -> Result<T> + Send,
    ) -> PyResult<T> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "a simulation does not survive a fork: pass it as an argument, or make it in the worker",
            ));
        }
        // Waiting could be for ever, if a signal's handler came here in the middle of a run.
        let mut guard = self
            .simulation
            .try_lock()
            .map_err(|_| PyRuntimeError::new_err("the simulation is in use by another call"))?;
        let simulation = &mut *guard;
        let work = |watch: &Watch| work(simulation, watch);
        if self.is_deep.load(Ordering::Relaxed) { call_aside(py, work) } else { call(py, work) }
    }
}

#[pymethods]
impl Board {
    #[new]
    fn new(py: Python<'_>, options: BoardOptions, states: Option<PyBuffer<u8>>) -> PyResult<Self> {
        let array: Option<(&[u8], Size)> =
            states.as_ref().map(|array| PyResult::Ok((bytes_of(array)?, size_of_boards(array)?))).transpose()?;
        let start = |_: &Watch| {
            let setup = options.setup()?;
            let start =
                array.map_or_else(|| setup.snapshot(), |(states, size)| setup.snapshot_of_states(states, size))?;
            Self::start(&start, &setup, options.ages)
        };
        if array.is_some() { call(py, start) } else { call_aside(py, start) }
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.with(py, |simulation, _| {
            let setup = Setup { resources: simulation.resources().clone(), ..Setup::default() };
            Self::start(&simulation.snapshot()?, &setup, simulation.keeps_ages())
        })
    }

    fn advance(&self, py: Python<'_>, generations: &str) -> PyResult<()> {
        let generations: BigUint = parse_count(generations).map_err(super::errors::exception)?;
        self.is_deep.fetch_or(generations.bits() > 64, Ordering::Relaxed);
        self.with(py, |simulation, watch| simulation.advance_while(&generations, |_| watch.go_on()))
    }

    fn until_stable(&self, py: Python<'_>, limit: u64) -> PyResult<OutcomeFields> {
        let outcome = self.with(py, |simulation, watch| {
            let start = simulation.snapshot()?;
            until_stable(simulation, &start, limit, &mut |_| watch.go_on())
        })?;
        let displacement = outcome.displacement().cloned().map(|(dx, dy)| (Integer(dx), Integer(dy)));
        Ok((outcome.kind(), outcome.since().map(Integer::from), outcome.period(), displacement))
    }

    fn series(&self, py: Python<'_>, generations: u64, options: SeriesOptions) -> PyResult<Listed> {
        self.with(py, |simulation, watch| {
            let measuring = options.measuring()?;
            let goal = u64::try_from(simulation.generation() + generations)
                .map_err(|_| Error::invalid("a series in memory ends before generation 2**64"))?;
            measuring.check_room_for_rows(generations, 1)?;
            let rows = record(simulation, Some(&measuring), goal, (&[], &mut |_| Ok(())), &|| watch.go_on())?;
            listed(measuring.columns_of(rows, simulation.facts().grid))
        })
    }

    fn census(&self, py: Python<'_>) -> PyResult<Listed> {
        self.with(py, |simulation, watch| {
            listed(Sample::of(simulation)?.census(&|| watch.go_on()).unwrap_or_default().columns())
        })
    }

    fn generation(&self, py: Python<'_>) -> PyResult<Integer> {
        self.with(py, |simulation, _| Ok(simulation.generation().into()))
    }

    fn population(&self, py: Python<'_>) -> PyResult<Integer> {
        self.with(py, |simulation, _| Ok((&simulation.population()?).into()))
    }

    fn digest(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.with(py, |simulation, _| Ok(simulation.live_board().measures()?.digest.map(Survey::digest_text)))
    }

    /// Those of the live cells.
    fn bounds(&self, py: Python<'_>) -> PyResult<Option<[Integer; 4]>> {
        self.with(py, |simulation, _| Ok(simulation.live_board().extent()?.map(|extent| extent.0.map(Integer))))
    }

    /// The rule with its suffix, any seed, and the engine.
    fn facts(&self, py: Python<'_>) -> PyResult<(String, Option<u64>, String)> {
        self.with(py, |simulation, _| {
            let facts = simulation.facts();
            let seed = facts.chance.map(|chance| chance.seed).or(facts.seed);
            Ok((facts.without_marks().grid_rule().to_string(), seed, simulation.engine().to_string()))
        })
    }

    /// The first coordinate and the length of the rows' axis, and of the columns'. An endless axis has none.
    fn axes(&self, py: Python<'_>) -> PyResult<[Option<(i64, i64)>; 2]> {
        self.with(py, |simulation, _| {
            let grid = simulation.facts().grid;
            let [across, down] = grid.endless_axes();
            let board = grid.bounds();
            Ok([(!down).then(|| (board.top, board.height())), (!across).then(|| (board.left, board.width()))])
        })
    }

    fn read<'py>(&self, py: Python<'py>, region: Region) -> PyResult<Bound<'py, PyByteArray>> {
        let states = self.with(py, |simulation, _| {
            let rect = rect_of(region)?;
            // It is copied once.
            check_room("an array of these cells", rect.area().saturating_mul(2))
                .map_err(|error| error.with(Remedy::SmallerRegion))?;
            let mut states = Vec::with_capacity(rect.area() as usize);
            simulation.append_states(rect, false, &mut states).map(|()| states)
        })?;
        Ok(PyByteArray::new(py, &states))
    }

    fn write(&self, py: Python<'_>, x: i64, y: i64, states: PyBuffer<u8>) -> PyResult<()> {
        let size = size_of_boards(&states)?;
        let states = bytes_of(&states)?;
        self.with(py, |simulation, _| {
            simulation.set_states(rect_of((x, y, size.width() as i64, size.height() as i64))?, states)
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf, options: FramingOptions) -> PyResult<()> {
        self.with(py, |simulation, _| {
            simulation.save(&path, options.framing()?)?.inspect(|loss| log::warn!("{loss}"));
            Ok(())
        })
    }

    /// What a file with this ending would hold.
    fn encode(&self, py: Python<'_>, ending: &str, options: FramingOptions) -> PyResult<Vec<u8>> {
        self.with(py, |simulation, _| {
            let mut bytes = Vec::new();
            let written = simulation.write(&mut bytes, ending.parse()?, options.framing()?);
            written.map(|()| bytes).map_err(|cause| Error::file("write", ending, cause))
        })
    }
}
