//! What some cells are: a still life, an oscillator or a spaceship, with the figures by which such things are known.
//!
//! The cells are run alone on the plane. If they do not come back there, and their board has edges, they are run on
//! that too, since they may be a wick or an agar.

mod cycle;

use super::{Outcome, until_stable};
use crate::engine::choice::Resources;
use crate::simulation::{Facts, Simulation, Snapshot};
use cycle::Cycle;
use num_traits::ToPrimitive;
use std::time::Duration;
use teem_core::board::{Content, Edges, Grid};
use teem_core::error::{ErrorKind, Result};
use teem_core::numbers::grouped;
use teem_core::platform::Instant;

/// A search for a repeat ends after so many generations, or after this time.
const LONGEST_SEARCH: u64 = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Identity {
    Empty,
    /// The cells come back.
    Periodic(Cycle),
    /// They turn into something else, which ends in this way.
    Unstable(Outcome),
    /// No repeat was found, as with a gun or a puffer.
    Unknown,
}

/// `None` if `go_on` stopped it.
pub(crate) fn identify(cells: &Snapshot, resources: &Resources, go_on: &dyn Fn() -> bool) -> Result<Option<Identity>> {
    let cells = &Snapshot { facts: Facts { chance: None, ..cells.facts.clone() }, content: cells.content.clone() };
    let Facts { grid, rule, .. } = &cells.facts;
    let mut identity = Identity::Unknown;
    if !rule.fills_empty_space() {
        let facts = Facts { grid: Grid::new(grid.size, Edges::Infinite), ..cells.facts.clone() };
        let content = Content::Tree(cells.content.to_tree(grid.size.centred())?.into());
        identity = identify_on_its_grid(&Snapshot { facts, content }, resources, go_on)?;
    }
    if !grid.is_plane() && matches!(identity, Identity::Unstable(_) | Identity::Unknown) {
        identity = identify_on_its_grid(cells, resources, go_on)?;
    }
    Ok(go_on().then_some(identity))
}

fn identify_on_its_grid(start: &Snapshot, resources: &Resources, go_on: &dyn Fn() -> bool) -> Result<Identity> {
    let mut simulation = Simulation::new(start, resources, Some(0.0))?;
    if simulation.population()?.bits() == 0 && !start.facts.rule.fills_empty_space() {
        return Ok(Identity::Empty);
    }
    let deadline = Instant::now() + PATIENCE;
    let outcome =
        match until_stable(&mut simulation, start, LONGEST_SEARCH, &mut |_| go_on() && Instant::now() < deadline) {
            Err(error) if error.kind() == ErrorKind::Memory => Outcome::Running,
            outcome => outcome?,
        };
    let comes_back = outcome.since() == Some(&start.facts.generation);
    let (period, displacement) = match &outcome {
        Outcome::Running => return Ok(Identity::Unknown),
        Outcome::Still { .. } if comes_back => (1, [0; 2]),
        Outcome::Cycle { period, .. } if comes_back => (*period, [0; 2]),
        Outcome::Spaceship { period, displacement: (dx, dy), .. } if comes_back => {
            (*period, [dx, dy].map(|cells| cells.to_i64().expect("nothing outruns the range of its rule")))
        }
        _ => return Ok(Identity::Unstable(outcome)),
    };
    Ok(Cycle::measure(&mut simulation, period, displacement, go_on)?.map_or(Identity::Unknown, Identity::Periodic))
}

impl Identity {
    /// The words of JSON, which are kept for good.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Periodic(cycle) if cycle.displacement != [0; 2] => "spaceship",
            Self::Periodic(cycle) if cycle.period == 1 => "still life",
            Self::Periodic(_) => "oscillator",
            Self::Unstable(_) => "unstable",
            Self::Unknown => "unknown",
        }
    }

    pub fn cycle(&self) -> Option<&Cycle> {
        if let Self::Periodic(cycle) = self { Some(cycle) } else { None }
    }

    /// What there is to say beside its kind, for people.
    pub fn details(&self) -> Vec<(&'static str, String)> {
        let cycle = match self {
            Self::Empty => return Vec::new(),
            Self::Periodic(cycle) => cycle,
            Self::Unstable(outcome) => return vec![("fate", outcome.to_string())],
            Self::Unknown => return vec![("fate", "No repeat was found".into())],
        };
        let Cycle { period, heat, populations: [least, greatest], bounding_box: [width, height], .. } = *cycle;
        let population =
            if least == greatest { grouped(least) } else { format!("{} to {}", grouped(least), grouped(greatest)) };
        let details = [
            ("known as", cycle.name.map(String::from)),
            ("period", Some(grouped(period))),
            ("speed", cycle.speed()),
            ("heat", Some(format!("{heat:.2}"))),
            ("volatility", cycle.volatility.map(|share| format!("{share:.2}"))),
            ("cells", Some(population)),
            ("box", Some(format!("{width}x{height}"))),
            ("apgcode", cycle.apgcode.clone()),
        ];
        details.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }
}
