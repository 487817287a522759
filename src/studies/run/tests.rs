//! A run that is stopped anywhere and resumed, against the same run unbroken. `tests/teem/resuming.rs` does the same
//! with real signals. Here the stops are counted and not timed, so they reach every phase, and in the same way each time.

use super::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::cell::Cell;
use std::path::Path;
use std::time::Duration;
use teem_core::board::{Edges, Size};
use teem_formats::{Pattern, checkpoint};

/// It stops a run after so many questions.
struct Fuse(Cell<u64>);

impl Observer for Fuse {
    fn go_on(&self, _: &BigUint, _: f64) -> bool {
        self.0.update(|left| left.saturating_sub(1));
        self.0.get() > 0
    }

    fn fail(&self, error: Error) {
        panic!("{error}");
    }
}

struct Job {
    setup: Setup,
    generations: u64,
    until_stable: bool,
    every: u64,
    files: Vec<&'static str>,
}

impl Job {
    fn random(random: &mut StdRng) -> Self {
        let soup = |side: u32, rule: &str| Setup::new().size(Size::square(side)).rule(rule.parse().unwrap());
        let pattern = |name: &str| Setup::new().pattern(Pattern::builtin(name).unwrap());
        let mut setup = match random.random_range(0..9) {
            0 => soup(48, "B3/S23"),
            1 => soup(30, "B36/S23").edges(Edges::Dead),
            2 => soup(12, "345/2/4"),
            3 => soup(9, "B0135/S246"),
            4 => soup(12, "B3/S23").edges(Edges::Infinite),
            5 => Setup { rule: Some("B3/S23:T0,9".parse().unwrap()), ..Setup::new().size(Size::new(20, 9).unwrap()) },
            6 => pattern("glider").size(Size::new(13, 11).unwrap()),
            7 => pattern("diehard"),
            _ => pattern("r-pentomino"),
        };
        setup.seed = setup.pattern.is_none().then(|| random.random_range(0..1000));
        setup.resources.threads = Some(1);
        let mut files = vec!["series.csv", "cells.rle"];
        files.extend(["series.svg", "picture.png", "film.gif"].into_iter().filter(|_| random.random_bool(0.3)));
        let every = if files.contains(&"film.gif") { 150 } else { *[1, 7, 64].choose(random).unwrap() };
        let generations = *[40, 700, 1500, 2500].choose(random).unwrap();
        Self { setup, generations, until_stable: random.random_bool(0.75), every, files }
    }

    /// What it reports, unless it is stopped.
    fn run(&self, folder: &Path, questions: u64) -> Option<(Summary, Option<Outcome>, bool)> {
        let paths = self.files.iter().map(|name| folder.join(name));
        let (series, outputs): (Vec<_>, Vec<_>) = paths.partition(|path| path.file_stem().unwrap() == "series");
        let run = Run {
            goal: Goal::After(self.generations.into()),
            until_stable: self.until_stable,
            census: false,
            input: None,
            outputs: outputs.iter().map(|path| Target::file(path, FileKind::of(path).unwrap()).unwrap()).collect(),
            framing: Framing { size: Some("64".parse().unwrap()), ..Framing::default() },
            fps: 25,
            series,
            every: Some(Interval::Every(self.every.into())),
            columns: Vec::new(),
            flips: Vec::new(),
            stacks: Vec::new(),
            checkpoints: Some(CheckpointSchedule {
                path: folder.join("run.teem"),
                interval: Duration::MAX,
                resumes: true,
            }),
        };
        let fuse = Fuse(questions.into());
        let finished = run.make(self.setup.clone(), &fuse).unwrap();
        (fuse.0.get() > 0).then_some((finished.summary, finished.outcome, finished.may_be_earlier))
    }
}

#[test]
fn a_run_that_is_stopped_again_and_again_gives_what_an_unbroken_one_gives() {
    let mut stops = 0;
    let mut kinds = std::collections::HashSet::new();
    for seed in 0..40 {
        let random = &mut StdRng::seed_from_u64(seed);
        let job = Job::random(random);
        let [whole, parts] = [0; 2].map(|_| tempfile::tempdir().unwrap());
        let expected = job.run(whole.path(), u64::MAX).unwrap();
        let since = expected.1.as_ref().and_then(Outcome::since);
        let mut reached = BigUint::ZERO;
        let mut attempts = 0;
        let found = loop {
            // Work that cannot be stored, such as a film, needs an attempt that is long enough.
            attempts += 1;
            if let Some(found) = job.run(parts.path(), random.random_range(2..20 + 4 * attempts * attempts)) {
                break found;
            }
            let saved = checkpoint::generation_in(&parts.path().join("run.teem")).unwrap();
            assert!(
                saved >= reached || Some(&saved) == since,
                "seed {seed}: the checkpoint went from {reached} to {saved}"
            );
            reached = saved;
            stops += 1;
        };
        // A scheduler may also requeue a job that had finished.
        for found in [Some(found), job.run(parts.path(), u64::MAX)] {
            assert_eq!(found.as_ref(), Some(&expected), "seed {seed}");
        }
        for name in &job.files {
            let [expected, found] = [&whole, &parts].map(|folder| std::fs::read(folder.path().join(name)).unwrap());
            assert!(found == expected, "seed {seed}: {name} differs");
        }
        kinds.extend(expected.1.map(|outcome| outcome.kind()));
    }
    assert!(stops > 100 && kinds.len() >= 4, "{stops} stops, and the outcomes {kinds:?}");
}
