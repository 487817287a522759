//! What a sweep can keep beside its rows: a census and a series for each ensemble, and boards at chosen generations.

use super::endings::write_failure;
use super::moments::Moments;
use super::plan::Sweep;
use super::plot;
use crate::simulation::Simulation;
use crate::studies::census::{Sample, name_of};
use crate::studies::columns::{Columns, Field};
use crate::studies::gauge::{self, Measuring};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;
use teem_core::board::Rect;
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;
use teem_core::platform::files::{Spool, spool_beside};
use teem_formats::npy;
use teem_pictures::plot::{Curve, Panel, Plot, Point};

#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    pub census: bool,
    pub series: Option<Measuring>,
    /// The generations whose boards are kept.
    pub boards_at: Vec<u64>,
    /// As [`Framing::true_states`](crate::simulation::Framing::true_states).
    pub true_states: bool,
}

/// The runs of one point.
#[derive(Default)]
struct Ensemble {
    /// The number of any of them.
    number: usize,
    runs: u64,
    objects: HashMap<String, u64>,
    unclassified: u64,
    /// Each generation's population, and then its readings.
    series: Vec<(u64, Vec<Moments>)>,
}

pub(crate) struct Details<'a> {
    sweep: &'a Sweep,
    wanted: Wanted,
    ensembles: Mutex<BTreeMap<u128, Ensemble>>,
    /// A byte for each cell of each kept board of each run.
    boards: Mutex<Spool>,
    board: Rect,
    boards_path: Option<&'a Path>,
}

impl<'a> Details<'a> {
    /// `None` if nothing is wanted. It refuses now what would fail after a long sweep.
    pub(super) fn new(sweep: &'a Sweep, mut wanted: Wanted, boards_path: Option<&'a Path>) -> Result<Option<Self>> {
        if !wanted.census && wanted.series.is_none() && wanted.boards_at.is_empty() {
            return Ok(None);
        }
        wanted.boards_at.sort_unstable();
        wanted.boards_at.dedup();
        let board = sweep.universes[0].grid.bounds();
        if let Some(&last) = wanted.boards_at.last() {
            if sweep.grids().any(|grid| grid.is_endless() || grid.bounds() != board) {
                return Err(Error::invalid("boards go into one array, so they must be bounded and of one size"));
            } else if last > sweep.generations {
                return Err(Error::invalid(format!(
                    "the runs end before generation {}, so it has no board",
                    grouped(last)
                )));
            }
        }
        let mut last_universe = None;
        for run in sweep.first_runs().map(|number| sweep.run(number)) {
            if last_universe.replace(run.universe) != Some(run.universe) {
                let facts = sweep.start_of(run).facts;
                wanted.series.iter().try_for_each(|measuring| measuring.check_flips(facts.grid))?;
                if wanted.census {
                    Sample::check(&facts)?;
                }
                if !wanted.boards_at.is_empty() {
                    facts.warn_of_inverted_arrays(wanted.true_states);
                }
            }
        }
        let points = sweep.points().min(sweep.runs() as u128) as u64;
        wanted.series.iter().try_for_each(|measuring| measuring.check_room_for_rows(sweep.generations, points))?;
        let bytes = board.area().saturating_mul(wanted.boards_at.len() as u64).saturating_mul(sweep.runs() as u64);
        let boards = spool_beside(boards_path, bytes).map_err(|cause| write_failure(boards_path, cause))?.into();
        Ok(Some(Self { sweep, wanted, ensembles: Mutex::default(), boards, board, boards_path }))
    }

    fn with_ensemble(&self, number: usize, change: impl FnOnce(&mut Ensemble)) {
        let mut ensembles = self.ensembles.lock().expect("no holder panics");
        change(
            ensembles.entry(self.sweep.point_of(number)).or_insert_with(|| Ensemble { number, ..Ensemble::default() }),
        );
    }

    /// Advances a run from its start, for as far as its series and boards go.
    pub(super) fn follow(&self, number: usize, simulation: &mut Simulation, go_on: &dyn Fn() -> bool) -> Result<()> {
        let Wanted { series, boards_at, true_states, .. } = &self.wanted;
        let Some(goal) = series.as_ref().map(|_| self.sweep.generations).or(boards_at.last().copied()) else {
            return Ok(());
        };
        let mut place = number as u64 * boards_at.len() as u64 * self.board.area();
        let keep = &mut |simulation: &mut Simulation| {
            for band in self.board.bands() {
                let mut states = Vec::new();
                simulation.append_states(band, !true_states, &mut states)?;
                let mut boards = self.boards.lock().expect("no holder panics");
                let written = boards.seek(SeekFrom::Start(place)).and_then(|_| boards.write_all(&states));
                written.map_err(|cause| write_failure(self.boards_path, cause))?;
                place += band.area();
            }
            Ok(())
        };
        let rows = gauge::record(simulation, series.as_ref(), goal, (boards_at, keep), go_on)?;
        self.with_ensemble(number, |ensemble| {
            for (index, row) in rows.into_iter().enumerate() {
                if index == ensemble.series.len() {
                    ensemble.series.push((row.generation, vec![Moments::default(); 1 + row.readings.len()]));
                }
                let values = [Some(row.population)].into_iter().chain(row.readings);
                for (moments, value) in ensemble.series[index].1.iter_mut().zip(values) {
                    value.into_iter().for_each(|value| moments.add(value.into()));
                }
            }
        });
        Ok(())
    }

