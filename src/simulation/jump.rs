//! Jumping over whole periods of a board that repeats, so that a run takes no longer for a later goal.
//!
//! A long step notes the board's fingerprint from time to time, for a small share of its time. The gaps between those
//! looks grow by one each time, so that two of them soon meet the same phase of any period. A fingerprint that comes
//! back is only a lead: the cells are copied, and must come back after the same interval.

use super::Simulation;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::HashMap;
use std::time::Duration;
use teem_core::board::Content;
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_engines::board::Displacement;
use teem_engines::{Aging, EngineKind};

/// The generations between the first two looks. On a packed board a look costs about as much as twenty.
const FIRST_GAP: u64 = 1024;

/// A step is worth a look, or a lead worth confirming, if so many gaps or intervals of it are left.
const LEAST_GAIN: u64 = 4;

/// Stepping takes at least this many times as long as looking.
const STEPPING_PER_LOOKING: u32 = 50;

const MOST_FINGERPRINTS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Repeats {
    knowledge: Knowledge,
    /// The generation of each.
    fingerprints: HashMap<[u32; 2], BigUint>,
    looks: u64,
    /// The generation of the next look, once one has been granted.
    due: Option<BigUint>,
    time_looking: Duration,
    /// The last fingerprint had been seen, but too long before to jump by. A sleeping board leaps that far between looks.
    is_eager: bool,
}

#[derive(Default)]
enum Knowledge {
    #[default]
    None,
    /// These cells are expected back at the next look.
    Lead(Content, u64),
    Recurs(u64, Displacement),
}

impl Repeats {
    /// The cells or the rule have been changed.
    pub fn forget(&mut self) {
        *self = Self { time_looking: self.time_looking, ..Self::default() };
    }
}

impl Simulation {
    pub(super) fn step_or_jump(&mut self, most: &BigUint) -> Result<BigUint> {
        if let Knowledge::Recurs(interval, displacement) = &self.repeats.knowledge {
            let times = most / *interval;
            if times == BigUint::ZERO {
                return self.step(most, Aging::Skip);
            }
            let generations = &times * *interval;
            let times = BigInt::from(times);
            self.move_cells(&(&displacement.0 * &times), &(&displacement.1 * &times))?;
            self.facts.generation += &generations;
            return Ok(generations);
        }
        let Some(due) = self.next_look(most) else { return self.step(most, Aging::Skip) };
        let done = self.step(&(&due - self.generation()).min(most.clone()), Aging::Skip)?;
        if *self.generation() == due {
            let start = Instant::now();
            // Jumping is only a saving. Where there is no room for a copy, the run goes on without it.
            if let Err(error) = self.look(&(most - &done)) {
                log::debug!("cannot look for a repeat: {error}");
            }
            self.repeats.time_looking += start.elapsed();
        }
        Ok(done)
    }

    fn next_look(&mut self, most: &BigUint) -> Option<BigUint> {
        // HashLife makes jumps of its own, and the reference is there to step every generation.
        let jumps = match self.resources.asked_for() {
            EngineKind::Reference | EngineKind::Hashlife => false,
            EngineKind::Auto => !self.facts.grid.is_plane(),
            _ => true,
        };
        let repeats = &mut self.repeats;
        // Steps of another kind may have passed it.
        if repeats.due.take_if(|due| *due <= self.facts.generation).is_some() {
            repeats.knowledge = Knowledge::None;
        }
        let gap = FIRST_GAP + repeats.looks;
        let is_affordable = repeats.is_eager || repeats.time_looking * STEPPING_PER_LOOKING <= self.stepping_time;
        if jumps && repeats.due.is_none() && is_affordable && *most >= BigUint::from(LEAST_GAIN * gap) {
            repeats.due = Some(&self.facts.generation + gap);
        }
        repeats.due.clone()
    }

    /// `left` is how many more generations are wanted.
    fn look(&mut self, left: &BigUint) -> Result<()> {
        self.repeats.due = None;
        self.repeats.looks += 1;
        if let Knowledge::Lead(cells, interval) = std::mem::take(&mut self.repeats.knowledge) {
            if let Some(displacement) = self.board().recurrence_of(&cells)? {
                log::info!("the board comes back after {interval} generations, so the run jumps ahead");
                self.repeats.knowledge = Knowledge::Recurs(interval, displacement);
            }
            return Ok(());
        }
        if self.repeats.fingerprints.len() == MOST_FINGERPRINTS {
            self.repeats.fingerprints.clear();
        }
        let fingerprint = self.fingerprint()?;
        let earlier = self.repeats.fingerprints.insert(fingerprint, self.facts.generation.clone());
        let interval = earlier.map(|earlier| (self.generation() - earlier).to_u64());
        self.repeats.is_eager = interval == Some(None);
        let interval = interval.flatten();
        // Where rules alternate, a jump must keep the parity.
        let interval =
            interval.and_then(|interval| interval.checked_next_multiple_of(1 + u64::from(self.rule().alternates())));
        if let Some(interval) = interval.filter(|&interval| BigUint::from(interval) * LEAST_GAIN <= *left) {
            self.repeats.knowledge = Knowledge::Lead(self.board().copy()?, interval);
            self.repeats.due = Some(self.generation() + interval);
        }
        Ok(())
    }

    fn move_cells(&mut self, dx: &BigInt, dy: &BigInt) -> Result<()> {
        if dx.bits() == 0 && dy.bits() == 0 {
            return Ok(());
        }
        let mut tree = self.board().to_tree()?;
        tree.translate(dx, dy);
        self.world.load(&Content::Tree(tree.into()))
    }
}

#[cfg(test)]
mod tests {
    use crate::simulation::Setup;
    use teem_core::board::Size;
    use teem_formats::Pattern;

    #[test]
    fn an_edit_ends_the_jumps() {
        let block = Pattern::builtin("block").unwrap();
        let mut simulation = Setup::new().pattern(block).size(Size::square(32)).start().unwrap();
        simulation.advance(1 << 60).unwrap();
        let lone_cell = [(9, 9)].into_iter().collect();
        simulation.paint(&lone_cell, (0, 0), true).unwrap();
        simulation.advance(1 << 60).unwrap();
        assert_eq!(simulation.population().unwrap(), 4u8.into());
    }
}
