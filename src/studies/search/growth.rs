//! Naming a cluster that is no small object of low period, by running it alone. The names are Catagolue's.

use crate::engine::choice::Resources;
use crate::simulation::{Setup, Simulation};
use crate::studies::census::{Identifier, name_object};
use md5::{Digest, Md5};
use num_traits::ToPrimitive;
use teem_core::board::{Cells, Rect};
use teem_core::error::Result;
use teem_core::rule::Rule;
use teem_engines::EngineKind;
use teem_engines::isolation::Cell;
use teem_formats::Pattern;

pub(super) const EXPLOSIVE: &str = "zz_EXPLOSIVE";
const UNKNOWN: &str = "PATHOLOGICAL";

/// The longest period, of an object or of growth. Three of them are watched.
pub(super) const LONGEST_PERIOD: usize = 4800;

/// A cluster that has more cells than this is not run any further.
const MOST_CELLS: i64 = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    /// The apgcodes of the objects in it.
    Periodic(Vec<String>),
    /// Its name.
    LinearGrowth(String),
    Irregular,
}

/// What stands for a name that spells out no cells.
pub(crate) fn name_of_kind(apgcode: &str) -> Option<&'static str> {
    match apgcode {
        UNKNOWN => Some("unclassified"),
        EXPLOSIVE => Some("explosive growth"),
        _ if apgcode.starts_with("yl") => Some("linear growth"),
        _ if apgcode.starts_with("zz_") => Some("irregular growth"),
        _ if apgcode.starts_with("ov_") => Some("oversized object"),
        _ => None,
    }
}

/// The answer means nothing if `go_on` has stopped it.
pub(super) fn nature_of(
    cells: &[Cell],
    rule: &Rule,
    identifier: &mut Identifier,
    go_on: &dyn Fn() -> bool,
) -> Result<Nature> {
    if let Some(objects) = identifier.objects_of_a_long_period(cells, LONGEST_PERIOD) {
        return Ok(Nature::Periodic(objects.iter().map(|object| object.apgcode.to_string()).collect()));
    }
    let cells: Cells = cells.iter().map(|cell| (cell.x.into(), cell.y.into())).collect();
    let start = Pattern { cells: cells.into(), rule: rule.clone().into(), ..Pattern::default() };
    let mut simulation = alone(start.clone())?;
    let mut populations = Vec::new();
    // Most puffers have a short period, which is soon seen.
    for longest_period in [LONGEST_PERIOD / 8, LONGEST_PERIOD] {
        while populations.len() < 3 * longest_period {
            let population = simulation.population()?.to_i64().filter(|&cells| cells <= MOST_CELLS && go_on());
            let Some(population) = population else { return Ok(Nature::Irregular) };
            populations.push(population);
            simulation.advance(1)?;
        }
        match regular_growth(&populations, longest_period) {
            Some(growth) if growth.moments[0] != 0 => return Ok(Nature::LinearGrowth(growth.name())),
            Some(growth) => return large_object(&start, growth.period),
            None => {}
        }
    }
    Ok(Nature::Irregular)
}

/// The search's own threads keep the other cores busy.
pub(super) fn one_thread() -> Resources {
    Resources { engine: EngineKind::Cpu, threads: Some(1), ..Resources::default() }
}

pub(super) fn alone(pattern: Pattern) -> Result<Simulation> {
    Setup { pattern: Some(pattern), resources: one_thread(), ..Setup::default() }.start()
}

/// A population that gains the same in each `period`, from whichever generation.
struct Growth {
    period: usize,
    /// The period of that gain, which may vary from one generation to the next.
    gain_period: usize,
    /// Over one period, the sums of the changes in a `gain_period`, of their squares and of their cubes.
    moments: [i32; 3],
}

impl Growth {
    fn name(&self) -> String {
        let [gain, squares, cubes] = self.moments;
        format!("yl{}_{}_{gain}_{}", self.period, self.gain_period, md5_text(&format!("{squares}#{cubes}")))
    }
}

pub(super) fn md5_text(text: &str) -> String {
    format!("{:032x}", u128::from_be_bytes(Md5::digest(text).into()))
}

fn regular_growth(populations: &[i64], longest_period: usize) -> Option<Growth> {
    let gain = |from: usize, generations: usize| populations[from + generations] - populations[from];
    let gain_repeats =
        |period: usize, after: usize| (0..longest_period).all(|from| gain(from, period) == gain(from + after, period));
    let period = (1..longest_period).find(|&period| gain_repeats(period, period))?;
    let gain_period = (1..=period).find(|&after| gain_repeats(period, after))?;
    // apgsearch adds these up in 32 bits, and the name must be the same.
    let moment =
        |power| (0..period).map(|from| (gain(from, gain_period) as i32).wrapping_pow(power)).fold(0, i32::wrapping_add);
    Some(Growth { period, gain_period, moments: [1, 2, 3].map(moment) })
}

/// Cells whose population repeats, and which may be too large for the identifier.
fn large_object(start: &Pattern, population_period: usize) -> Result<Nature> {
    // An object that turns or flips as it goes has a longer period than its population.
    const MOST_TURNS: usize = 12;
    let rule = start.rule();
    let mut simulation = alone(start.clone())?;
    let mut phases = vec![simulation.cells(Rect::PLANE)?];
    let first = phases[0].bounds().unwrap_or_default();
    for period in 1..=(MOST_TURNS * population_period).clamp(LONGEST_PERIOD / 8, LONGEST_PERIOD) {
        simulation.advance(1)?;
        let cells = simulation.cells(Rect::PLANE)?;
        let Some(bounds) = cells.bounds() else { break };
        let is_in_phase = period % 2 == 0 || !rule.alternates();
        if is_in_phase && cells.moved(first.left - bounds.left, first.top - bounds.top) == phases[0] {
            let moves = bounds != first;
            let oversized = match period {
                _ if moves => format!("ov_q{period}"),
                1 => format!("ov_s{}", start.cells.positions().count()),
                _ => format!("ov_p{period}"),
            };
            let apgcode = name_object(rule, &phases, false, moves).map_or(oversized, |(apgcode, _)| apgcode);
            return Ok(Nature::Periodic(vec![apgcode]));
        }
        phases.push(cells);
    }
    Ok(Nature::Irregular)
}

/// The name for what keeps a soup from settling, if that is nothing regular. It goes by the power of time that its
/// `populations` follow, on average.
pub(super) fn name_of_irregular(populations: &[u64]) -> &'static str {
    const SPAN: usize = 8;
    let early = populations.len() / SPAN;
    let total = |looks: usize| populations[..looks].iter().sum::<u64>().max(1) as f64;
    match (total(SPAN * early) / total(early)).log(SPAN as f64) - 1.0 {
        ..0.15 => UNKNOWN,
        ..0.75 => "zz_REPLICATOR",
        ..1.25 => "zz_LINEAR",
        _ => EXPLOSIVE,
    }
}
