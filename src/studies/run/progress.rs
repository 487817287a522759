//! A run under way. Its board may go back to earlier generations, and past its goal, but its *front*, the furthest
//! generation that it has reached, only moves on. Series are recorded there, and that is the board that a checkpoint
//! is of, so neither ever loses progress.

use super::Watch;
use super::checkpoints::Checkpoints;
use super::film::Films;
use super::series::Series;
use crate::simulation::Simulation;
use crate::studies::Outcome;
use crate::studies::copies::Copies;
use crate::studies::stability::{Next, Search};
use num_bigint::BigUint;
use teem_core::board::OLDEST;
use teem_core::error::Result;
use teem_engines::Aging;
use teem_formats::record::{FilmRecord, Origin, RunRecord};

pub(super) struct Progress<'a> {
    pub watch: Watch<'a>,
    pub simulation: Simulation,
    /// There is one of the front whenever the board is elsewhere.
    pub copies: Copies,
    pub front: BigUint,
    pub origin: Origin,
    pub search: Option<Search>,
    pub series: Series<'a>,
    pub checkpoints: Option<Checkpoints>,
    /// The first generation of the run's film, if it may have to be made again.
    pub film_start: Option<BigUint>,
    /// Where the generations that decide the final ages begin. A checkpoint holds no ages, and so needs a copy of it.
    pub lead_in: Option<BigUint>,
}

/// The first of the generations that decide the ages at `generation`.
fn ages_begin_for(generation: &BigUint) -> BigUint {
    generation - generation.min(&OLDEST.into())
}

