//! Stepping the plane in each of its three ways, and going from one to another.

use super::costs::{Activity, Costs, Outlook};
use super::dense::Finished;
use super::resident::Resident;
use super::round::Round;
use super::{LEAST_TOLERATED_BYTES, Plane};
use crate::EngineKind;
use crate::sleep::Tiles;
use crate::world::SLICE;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;
use teem_core::board::{Extent, Rect, Tree};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::platform::memory::room_under_ulimits;

/// The same rectangle, if a round's margins about it would still have 64-bit positions.
fn within_reach(extent: &Extent) -> Option<Rect> {
    extent.near().filter(|&rect| Rect::PLANE.grown(-1 << 32).encloses(rect))
}

impl Plane {
    /// Taking the lowest bit first makes the steps double, and keeps them in phase with earlier ones.
    pub(super) fn hash(&mut self, most: &BigUint, time: Duration) -> Result<BigUint> {
        self.leave_tiles();
        let started = Instant::now();
        let mut done = BigUint::ZERO;
        while done < *most && (done.bits() == 0 || started.elapsed() < time) {
            let exponent = self.exponent.min((most - &done).trailing_zeros().unwrap_or(0) as u32);
            match self.hashlife.step(exponent, Some(started + time)) {
                Ok(true) => {
                    done += BigUint::from(1u8) << exponent;
                    self.exponent = self.exponent.max(exponent + 1);
                }
                Ok(false) => break,
                Err(_) if self.hashlife.lent_bytes > 0 => self.dense.release(&mut self.hashlife),
                // A shorter step needs less memory.
                Err(_) if exponent > 0 => self.exponent = exponent / 2,
                Err(_) if done.bits() > 0 => break,
                Err(error) => return Err(error),
            }
        }
        self.time_in_hashlife += started.elapsed();
        self.activity.take_if(|_| done.bits() > 0);
        Ok(done)
    }

    /// Brings the tree up to date.
    pub(super) fn tree(&mut self) -> &mut Tree {
        if let Some(resident) = self.resident.as_mut().filter(|resident| resident.is_ahead()) {
            let started = Instant::now();
            let was_over = self.hashlife.tree.store.size_in_bytes() > self.tolerated_bytes;
            resident.update_tree(&mut self.hashlife, self.tolerated_bytes);
            if was_over {
                self.tolerate_more();
            }
            self.unreported += started.elapsed();
        }
        &mut self.hashlife.tree
    }

    fn tolerate_more(&mut self) {
        self.tolerated_bytes = LEAST_TOLERATED_BYTES.max(4 * self.hashlife.tree.store.size_in_bytes());
    }

    pub(super) fn leave_tiles(&mut self) {
        self.tree();
        if self.resident.take().is_some() {
            self.hashlife.lent_bytes = 0;
        }
    }

    /// Forgets what stepping has shown, since the pattern or the rule is about to change.
    pub(super) fn start_afresh(&mut self) {
        self.leave_tiles();
        self.activity = None;
        self.too_many_tiles = u64::MAX;
        self.packed_generations = 0;
    }

    fn run_tiles(&mut self, most: u64) -> Result<u64> {
        let resident = match &mut self.resident {
            Some(resident) => resident,
            None => {
                log::debug!("the pattern goes to sleeping tiles");
                self.dense.release(&mut self.hashlife);
                let tiles = self.activity.map_or(0, |activity| activity.tiles);
                if Tiles::bytes_for(tiles, &self.rule) > Resident::allowance(&self.hashlife) / 2 {
                    self.hashlife.tidy(0)?;
                }
                let crew = self.crew.clone();
                self.resident.insert(Resident::new(&self.hashlife, self.grid, &self.rule, self.config.tile, crew)?)
            }
        };
        let done = resident.advance(most, &mut self.hashlife, Instant::now() + SLICE)?;
        if done > 0 {
            self.activity = self.activity.map(|activity| activity.in_tiles(&resident.tiles));
        }
        // An empty tree goes any distance at once.
        if resident.is_ahead() && resident.tiles.count() + resident.tiles.escaped_ships() == 0 {
            self.leave_tiles();
        }
        Ok(done)
    }

