//! Finding the first generation of a repeat that a search has found.

use super::search::{Next, Search};
use super::settled::Model;
use crate::simulation::Simulation;
use crate::studies::Outcome;
use crate::studies::copies::Copies;
use num_bigint::BigUint;
use teem_core::error::{Error, Result};
use teem_formats::record::{Bisection, Repeat};

impl Search {
    pub(super) fn next_of_bisection(&self, bisection: &Bisection, copies: &Copies) -> Next {
        if bisection.earliest == bisection.latest || bisection.earliest + bisection.period > self.limit {
            return Next::End(self.outcome(bisection));
        }
        let middle = self.middle(bisection, copies);
        Next::Visit(match bisection.repeat {
            Repeat::Ash { modelled_at } if self.model.is_none() => self.absolute(modelled_at),
            Repeat::Whole { .. } if copies.get(&middle).is_some() => middle + bisection.period,
            _ => middle,
        })
    }

    /// The generation that is tested next.
    fn middle(&self, &Bisection { ref repeat, earliest, latest, .. }: &Bisection, copies: &Copies) -> BigUint {
        // A cycle lasts once it has begun, so any generation will do, and one with a copy costs nothing to reach.
        // A pattern might equal its ash by chance and then leave it, so there the answer could depend on the choice.
        let is_free = !matches!(repeat, Repeat::Ash { .. });
        let kept = copies.first_within(self.absolute(earliest + 1)..self.absolute(latest)).filter(|_| is_free);
        kept.cloned().unwrap_or_else(|| self.absolute(earliest.midpoint(latest)))
    }

    pub(super) fn bisect(
        &mut self,
        mut bisection: Bisection,
        simulation: &mut Simulation,
        copies: &mut Copies,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<Bisection> {
        let generation = self.middle(&bisection, copies);
        let middle = self.relative(&generation);
        let is_final = match (&bisection.repeat, &self.model, copies.get(&generation)) {
            (Repeat::Empty, ..) => simulation.population()? == BigUint::ZERO,
            (Repeat::Whole { .. }, _, Some(earlier)) => simulation.recurrence_of(earlier)?.is_some(),
            (Repeat::Whole { .. }, _, None) => return copies.keep(simulation).map(|()| bisection),
            (&Repeat::Ash { modelled_at }, Some(model), _) => {
                simulation.unmarked_board().to_tree()?.matches(&model.after(middle as i64 - modelled_at as i64))
            }
            // A checkpoint does not hold the model, so it is made again.
            (Repeat::Ash { .. }, None, _) => {
                self.model = Model::of(simulation, go_on)?;
                if self.model.is_none() && go_on() {
                    return Err(Error::pattern("the checkpoint says that its pattern has settled, and it has not"));
                }
                return Ok(bisection);
            }
        };
        if is_final {
            bisection.latest = middle;
        } else {
            // The next test starts from here.
            if *simulation.generation() == generation {
                copies.keep(simulation)?;
            }
            bisection.earliest = middle + 1;
        }
        Ok(bisection)
    }

    fn outcome(&self, &Bisection { period, ref repeat, latest, .. }: &Bisection) -> Outcome {
        let since = self.absolute(latest);
        match repeat {
            _ if latest + period > self.limit => Outcome::Running,
            Repeat::Empty => Outcome::Extinct { since },
            Repeat::Ash { .. } => Outcome::Settled { since, period },
            Repeat::Whole { dx, dy } if dx.bits() > 0 || dy.bits() > 0 => {
                Outcome::Spaceship { since, period, displacement: (dx.clone(), dy.clone()) }
            }
            Repeat::Whole { .. } if period == 1 => Outcome::Still { since },
            Repeat::Whole { .. } => Outcome::Cycle { since, period },
        }
    }
}
