//! Noticing that the board on the screen has begun to repeat.
//!
//! Any two generations that happen to be shown with the same digest are a lead. A second simulation
//! follows it up in the background, so the one on the screen never has to go back. On the plane, where
//! things can also end without repeating, the second simulation searches ahead instead.

use super::history::{Cause, Moment, Route};
use super::objects::is_wanted;
use crate::engine::choice::Resources;
use crate::simulation::Simulation;
use crate::studies::{Outcome, confirm_repeat, until_stable};
use num_traits::ToPrimitive;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::platform::threads::{self, JoinHandle};

/// The plane is searched this many times as far as the board has run, within the two limits.
const SEARCH_AHEAD: u64 = 4;
const SHORTEST_SEARCH: u64 = 1024;
const LONGEST_SEARCH: u64 = 1 << 62;

/// On a running board, looks are this many times as far apart as one takes.
const TIME_BETWEEN_LOOKS: u32 = 30;

/// What a follow-up checks. Generations count from the last edit.
enum Lead {
    /// The board at generation `first` seems to come back `interval` later.
    Repeat { first: u64, interval: u64 },
    /// It may end by this generation.
    Within(u64),
}

/// A second simulation, on a thread of its own.
struct FollowUp {
    thread: JoinHandle<Result<Outcome>>,
    /// The thread stops when this is dropped.
    _wanted: Arc<()>,
}

/// What is known of the end of the run. An edit starts it afresh.
pub struct Watch {
    /// The board at its last edit.
    start: Moment,
    /// For each digest, the generation since `start` at which it was seen.
    seen: HashMap<[u32; 2], u64>,
    next_look: Instant,
    /// How far from `start` the plane has been searched.
    searched_to: u64,
    follow_up: Option<FollowUp>,
    outcome: Option<Outcome>,
}

impl Watch {
    pub fn new(present: &Moment) -> Self {
        let start = present.at(present.origin_generation().clone());
        Self { start, seen: HashMap::new(), next_look: Instant::now(), searched_to: 0, follow_up: None, outcome: None }
    }

    /// While the board is `running`, it looks only as often as costs little.
    pub fn look(&mut self, simulation: &mut Simulation, present: &Moment, running: bool) -> Result<()> {
        const MOST_SEEN: usize = 1 << 18;
        const NEGLIGIBLE: Duration = Duration::from_millis(2);
        if !self.start.shares_origin(present) {
            *self = Self::new(present);
        }
        let started = Instant::now();
        let Some(now) = (&present.generation - &self.start.generation).to_u64() else { return Ok(()) };
        if self.outcome.is_some() || self.follow_up.is_some() || (running && started < self.next_look) {
            return Ok(());
        }
        if simulation.facts().grid.is_endless() {
            if now >= self.searched_to {
                self.searched_to =
                    now.saturating_mul(SEARCH_AHEAD).clamp(SHORTEST_SEARCH, LONGEST_SEARCH).next_power_of_two();
                self.start_follow_up(simulation, Lead::Within(self.searched_to));
            }
            return Ok(());
        }
        if self.seen.len() == MOST_SEEN {
            // Keeping a random half lets a few old digests live long, which is what a long period needs.
            self.seen.retain(|_, _| rand::random());
        }
        let earlier = *self.seen.entry(simulation.fingerprint()?).or_insert(now);
        if earlier != now {
            self.start_follow_up(simulation, Lead::Repeat { first: earlier.min(now), interval: earlier.abs_diff(now) });
        }
        if started.elapsed() > NEGLIGIBLE {
            self.next_look = started + TIME_BETWEEN_LOOKS * started.elapsed();
        }
        Ok(())
    }

    fn start_follow_up(&mut self, simulation: &Simulation, lead: Lead) {
        let start = self.start.clone();
        let resources = simulation.spare_resources().for_another_thread();
        let wanted = Arc::new(());
        let still_wanted = Arc::downgrade(&wanted);
        let work = move || follow_up(&start, &resources, lead, &|| is_wanted(&still_wanted));
        self.follow_up = threads::spawn(work).ok().map(|thread| FollowUp { thread, _wanted: wanted });
    }

    pub fn is_following_up(&self) -> bool {
        self.follow_up.is_some()
    }

    pub fn has_news(&self) -> bool {
        self.follow_up.as_ref().is_some_and(|follow_up| follow_up.thread.is_finished())
    }

    /// How the board has ended, once the present has got that far.
    pub fn outcome(&mut self, present: &Moment) -> Option<Outcome> {
        if !self.start.shares_origin(present) {
            *self = Self::new(present);
        }
        if let Some(FollowUp { thread, .. }) = self.follow_up.take_if(|follow_up| follow_up.thread.is_finished()) {
            match thread.join() {
                Ok(Ok(Outcome::Running)) => self.seen.clear(),
                Ok(Ok(outcome)) => self.outcome = Some(outcome),
                // With no room for a second board, the end goes unannounced.
                _ => self.outcome = Some(Outcome::Running),
            }
        }
        // A board that was empty from the start has not died out.
        let was_empty = Outcome::Extinct { since: self.start.generation.clone() };
        self.outcome.clone().filter(|outcome| {
            *outcome != was_empty && outcome.since().is_some_and(|since| *since <= present.generation)
        })
    }
}

fn follow_up(start: &Moment, resources: &Resources, lead: Lead, wanted: &dyn Fn() -> bool) -> Result<Outcome> {
    let Route { snapshot, legs } = Route::to(start, None, &Default::default());
    let mut simulation = Simulation::new(&snapshot.expect("with no present, a route has a snapshot"), resources, None)?;
    for leg in legs {
        if let Cause::Edit(change, _) = &leg.origin.cause {
            change.apply(&mut simulation)?;
        }
        simulation.advance_while(&(&leg.generation - simulation.generation()), |_| wanted())?;
        if !wanted() {
            return Ok(Outcome::Running);
        }
    }
    let start = simulation.snapshot()?;
    match lead {
        Lead::Repeat { first, interval } => {
            confirm_repeat(&mut simulation, &start, (first, interval), &mut |_| wanted())
        }
        Lead::Within(limit) => until_stable(&mut simulation, &start, limit, &mut |_| wanted()),
    }
}
