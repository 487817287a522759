//! What a series measures beside the population: how a board differs from its own past, and from a twin.

mod interval;
mod record;
mod sheet;

pub(crate) use interval::Interval;
pub(crate) use record::{Row, record};

use super::columns::{Columns, Field};
use crate::engine::choice::Resources;
use crate::simulation::{Simulation, Snapshot};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use sheet::Sheet;
use std::collections::BTreeSet;
use teem_core::board::{Grid, Rect};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::numbers::counted;
use teem_core::platform::memory::check_room;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Column {
    /// The cells that were dead a generation before, and are not now
    Births,
    /// The cells that are dead now, and were not a generation before
    Deaths,
    /// The cells that differ from two generations before
    Activity,
}

/// What a series is to hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Measuring {
    pub interval: Interval,
    pub columns: Vec<Column>,
    /// If there are any, the last column is the distance from a twin that began with these cells flipped.
    pub flips: Vec<(i64, i64)>,
}

impl Measuring {
    /// Of the columns after the population and the density.
    pub fn names(&self) -> Vec<&'static str> {
        let name = |column: &Column| match column {
            Column::Births => "births",
            Column::Deaths => "deaths",
            Column::Activity => "activity",
        };
        self.columns.iter().map(name).chain((!self.flips.is_empty()).then_some("distance")).collect()
    }

    pub fn check_flips(&self, grid: Grid) -> Result<()> {
        match self.flips.iter().find(|&&(x, y)| !grid.bounds().contains(x, y)) {
            Some((x, y)) => {
                Err(Error::invalid(format!("the cell {x},{y} cannot be flipped, since it lies outside the board")))
            }
            None => Ok(()),
        }
    }

    /// Fails unless so many series of so many generations fit in memory.
    pub fn check_room_for_rows(&self, generations: u64, series: u64) -> Result<()> {
        const BYTES_A_MEASURE: u64 = 200;
        const MOST_LOGARITHMIC_ROWS: u64 = 200;
        let rows = match &self.interval {
            Interval::Every(every) => (generations / every).to_u64().expect("it is no more").saturating_add(2),
            Interval::Logarithmic => MOST_LOGARITHMIC_ROWS,
        };
        let rows = rows.saturating_mul(series);
        let bytes = rows.saturating_mul(BYTES_A_MEASURE * (1 + self.names().len() as u64));
        check_room(format_args!("a series of {}", counted(rows, "row")), bytes)
            .map_err(|error| error.with(Remedy::Change(Setting::Interval)))
    }

    /// They are those of a series' file.
    pub fn columns_of(&self, rows: Vec<Row>, grid: Grid) -> Columns<'static> {
        let area = (!grid.is_endless()).then(|| grid.bounds().area() as f64);
        let fields = move |Row { generation, population, readings }| {
            let density = area.map_or(Field::Missing, |area| Field::Real(population as f64 / area));
            let first = [Field::Whole(generation.into()), Field::Whole(population.into()), density];
            first.into_iter().chain(readings.into_iter().map(Field::whole)).collect()
        };
        Columns::new(
            ["generation", "population", "density"].into_iter().chain(self.names()),
            rows.into_iter().map(fields),
        )
    }

    /// How many generations before a row it needs to see.
    fn hindsight(&self) -> u8 {
        self.columns.iter().map(|&column| if column == Column::Activity { 2 } else { 1 }).max().unwrap_or(0)
    }
}

/// A number for each of the [names](Measuring::names), where the run has the boards to tell it.
pub(crate) type Readings = Vec<Option<u64>>;

/// A second board, which can be taken to any generation from its start on.
struct Replay {
    start: Snapshot,
    resources: Resources,
    simulation: Option<Simulation>,
}

impl Replay {
    /// `None` before its start, or if `go_on` stopped it.
    fn at(&mut self, generation: &BigUint, go_on: &dyn Fn() -> bool) -> Result<Option<&mut Simulation>> {
        if *generation < self.start.facts.generation {
            return Ok(None);
        }
        let simulation = match self.simulation.take().filter(|simulation| simulation.generation() <= generation) {
            Some(simulation) => self.simulation.insert(simulation),
            None => self.simulation.insert(Simulation::new(&self.start, &self.resources, Some(0.0))?),
        };
        simulation.advance_while(&(generation - simulation.generation()), |_| go_on())?;
        Ok(Some(simulation).filter(|simulation| simulation.generation() == generation))
    }
}

pub(crate) struct Gauge {
    pub measuring: Measuring,
    /// The boards just before the next row, which it has seen the run go through.
    recent: Vec<(BigUint, Sheet)>,
    /// It makes those that it has not seen, as before the first rows of a resumed run.
    past: Option<Replay>,
    twin: Option<Replay>,
}

