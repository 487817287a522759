//! Copies of one board at some of its generations, from which any later generation can be made again.

use crate::simulation::{Facts, Simulation, Snapshot};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::RangeBounds;
use teem_core::board::Content;
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;

#[derive(Default)]
pub(super) struct Copies(BTreeMap<BigUint, Content>);

impl Copies {
    pub fn insert(&mut self, generation: BigUint, content: Content) {
        self.0.entry(generation).or_insert(content);
    }

    /// Copies the present board, unless that has been done.
    pub fn keep(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.get(simulation.generation()).is_none() {
            let content = simulation.board().copy()?;
            self.insert(simulation.generation().clone(), content);
        }
        Ok(())
    }

    /// Copies the present board, in place of any copy of its generation.
    pub fn replace(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.0.remove(simulation.generation());
        self.keep(simulation)
    }

    pub fn get(&self, generation: &BigUint) -> Option<&Content> {
        self.0.get(generation)
    }

    /// The earliest first.
    pub fn within(
        &self,
        generations: impl RangeBounds<BigUint>,
    ) -> impl DoubleEndedIterator<Item = (&BigUint, &Content)> {
        self.0.range(generations)
    }

    pub fn first_within(&self, generations: impl RangeBounds<BigUint>) -> Option<&BigUint> {
        self.within(generations).next().map(|(generation, _)| generation)
    }

    fn last_up_to(&self, generation: &BigUint) -> Option<&BigUint> {
        self.0.range(..=generation).next_back().map(|(generation, _)| generation)
    }

    /// Keeps only the nearest copy at or before each of the `wanted` generations.
    pub fn thin(&mut self, wanted: &[BigUint]) {
        let kept: Vec<_> = wanted.iter().filter_map(|generation| self.last_up_to(generation)).cloned().collect();
        self.0.retain(|generation, _| kept.contains(generation));
    }

    pub fn drop_after(&mut self, last: &BigUint) {
        self.0.retain(|generation, _| generation <= last);
    }

    /// The copy from which `target` is best reached, unless that is best done from the `present` generation.
    pub fn shortcut(&self, present: &BigUint, target: &BigUint) -> Option<BigUint> {
        match self.last_up_to(target) {
            nearest if present <= target => nearest.filter(|&nearest| nearest > present).cloned(),
            // With no copy, the attempt to restore one says so.
            nearest => Some(nearest.unwrap_or(target).clone()),
        }
    }

    pub fn restore(&self, simulation: &mut Simulation, generation: &BigUint) -> Result<()> {
        let missing =
            || Error::pattern(format!("the checkpoint lacks generation {}, which its run needs", grouped(generation)));
        let content = self.get(generation).ok_or_else(missing)?.clone();
        let facts = Facts { generation: generation.clone(), ..simulation.facts().clone() };
        simulation.restore(&Snapshot { facts, content })
    }
}
