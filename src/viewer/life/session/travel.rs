//! Moving a session's board through time.

use super::change::Change;
use super::history::{Cause, Moment, Route};
use super::link::Journey;
use super::messages::Event;
use super::state::Session;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::atomic::Ordering;
use std::time::Duration;
use teem_core::board::{OLDEST, Soup};
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;
use teem_core::platform::Instant;

/// How long a journey goes between frames, and about how long a replay from a keyframe takes.
const LEG_TIME: Duration = Duration::from_millis(250);

/// On the plane, exact ages need single generations. They are given up above this many generations a second, and
/// for an advance whose length has more than this many bits.
const FASTEST_WITH_AGES: f64 = 1000.0;
const MOST_BITS_WITH_AGES: u64 = 12;

/// Keyframes are at least this many times as far apart as one takes to make.
const TIME_BETWEEN_KEYFRAMES: u32 = 20;

/// A long replay for a step back leaves a keyframe this many generations before its end.
const KEYFRAME_LEAD: u32 = 4 * OLDEST as u32;

/// Longer steps back would pass that keyframe too soon for it to help.
const LONGEST_STRIDE_WITH_A_LEAD: u64 = 32;

impl Session {
    /// Advances by up to `generations`, and returns how many it did. `go_on` hears how many are done.
    pub fn advance(&mut self, generations: &BigUint, go_on: impl Fn(&BigUint) -> bool) -> Result<BigUint> {
        let started = Instant::now();
        let is_fast =
            self.running && self.recording.is_none() && self.pace.speed * self.stride() as f64 > FASTEST_WITH_AGES;
        let is_long = generations.bits() > MOST_BITS_WITH_AGES;
        self.simulation.skips_ages = self.simulation.facts().grid.is_endless() && (is_fast || is_long);
        // The first call always lets it begin, so that every attempt gets somewhere.
        let mut has_begun = false;
        let outcome = self.simulation.advance_while(generations, |done| {
            let may_go_on = !has_begun || go_on(done);
            has_begun = true;
            may_go_on
        });
        let done = self.simulation.generation() - &self.history.present.generation;
        self.history.present.generation += &done;
        outcome?;
        self.until_keyframe = self.until_keyframe.saturating_sub(started.elapsed());
        if self.until_keyframe.is_zero() {
            self.take_keyframe()?;
        }
        Ok(done)
    }

    fn take_keyframe(&mut self) -> Result<()> {
        let started = Instant::now();
        let grid = self.simulation.facts().grid;
        let bytes = || grid.bounds().area() / u64::from(u8::BITS);
        // The budget has to hold at least two.
        if grid.is_endless() || bytes() <= self.history.budget as u64 / 2 {
            self.history.add_keyframe(self.simulation.snapshot()?);
        }
        self.until_keyframe = LEG_TIME.max(TIME_BETWEEN_KEYFRAMES * started.elapsed());
        Ok(())
    }

    /// Makes `target` the present, unless the user halts the journey.
    pub fn travel_to(&mut self, target: &Moment) -> Result<()> {
        if let Some(patches) = self.history.patches_back_to(target) {
            for patch in patches.into_iter().filter(|patch| patch.rect.area() > 0) {
                self.simulation.fill(patch.rect, Soup::EMPTY)?;
                self.simulation.paint(&patch.cells, (0, 0), true)?;
            }
            self.history.present = target.clone();
            return Ok(());
        }
        *self.shared.journey() = Some(Journey { began: Instant::now(), share: 0.0 });
        let outcome = self.follow(Route::to(target, Some(&self.history.present), &self.history.keyframes));
        *self.shared.journey() = None;
        outcome
    }

    fn follow(&mut self, Route { snapshot, legs }: Route) -> Result<()> {
        if let Some(snapshot) = snapshot {
            self.simulation.restore(&snapshot)?;
            self.history.present = legs[0].at(snapshot.facts.generation);
        }
        let mut last_shown = Instant::now();
        let first = self.history.present.generation.clone();
        let length = (&legs[legs.len() - 1].generation - &first).to_f64().unwrap_or(f64::INFINITY);
        for (index, leg) in legs.iter().enumerate() {
            if index > 0
                && let Cause::Edit(change, _) = &leg.origin.cause
            {
                change.apply(&mut self.simulation)?;
                self.history.present.origin = leg.origin.clone();
            }
            while self.history.present.generation < leg.generation && !self.shared.halt.load(Ordering::Relaxed) {
                let left = &leg.generation - &self.history.present.generation;
                let shared = self.shared.clone();
                let behind = &self.history.present.generation - &first;
                let in_time = |done: &BigUint| {
                    let share = (&behind + done).to_f64().unwrap_or(0.0) / length;
                    shared.journey().iter_mut().for_each(|journey| journey.share = share as f32);
                    last_shown.elapsed() < LEG_TIME && !shared.halt.load(Ordering::Relaxed)
                };
                self.advance(&left, in_time)?;
                if self.history.present.generation < leg.generation {
                    self.publish(true)?;
                    last_shown = Instant::now();
                }
            }
            if self.history.present.generation < leg.generation {
                break;
            }
        }
        Ok(())
    }

