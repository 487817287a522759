//! A series that is kept in memory.

use super::{Gauge, Measuring, Readings};
use crate::simulation::Simulation;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use teem_core::error::{Error, Result};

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
