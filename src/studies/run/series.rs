//! Recording a run's population, to any number of files.

use super::recorders::Recorder;
use crate::simulation::{Facts, Simulation};
use crate::studies::series::{SeriesFile, SeriesPlot};
use std::path::PathBuf;
use teem_core::error::{Error, Result};
use teem_core::platform::files::check_writable;
use teem_pictures::plot::PlotKind;

/// All of a run's series, which share each count.
pub(super) struct SeriesRecorder(Vec<(PathBuf, Sink)>);

enum Sink {
    /// It is opened once the board exists, so that a run that cannot start leaves an old file alone.
    Rows(Option<SeriesFile>),
    Plot(PlotKind, SeriesPlot),
}

impl SeriesRecorder {
    /// Fails now, before a long run, if a file cannot be written.
    pub fn start(mut paths: Vec<PathBuf>, facts: &Facts) -> Result<Option<Box<dyn Recorder>>> {
        let sink = |path: PathBuf| {
            let sink = match PlotKind::of(&path) {
                Some(kind) => Sink::Plot(kind, SeriesPlot::new(facts)),
                None if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) => Sink::Rows(None),
                None => {
                    return Err(Error::invalid(format!(
                        "the series {} must end in .csv, .png or .svg",
                        path.display()
                    )));
                }
            };
            check_writable(&path)?;
            Ok((path, sink))
        };
        paths.sort();
        paths.dedup();
        let sinks: Vec<_> = paths.into_iter().map(sink).collect::<Result<_>>()?;
        Ok(if sinks.is_empty() { None } else { Some(Box::new(Self(sinks))) })
    }
}

impl Recorder for SeriesRecorder {
    fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let population = simulation.population()?;
        let facts = simulation.facts();
        self.0.iter_mut().try_for_each(|(path, sink)| match sink {
            Sink::Rows(file) => {
                let opened = file.take().map_or_else(|| SeriesFile::open(path, facts), Ok);
                let added = opened.and_then(|opened| file.insert(opened).add(facts, &population));
                added.map_err(|cause| Error::file("write", &*path, cause))
            }
            Sink::Plot(_, plot) => plot.add(&facts.generation, &population),
        })
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.0.into_iter().try_for_each(|(path, sink)| match sink {
            Sink::Rows(_) => Ok(()),
            Sink::Plot(kind, plot) => plot.into_plot().save(&path, kind),
        })
    }
}
