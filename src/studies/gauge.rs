//! What a series measures beside the population: how a board differs from its own past, and from a twin.

use super::columns::{Columns, Field};
use crate::engine::choice::Resources;
use crate::simulation::{Simulation, Snapshot};
use itertools::{EitherOrBoth, Itertools};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::BTreeSet;
use teem_core::board::{Grid, Rect};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::numbers::{counted, parse_count};
use teem_core::platform::memory::{SMALL_BYTES, check_room};

/// The generations of a series' rows or a film's frames, beside the first and the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Interval {
    /// The multiples of this.
    Every(BigUint),
    /// Ten in each power of ten: 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20 and so on.
    Logarithmic,
}

impl Default for Interval {
    fn default() -> Self {
        Self::Every(1u8.into())
    }
}

impl std::str::FromStr for Interval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("log") {
            return Ok(Self::Logarithmic);
        }
        let every = Some(parse_count(text)?).filter(|every| every.bits() > 0);
        every.map(Self::Every).ok_or_else(|| Error::invalid("the interval must be 1 generation or more, or log"))
    }
}

impl Interval {
    pub fn next_after(&self, generation: &BigUint) -> BigUint {
        const HUNDREDTHS: [u16; 11] = [100, 126, 158, 200, 251, 316, 398, 501, 631, 794, 1000];
        match self {
            Self::Every(every) => (generation / every + 1u8) * every,
            Self::Logarithmic => {
                let decade = BigUint::from(10u8).pow(generation.to_string().len() as u32 - 1);
                let mut steps = HUNDREDTHS.into_iter().map(|hundredths| (&decade * hundredths + 50u8) / 100u8);
                steps.find(|step| step > generation).expect("the last has one more digit")
            }
        }
    }

    pub fn includes(&self, generation: &BigUint) -> bool {
        generation.bits() == 0 || self.next_after(&(generation - 1u8)) == *generation
    }
}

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

/// The words of one bit plane that have cells, in reading order, by row and column.
type Words = Vec<((i64, i64), u64)>;

/// Each plane of a board.
#[derive(Clone)]
struct Sheet(Vec<Words>);

impl Sheet {
    fn of(simulation: &mut Simulation) -> Result<Self> {
        let most_bytes = SMALL_BYTES.max(simulation.spare_bytes() / 16) as usize;
        let mut board = simulation.live_board();
        let is_near = !board.grid.is_endless() || board.extent()?.is_none_or(|extent| extent.near().is_some());
        let cells = if is_near { board.cells(Rect::PLANE, most_bytes)? } else { None };
        let cells =
            cells.ok_or_else(|| Error::memory("the board is too large to compare with another, cell by cell"))?;
        Ok(Self(cells.planes().map(|plane| plane.words().map(|(x, y, bits)| ((y, x), bits)).collect()).collect()))
    }

    fn plane(&self, index: usize) -> &[((i64, i64), u64)] {
        self.0.get(index).map_or(&[], Vec::as_slice)
    }

    /// The cells that are dead in the other, and not here.
    fn gains_over(&self, other: &Self) -> u64 {
        count(combined(self.plane(0), other.plane(0), |own, others| own & !others))
    }

    fn distance_from(&self, other: &Self) -> u64 {
        let in_a_plane = |index| combined(self.plane(index), other.plane(index), |own, others| own ^ others);
        let planes = (0..self.0.len().max(other.0.len())).map(in_a_plane);
        count(planes.reduce(|all, more| combined(&all, &more, |all, more| all | more)).unwrap_or_default())
    }
}

fn combined(one: &[((i64, i64), u64)], other: &[((i64, i64), u64)], operation: impl Fn(u64, u64) -> u64) -> Words {
    let word = |pair: EitherOrBoth<&((i64, i64), u64)>| match pair {
        EitherOrBoth::Both(&(place, one), &(_, other)) => (place, operation(one, other)),
        EitherOrBoth::Left(&(place, one)) => (place, operation(one, 0)),
        EitherOrBoth::Right(&(place, other)) => (place, operation(0, other)),
    };
    one.iter().merge_join_by(other, |one, other| one.0.cmp(&other.0)).map(word).collect()
}

fn count(words: Words) -> u64 {
    words.iter().map(|(_, bits)| u64::from(bits.count_ones())).sum()
}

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

/// One generation of a series that is kept in memory.
pub(crate) struct Row {
    pub generation: u64,
    pub population: u64,
    pub readings: Readings,
}

type Visit<'a> = &'a mut dyn FnMut(&mut Simulation) -> Result<()>;

/// Advances a board to `goal`, and gives a row for its present generation, each of the interval's and the last.
/// It also calls `visit` at each of some rising generations. The rows are cut short if `go_on` stops it.
pub(crate) fn record(
    simulation: &mut Simulation,
    measuring: Option<&Measuring>,
    goal: u64,
    (stops, visit): (&[u64], Visit<'_>),
    go_on: &dyn Fn() -> bool,
) -> Result<Vec<Row>> {
    let resources = simulation.spare_resources();
    let mut gauge =
        measuring.map(|measuring| Gauge::new(measuring.clone(), || simulation.snapshot(), &resources)).transpose()?;
    let mut stops = stops.iter().copied().peekable();
    let mut rows = Vec::new();
    let goal = &BigUint::from(goal);
    let small =
        |number: &BigUint| number.to_u64().ok_or_else(|| Error::invalid(format!("{number} is too large for a series")));
    loop {
        let now = &simulation.generation().clone();
        if let Some(gauge) = &mut gauge {
            gauge.follow(simulation, goal, go_on)?;
            if rows.is_empty() || now == goal || gauge.measuring.interval.includes(now) {
                let population = small(&simulation.population()?)?;
                rows.push(Row { generation: small(now)?, population, readings: gauge.read(simulation, go_on)? });
            }
        }
        if stops.next_if(|&stop| *now == stop.into()).is_some() {
            visit(simulation)?;
        }
        if now >= goal || !go_on() {
            return Ok(rows);
        }
        let next = gauge.iter().map(|gauge| gauge.next_stop(now, goal)).chain(stops.peek().map(|&stop| stop.into()));
        simulation.advance_while(&(next.fold(goal.clone(), Ord::min) - now), |_| go_on())?;
    }
}