    /// Starts a round in a job of `most` generations, and goes on with it.
    pub(super) fn run_packed(&mut self, round: &Round, most: u64, deadline: Option<Instant>) -> Result<u64> {
        let used = self.hashlife.tree.store.size_in_bytes();
        if used > self.tolerated_bytes.min(self.hashlife.bytes_left()) {
            self.hashlife.tidy(0)?;
            self.tolerate_more();
        }
        // A soup soon goes to tiles, so `auto` bets on no more packed generations than there have been.
        // Under a limit on addresses it must not: drivers that were loaded later would take room that was counted on.
        const SHORTEST_BET: u64 = 2048;
        let is_a_bet = self.asked == EngineKind::Auto
            && room_under_ulimits() == u64::MAX
            && self.activity.is_some_and(|activity| activity.is_a_young_soup);
        let job = if is_a_bet { most.min(self.packed_generations.max(SHORTEST_BET)) } else { most };
        self.dense.start_round(round, job, &mut self.hashlife, &self.rule)?;
        self.go_on_with_round(deadline)
    }

    pub(super) fn go_on_with_round(&mut self, deadline: Option<Instant>) -> Result<u64> {
        let Some(Finished { generations, changed_blocks }) =
            self.dense.go_on(&mut self.hashlife, &self.rule, deadline)?
        else {
            return Ok(0);
        };
        self.packed_generations += generations;
        let tree = &self.hashlife.tree;
        self.activity = self.activity.map(|activity| activity.after_a_round(tree, changed_blocks));
        Ok(generations)
    }

    /// Runs all the cells on a packed board, wherever they are.
    fn pack_all(&mut self, most: u64) -> Result<u64> {
        self.leave_tiles();
        let Some(extent) = self.hashlife.tree.extent() else { return Ok(most) };
        if let Some(bounds) = within_reach(&extent) {
            return self.run_packed(&self.round_over(bounds, most), most, Some(Instant::now() + SLICE));
        }
        // A pause would show the cells in the wrong place.
        let (x, y) = self.hashlife.tree.move_near_origin(self.grid.endless_axes(), self.rule.is_triangular());
        let bounds = self.hashlife.tree.extent().unwrap_or_default().clamped();
        let done = self.run_packed(&self.round_over(bounds, most), most, None);
        self.hashlife.tree.translate(&x, &y);
        done
    }

    fn round_over(&self, bounds: Rect, most: u64) -> Round {
        // Listing more would take much memory.
        const MOST_BLOCKS_IN_A_TUBE: u64 = 1 << 21;
        let tree = &self.hashlife.tree;
        let round = Round::new(bounds, most, self.rule.range());
        let is_near = Rect::PLANE.grown(-1 << 32).encloses(bounds);
        if self.grid.is_plane() || !is_near || tree.occupied_blocks() > MOST_BLOCKS_IN_A_TUBE {
            return round;
        }
        round.without_gaps(tree, self.grid)
    }

    /// What a generation would cost in tiles and on a packed board, in a job of `most`.
    fn outlook(&mut self, most: u64) -> Outlook {
        let is_on_a_card = self.dense.last_used.as_ref().is_some_and(|(kind, _)| *kind == EngineKind::Gpu);
        let costs = Costs::new(&self.rule, self.config.cpu.threads, is_on_a_card);
        let activity = *self.activity.get_or_insert_with(|| Activity::guess(&mut self.hashlife.tree));
        let packed = |round: Round| costs.packed(round.area(self.grid), round.generations);
        if let Some(Resident { tiles, .. }) = self.resident.as_ref().filter(|resident| resident.is_ahead()) {
            let round = tiles.bounds().map(|bounds| Round::new(bounds, most, self.rule.range()));
            return Outlook { tiled: costs.tiled(activity), packed: round.map_or(f64::INFINITY, packed) };
        }
        let bounds = self.hashlife.tree.extent().map_or(Some(Rect::default()), |extent| within_reach(&extent));
        let has_room = activity.tiles < self.too_many_tiles / 2
            && (self.resident.is_some()
                || Tiles::bytes_for(activity.tiles, &self.rule) <= self.hashlife.most_bytes / 3);
        let suits_tiles = matches!(self.asked, EngineKind::Auto | EngineKind::Cpu)
            && Tiles::can_run(&self.rule)
            && has_room
            && bounds.is_some_and(|bounds| Tiles::reach(self.grid, self.config.tile).encloses(bounds));
        Outlook {
            tiled: if suits_tiles { costs.tiled(activity) } else { f64::INFINITY },
            packed: bounds.map_or(f64::INFINITY, |bounds| packed(self.round_over(bounds, most))),
        }
    }

