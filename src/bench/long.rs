//! Timing whole runs, in which most of the board goes quiet, beside the dense engine and bgolly.

use super::plane::Race;
use super::{Contender, SEED, generations_for};
use crate::simulation::{Framing, Setup};
use crate::studies::run::{Goal, Observer, Run};
use num_bigint::BigUint;
use std::cell::Cell;
use teem_core::board::{Edges, Grid, Size};
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::rule::Rule;
use teem_formats::Pattern;

const GENERATIONS: u64 = 100_000;

/// Far more than a soup on a torus needs to settle.
const GENERATIONS_TO_SETTLE: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub(crate) enum Work {
    SoupOnThePlane(Size, u64),
    Soup(Size),
    SoupUntilStable(Size),
    Gun(Size),
}

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub seconds: f64,
    /// What bgolly's QuickLife takes over the same work.
    pub bgolly_seconds: Option<f64>,
    /// What the dense engine takes over one generation of the same board.
    pub dense_seconds: Option<f64>,
}

impl Work {
    /// The boards are multiples of `size`, on which the plain soup runs.
    pub fn all(size: Size) -> Result<Vec<Self>> {
        let scaled = |halves: u64| Size::new((size.width() * halves).div_ceil(2), (size.height() * halves).div_ceil(2));
        Ok(vec![
            Self::SoupOnThePlane(scaled(1)?, GENERATIONS / 10),
            Self::SoupOnThePlane(scaled(1)?, GENERATIONS),
            Self::Soup(size),
            Self::SoupUntilStable(scaled(8)?),
            Self::Gun(scaled(32)?),
        ])
    }

    /// The plane's tiles are on the CPU, and the large boards would take a software driver an hour.
    pub fn suits(self, contender: &Contender) -> bool {
        match (self, contender) {
            (_, Contender::Cpu(_)) | (Self::Soup(_), _) => true,
            (Self::SoupOnThePlane(..), _) => false,
            (_, Contender::Gpu(config)) => !config.gpu.adapter.is_software(),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::SoupOnThePlane(size, generations) => format!("{size} soup on the plane to {generations}"),
            Self::Soup(size) => format!("{size} torus to {GENERATIONS}"),
            Self::SoupUntilStable(size) => format!("{size} torus until stable, with census"),
            Self::Gun(size) => format!("gun on a {size} torus to {GENERATIONS}"),
        }
    }

    /// On a torus the time is that of the whole run, from making its board to measuring it.
    pub fn time(self, contender: &Contender, with_bgolly: bool) -> Result<Timing> {
        let resources = contender.resources(None);
        let (size, pattern) = match self {
            Self::SoupOnThePlane(size, generations) => {
                let race = Race::soup(size, generations)?;
                let (seconds, population) = race.run_teem(resources.threads)?;
                let bgolly_seconds = with_bgolly.then(|| race.run_bgolly(&population)).transpose()?;
                return Ok(Timing { seconds, bgolly_seconds, dense_seconds: None });
            }
            Self::Soup(size) | Self::SoupUntilStable(size) => (size, None),
            Self::Gun(size) => (size, Pattern::builtin("gosper-glider-gun")),
        };
        let is_a_soup = pattern.is_none();
        let seed = is_a_soup.then_some(SEED);
        let setup = Setup { pattern, size: Some(size), edges: Some(Edges::Wrap), seed, resources, ..Setup::default() };
        let seconds = time_a_run(setup, matches!(self, Self::SoupUntilStable(_)))?;
        let dense = || contender.time(Grid::new(size, Edges::Wrap), &Rule::LIFE, None);
        let dense_seconds =
            is_a_soup.then(dense).transpose()?.map(|seconds| seconds / generations_for(size, &Rule::LIFE) as f64);
        Ok(Timing { seconds, bgolly_seconds: None, dense_seconds })
    }
}

fn time_a_run(setup: Setup, until_stable: bool) -> Result<f64> {
    let run = Run {
        goal: Goal::At(if until_stable { GENERATIONS_TO_SETTLE } else { GENERATIONS }.into()),
        until_stable,
        census: until_stable,
        input: None,
        outputs: Vec::new(),
        framing: Framing::default(),
        fps: 1,
        stacks: Vec::new(),
        series: Vec::new(),
        columns: Vec::new(),
        flips: Vec::new(),
        every: None,
        checkpoints: None,
    };
    let failure = Failure::default();
    let start = Instant::now();
    run.make(setup, &failure)?;
    failure.0.take().map_or(Ok(start.elapsed().as_secs_f64()), Err)
}

/// A run that has failed in any part has no time.
#[derive(Default)]
struct Failure(Cell<Option<Error>>);

impl Observer for Failure {
    fn go_on(&self, _: &BigUint, _: f64) -> bool {
        true
    }

    fn fail(&self, error: Error) {
        self.0.set(Some(error));
    }
}