    /// The history is all on the host, so it outlives a GPU.
    pub fn replay_on_cpu(&mut self) -> Result<()> {
        let target = self.history.present.clone();
        let Route { snapshot, legs } = Route::to(&target, None, &self.history.keyframes);
        let snapshot = snapshot.expect("with no present, a route has a snapshot");
        self.simulation.restore_on_cpu(&snapshot)?;
        self.history.present = legs[0].at(snapshot.facts.generation);
        self.travel_to(&target)
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(target) = self.history.undo.pop_back() else { return Ok(()) };
        if let Cause::Edit(Change::Select { from, .. }, _) = self.history.present.origin.cause
            && !target.shares_origin(&self.history.present)
        {
            self.shared.announce(Event::Selected(from));
        }
        self.history.redo.push(self.history.present.clone());
        self.travel_to(&target)
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(target) = self.history.redo.pop() else { return Ok(()) };
        if let Cause::Edit(Change::Select { to, .. }, _) = target.origin.cause
            && !target.shares_origin(&self.history.present)
        {
            self.shared.announce(Event::Selected(to));
        }
        self.history.undo.push_back(self.history.present.clone());
        self.travel_to(&target)
    }

    /// Goes to a generation of the present run. Undo comes back from there.
    pub fn go_to(&mut self, generation: &BigUint) -> Result<()> {
        let target = self.history.present.in_same_run(generation).ok_or_else(|| {
            Error::invalid(format!(
                "This board begins at generation {}",
                grouped(self.history.present.first_generation())
            ))
        })?;
        if *generation != self.history.present.generation {
            self.history.mark();
        }
        self.travel_to(&target)
    }

    /// Looks for the end of the run after `step`, and before it too if the board has just been edited.
    pub fn watched<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.history.present.generation == *self.history.present.origin_generation() {
            self.watch.look(&mut self.simulation, &self.history.present, self.running)?;
        }
        let result = step(self)?;
        self.watch.look(&mut self.simulation, &self.history.present, self.running)?;
        Ok(result)
    }

    pub fn step_forward(&mut self) -> Result<()> {
        let target = self.history.present.at(&self.history.present.generation + self.stride());
        self.watched(|session| session.travel_to(&target))
    }

    pub fn step_back(&mut self) -> Result<()> {
        let present = self.history.present.clone();
        if present.generation == *present.first_generation() {
            return Ok(());
        }
        let distance = BigUint::from(self.stride()).min(&present.generation - present.first_generation());
        let target = present.in_same_run(&(&present.generation - distance)).expect("it is within the run");
        if !target.shares_origin(&present) {
            self.history.mark();
        }
        // One step back is often the first of many, so a long replay leaves a keyframe near its end.
        let route = Route::to(&target, None, &self.history.keyframes);
        let is_long = route.snapshot.is_some_and(|from| from.facts.generation + 2 * KEYFRAME_LEAD < target.generation);
        if is_long && self.stride() <= LONGEST_STRIDE_WITH_A_LEAD {
            let near_the_end = target.in_same_run(&(&target.generation - KEYFRAME_LEAD));
            self.travel_to(&near_the_end.expect("it is past the snapshot"))?;
            self.take_keyframe()?;
        }
        self.travel_to(&target)
    }

    /// Goes back to the first generation, with the rule and board that the user has chosen since.
    pub fn reset(&mut self) -> Result<()> {
        let chosen = self.simulation.facts().clone();
        self.restart_doubling();
        self.go_to(&self.history.present.first_generation().clone())?;
        if self.simulation.facts().rule != chosen.rule {
            self.apply(Change::Rule(chosen.rule))?;
        }
        if self.simulation.facts().grid != chosen.grid {
            self.apply(Change::Grid(chosen.grid))?;
        }
        Ok(())
    }
}