    /// Steps in tiles or on a packed board, whichever is cheaper.
    fn advance_cell_by_cell(&mut self, most: u64, outlook: Outlook) -> Result<u64> {
        let started = Instant::now();
        if outlook.favours_tiles(self.resident.is_some()) {
            let done = self.run_tiles(most);
            self.time_in_tiles += started.elapsed();
            self.unreported += started.elapsed();
            return done.or_else(|error| {
                log::debug!("tiles cannot hold the pattern: {error}");
                self.too_many_tiles = self.activity.map_or(0, |activity| activity.tiles);
                self.leave_tiles();
                Ok(0)
            });
        }
        self.timing_a_round(|plane| plane.pack_all(most))
    }

    fn timing_a_round(&mut self, work: impl FnOnce(&mut Self) -> Result<u64>) -> Result<u64> {
        self.leave_tiles();
        let started = Instant::now();
        let done = work(self);
        self.time_in_rounds += started.elapsed();
        self.unreported += started.elapsed();
        done
    }

    /// Goes on with a round or with filling tiles, if either has been paused.
    fn resume(&mut self, most: u64) -> Option<Result<u64>> {
        if self.dense.paused_round().is_some() {
            return Some(self.timing_a_round(|plane| plane.go_on_with_round(Some(Instant::now() + SLICE))));
        }
        let is_filling = self.resident.as_ref().is_some_and(|resident| !resident.is_loaded());
        is_filling.then(|| self.advance_cell_by_cell(most, Outlook { tiled: 0.0, packed: f64::INFINITY }))
    }

    pub(super) fn advance_without_hashlife(&mut self, most: u64) -> Result<u64> {
        self.resume(most).unwrap_or_else(|| {
            let outlook = self.outlook(most);
            self.advance_cell_by_cell(most, outlook)
        })
    }

    /// Tells the schedule of some generations of a `job` that were stepped cell by cell, or turns to HashLife if that
    /// failed.
    fn report(&mut self, done: Result<u64>, job: u64) -> BigUint {
        // A trial must wait so much longer if the job is nearly done. It still comes, as more jobs may follow.
        const NEAR_THE_END: f64 = 4.0;
        match done {
            Ok(0) => {}
            Ok(done) => {
                let mut least_trial = self.activity.map_or(0.0, Activity::least_time_for_hashlife);
                if self.guessed_cost * ((job - done) as f64) < NEAR_THE_END * least_trial {
                    least_trial *= NEAR_THE_END;
                }
                let seconds = std::mem::take(&mut self.unreported).as_secs_f64();
                self.schedule.note_stepping(seconds, self.guessed_cost * done as f64, least_trial);
            }
            Err(_) => self.hash_only(),
        }
        done.unwrap_or(0).into()
    }

    fn hash_only(&mut self) {
        log::debug!("neither tiles nor a packed board can hold the pattern, so HashLife goes on");
        self.leave_tiles();
        self.dense.release(&mut self.hashlife);
        self.schedule.hash_only();
    }

    pub(super) fn advance_automatically(&mut self, most: &BigUint) -> Result<BigUint> {
        let job = most.to_u64().unwrap_or(u64::MAX);
        if let Some(done) = self.resume(job) {
            return Ok(self.report(done, job));
        }
        if self.schedule.needs_a_forecast() {
            let outlook = self.outlook(job);
            self.guessed_cost = outlook.tiled.min(outlook.packed);
            // HashLife finds nothing to reuse in a young soup, however long the job.
            let is_chaos = self.activity.is_some_and(|activity| activity.is_a_young_soup);
            self.schedule.allow_for_setting_up(self.activity.map_or(0.0, Activity::time_worth_saving));
            self.schedule.forecast(self.guessed_cost, if is_chaos { 0.0 } else { most.to_f64().unwrap_or(f64::MAX) });
            if !self.schedule.is_hashing() && self.guessed_cost.is_finite() {
                let done = self.advance_cell_by_cell(job, outlook);
                return Ok(self.report(done, job));
            } else if !self.schedule.is_hashing() {
                self.hash_only();
            }
        }
        self.leave_tiles();
        let started = Instant::now();
        let done = self.hash(most, Duration::from_secs_f64(self.schedule.credit().clamp(0.0, SLICE.as_secs_f64())))?;
        self.schedule.note_hashing(started.elapsed().as_secs_f64(), done.to_f64().unwrap_or(f64::MAX));
        Ok(done)
    }
}