impl Progress<'_> {
    /// Takes the board to the end of the run, and returns how that is, or `None` if it was stopped.
    pub fn run(&mut self, films: &mut Films<'_>) -> Result<Option<Outcome>> {
        let Some(outcome) = self.find_outcome()? else { return Ok(None) };
        let end = outcome.since().unwrap_or(self.watch.goal).clone();
        let first = if self.simulation.keeps_ages() { self.lead_in_for(&end) } else { end.clone() };
        self.take_shortcut_to(&first)?;
        self.lead_in = (self.simulation.keeps_ages() && self.checkpoints.is_some()).then_some(first);
        self.keep_if_lead_in()?;
        self.thin_copies(true);
        films.record(&mut self.simulation);
        while *self.now() < end {
            let has_arrived = self.advance_with_ages(&films.next_after(self.now(), &end))?;
            films.record(&mut self.simulation);
            if !has_arrived {
                return Ok(None);
            }
        }
        self.series.rewind(&end);
        self.front = end;
        self.thin_copies(outcome == Outcome::Running);
        Ok(Some(outcome))
    }

    /// After a failure, the board may be anywhere, or half loaded.
    pub fn restore_front(&mut self) -> Result<()> {
        match self.copies.get(&self.front) {
            Some(_) => self.copies.restore(&mut self.simulation, &self.front),
            None => Ok(()),
        }
    }

    pub fn save(&mut self) -> Result<()> {
        let Some(checkpoints) = &self.checkpoints else { return Ok(()) };
        let (series, plot) = self.series.save();
        let film = self.film_start.clone().map(|first| FilmRecord { first });
        let search = self.search.as_ref().map(Search::record);
        let record = RunRecord { origin: self.origin.clone(), film, search, series, plot };
        checkpoints.save(&mut self.simulation, &self.front, &self.copies, record)
    }

    fn now(&self) -> &BigUint {
        self.simulation.generation()
    }

    /// A run that does not search is `Running`.
    fn find_outcome(&mut self) -> Result<Option<Outcome>> {
        loop {
            let generation = match self.search.as_ref().map(|search| search.next(&self.copies)) {
                Some(Next::Visit(generation)) => generation,
                Some(Next::End(outcome)) => return Ok(Some(outcome)),
                None => return Ok(Some(Outcome::Running)),
            };
            let watch = self.watch;
            if !watch.go_on(self.now()) {
                return Ok(None);
            }
            self.take_shortcut_to(&generation)?;
            if !self.advance_to(&generation, Aging::Skip)? {
                return Ok(None);
            }
            if let Some(search) = &mut self.search {
                search.look(&mut self.simulation, &mut self.copies, &mut || watch.go_on(&generation))?;
            }
            self.thin_copies(true);
        }
    }

    /// Where the ages at `end` can be counted from. Before the earliest board that there is, every cell is newborn.
    fn lead_in_for(&self, end: &BigUint) -> BigUint {
        let ideal = ages_begin_for(end);
        // Only a search goes a long way back for them. A run that is taken a little further has its old lead-in.
        let earliest = if self.search.is_some() { BigUint::ZERO } else { ages_begin_for(&ideal) };
        let can_go_back = self.copies.first_within(&earliest..=&ideal).is_some();
        if *self.now() <= ideal || can_go_back {
            return ideal;
        }
        self.copies.first_within(ideal..).unwrap_or(self.now()).min(self.now()).clone()
    }

    fn thin_copies(&mut self, for_the_search: bool) {
        let mut wanted = Vec::from_iter(self.film_start.iter().chain(&self.lead_in).cloned());
        if *self.now() != self.front {
            wanted.push(self.front.clone());
        }
        if let Some(search) = self.search.as_ref().filter(|_| for_the_search) {
            wanted.extend(search.wanted(&self.copies));
            wanted.extend(self.simulation.keeps_ages().then(|| ages_begin_for(&search.earliest())));
        }
        self.copies.thin(&wanted);
    }

    fn take_shortcut_to(&mut self, generation: &BigUint) -> Result<()> {
        let Some(copy) = self.copies.shortcut(self.now(), generation) else { return Ok(()) };
        self.keep_if_front()?;
        self.copies.restore(&mut self.simulation, &copy)
    }

    fn keep_if_front(&mut self) -> Result<()> {
        if *self.now() == self.front { self.copies.keep(&mut self.simulation) } else { Ok(()) }
    }

    fn keep_if_lead_in(&mut self) -> Result<()> {
        if self.lead_in.as_ref() == Some(self.now()) { self.copies.keep(&mut self.simulation) } else { Ok(()) }
    }

    /// Only the last generations decide the ages, so those before them run at full speed. It says whether it got there.
    fn advance_with_ages(&mut self, end: &BigUint) -> Result<bool> {
        if !self.simulation.keeps_ages() {
            return self.advance_to(end, Aging::Skip);
        }
        let start = self.now().clone();
        if self.advance_to(&ages_begin_for(end), Aging::Skip)? && self.advance_to(end, Aging::Track)? {
            return Ok(true);
        }
        // Once ages have been skipped, stopping at once would leave them wrong in the picture.
        if start < ages_begin_for(end) && start < *self.now() && *self.now() == self.front {
            let last = (self.now() + OLDEST).min(end.clone());
            while *self.now() < last {
                self.advance_some(&last, Aging::Track)?;
            }
        }
        Ok(false)
    }

    /// Says whether it got there.
    fn advance_to(&mut self, generation: &BigUint, aging: Aging) -> Result<bool> {
        while self.now() < generation {
            if !self.watch.go_on(self.now()) {
                return Ok(false);
            }
            self.advance_some(generation, aging)?;
            if self.checkpoints.as_ref().is_some_and(Checkpoints::is_due) && self.now() != self.watch.goal {
                let saved = self.save();
                self.checkpoints.as_mut().expect("one was due").note_save(saved);
            }
        }
        Ok(true)
    }

    /// Works for a moment, and stops at the first generation where there is something to do.
    fn advance_some(&mut self, end: &BigUint, aging: Aging) -> Result<()> {
        let now = self.now().clone();
        if now >= *self.watch.goal {
            self.keep_if_front()?;
            return self.simulation.advance_some(&(end - now), aging).map(drop);
        }
        let stops = [Some(self.watch.goal), Some(&self.front), self.lead_in.as_ref()].into_iter().flatten();
        let stop = stops.filter(|&stop| *stop > now).fold(end, Ord::min).clone();
        if now < self.front {
            self.simulation.advance_some(&(stop - now), aging)?;
        } else if aging == Aging::Skip && self.series.advance_recording(&mut self.simulation, &stop)? {
            self.front = self.now().clone();
        } else {
            let stop = self.series.next_after(&now).into_iter().fold(stop, Ord::min);
            if self.simulation.advance_some(&(stop - now), aging)?.bits() > 0 {
                self.front = self.now().clone();
                self.series.record_if_due(&mut self.simulation)?;
            }
        }
        self.keep_if_lead_in()
    }
}