    /// Hears of a run's last board.
    pub(super) fn finish(&self, number: usize, simulation: &mut Simulation, go_on: &dyn Fn() -> bool) -> Result<()> {
        let sample = self.wanted.census.then(|| Sample::of(simulation)).transpose()?;
        let census = sample.and_then(|sample| sample.census(go_on)).unwrap_or_default();
        self.with_ensemble(number, |ensemble| {
            ensemble.runs += 1;
            ensemble.unclassified += census.unclassified_groups;
            for entry in census.entries {
                *ensemble.objects.entry(entry.apgcode).or_default() += entry.count;
            }
        });
        Ok(())
    }

    fn ensembles(&mut self) -> impl Iterator<Item = &Ensemble> {
        self.ensembles.get_mut().expect("no holder panics").values()
    }

    /// For each point, the commonest first.
    pub fn census(&mut self) -> Columns<'_> {
        let sweep = self.sweep;
        let rows = self.ensembles().flat_map(move |ensemble| {
            let mut objects: Vec<_> =
                ensemble.objects.iter().map(|(code, &count)| (&**code, name_of(code), count)).collect();
            objects.sort_unstable_by_key(|&(apgcode, _, count)| (std::cmp::Reverse(count), apgcode));
            objects.extend((ensemble.unclassified > 0).then_some(("", Some("unclassified"), ensemble.unclassified)));
            objects.into_iter().map(move |(apgcode, name, count)| {
                let mut fields = sweep.point_fields(sweep.run(ensemble.number));
                fields.push(Field::Whole(ensemble.runs.into()));
                fields.extend([apgcode, name.unwrap_or_default()].map(|text| Field::Text(text.into())));
                fields.push(Field::Whole(count.into()));
                fields
            })
        });
        Columns::new(sweep.point_names().into_iter().chain(["runs", "apgcode", "name", "count"]), rows)
    }

    fn measures(&self) -> Vec<&'static str> {
        ["population"].into_iter().chain(self.wanted.series.iter().flat_map(Measuring::names)).collect()
    }

    /// Each measure's mean over the seeds, and its standard deviation.
    pub fn series(&mut self) -> Columns<'_> {
        let sweep = self.sweep;
        let measures: Vec<_> =
            self.measures().into_iter().flat_map(|name| [name.into(), format!("{name}_sd")]).collect();
        let rows = self.ensembles().flat_map(move |ensemble| {
            ensemble.series.iter().map(move |(generation, measures)| {
                let mut fields = sweep.point_fields(sweep.run(ensemble.number));
                fields.extend([ensemble.runs, *generation].map(|number| Field::Whole(number.into())));
                let numbers = measures.iter().flat_map(|moments| [moments.mean(), moments.deviation()]);
                fields.extend(numbers.map(|number| number.map_or(Field::Missing, Field::Real)));
                fields
            })
        });
        let names = sweep.point_names().into_iter().chain(["runs", "generation"]);
        Columns::new(names.chain(measures.iter().map(String::as_str)), rows)
    }

    /// The series' last measure, on linear axes and on logarithmic ones.
    pub(super) fn series_plot(&mut self) -> Plot {
        let sweep = self.sweep;
        let y_label = format!("Mean {}", self.measures().pop().expect("there is the population"));
        let labels = plot::Labels::new(sweep);
        let curve = |ensemble: &Ensemble| {
            let point = |(generation, measures): &(u64, Vec<Moments>)| {
                Some(Point { x: *generation as f64, y: measures.last()?.mean()?, error: None })
            };
            let name = labels.of(sweep.run(ensemble.number), None);
            Curve { name, points: ensemble.series.iter().filter_map(point).collect() }
        };
        let curves: Vec<_> = self.ensembles().map(curve).collect();
        let panel = |is_logarithmic| Panel {
            x_label: "Generation".into(),
            y_label: y_label.clone(),
            is_logarithmic,
            curves: curves.clone(),
        };
        Plot { title: plot::soups(sweep), panels: vec![panel(false), panel(true)] }
    }

    /// Runs, generations, rows and columns.
    pub fn shape_of_boards(&self) -> [u64; 4] {
        let Rect { left, top, right, bottom } = self.board;
        [self.sweep.runs() as u64, self.wanted.boards_at.len() as u64, bottom.abs_diff(top), right.abs_diff(left)]
    }

    /// The cells of the boards, in the order of that shape.
    pub fn boards(&mut self) -> io::Result<impl Read> {
        let boards = self.boards.get_mut().expect("no holder panics");
        boards.rewind().map(|()| boards)
    }

    pub(super) fn write_boards(&mut self, out: &mut dyn Write) -> io::Result<()> {
        npy::write_header(out, &self.shape_of_boards())?;
        io::copy(&mut self.boards()?, out).map(drop)
    }
}