impl Gauge {
    /// `first` gives the board that the run began as, and is called only if that is needed.
    pub fn new(measuring: Measuring, first: impl FnOnce() -> Result<Snapshot>, resources: &Resources) -> Result<Self> {
        let mut gauge = Self { measuring, recent: Vec::new(), past: None, twin: None };
        if gauge.measuring.names().is_empty() {
            return Ok(gauge);
        }
        let first = first()?;
        gauge.measuring.check_flips(first.facts.grid)?;
        let replay = |start| Replay { start, resources: resources.clone(), simulation: None };
        if !gauge.measuring.flips.is_empty() {
            gauge.twin = Some(replay(flipped(&first, &gauge.measuring.flips, resources)?));
        }
        gauge.past = (gauge.measuring.hindsight() > 0).then(|| replay(first));
        Ok(gauge)
    }

    /// What tells its twin from any other of the same run: the generation that it began at, and its flipped cells.
    pub fn twin_name(&self) -> Option<String> {
        let cells: BTreeSet<_> = self.measuring.flips.iter().collect();
        let first = &self.twin.as_ref()?.start.facts.generation;
        Some(cells.into_iter().fold(first.to_string(), |name, (x, y)| format!("{name} {x},{y}")))
    }

    /// The next generation that it needs to see, on the way to `goal`.
    pub fn next_stop(&self, now: &BigUint, goal: &BigUint) -> BigUint {
        let row = self.measuring.interval.next_after(now).min(goal.clone());
        let hindsight = BigUint::from(self.measuring.hindsight()).min(row.clone());
        (row - hindsight).max(now + 1u8)
    }

    /// Hears that the run has moved on, no further than the next stop. `false` if `go_on` kept the twin from following.
    pub fn follow(&mut self, simulation: &mut Simulation, goal: &BigUint, go_on: &dyn Fn() -> bool) -> Result<bool> {
        let now = simulation.generation().clone();
        let hindsight = self.measuring.hindsight();
        self.recent.retain(|(generation, _)| *generation < now && generation + hindsight >= now);
        if hindsight > 0 {
            let is_a_row = self.measuring.interval.includes(&now) || now == *goal;
            if is_a_row || &now + hindsight >= self.measuring.interval.next_after(&now).min(goal.clone()) {
                self.recent.push((now.clone(), Sheet::of(simulation)?));
            }
        }
        self.twin.as_mut().map_or(Ok(true), |twin| Ok(twin.at(&now, go_on)?.is_some()))
    }

    pub fn read(&mut self, simulation: &mut Simulation, go_on: &dyn Fn() -> bool) -> Result<Readings> {
        if self.past.is_none() && self.twin.is_none() {
            return Ok(Vec::new());
        }
        let now = simulation.generation().clone();
        for ago in (0..=self.measuring.hindsight()).rev().filter(|&ago| now >= ago.into()) {
            let generation = &now - ago;
            if self.sheet(&generation).is_none() {
                let board = match &mut self.past {
                    Some(past) if ago > 0 => past.at(&generation, go_on)?,
                    _ => Some(&mut *simulation),
                };
                self.recent.extend(board.map(Sheet::of).transpose()?.map(|sheet| (generation, sheet)));
            }
        }
        let twin = self.twin.as_mut().map(|twin| twin.at(&now, go_on)?.map(Sheet::of).transpose()).transpose()?;
        let present = self.sheet(&now).expect("it has just been made");
        let earlier = |ago: u8| (now >= ago.into()).then(|| self.sheet(&(&now - ago))).flatten();
        let reading = |column: &Column| match column {
            Column::Births => Some(present.gains_over(earlier(1)?)),
            Column::Deaths => Some(earlier(1)?.gains_over(present)),
            Column::Activity => Some(present.distance_from(earlier(2)?)),
        };
        let distance = twin.map(|twin| Some(present.distance_from(&twin?)));
        Ok(self.measuring.columns.iter().map(reading).chain(distance).collect())
    }

    fn sheet(&self, generation: &BigUint) -> Option<&Sheet> {
        self.recent.iter().find(|(own, _)| own == generation).map(|(_, sheet)| sheet)
    }
}

/// A cell that is not dead dies, and a dead one comes alive.
fn flipped(board: &Snapshot, flips: &[(i64, i64)], resources: &Resources) -> Result<Snapshot> {
    let mut twin = Simulation::new(board, resources, Some(0.0))?;
    for (x, y) in flips.iter().copied().collect::<BTreeSet<_>>() {
        let is_dead = twin.live_board().read(Rect::new(x, y, 1, 1))?[0].is_empty();
        twin.paint(&[(x, y)].into_iter().collect(), (0, 0), is_dead)?;
    }
    twin.snapshot()
}
