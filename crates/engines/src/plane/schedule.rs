//! When `auto` runs HashLife, and when it steps cell by cell, in tiles or on a packed board.
//!
//! The cost of stepping is easy to forecast. HashLife's is not: it starts slowly, and then may or may not become
//! far faster. So HashLife has a time budget, its credit. The time that stepping would have needed for its
//! generations is added, and the time that it took is subtracted. When the credit runs out, stepping takes over.
//! A share of its time is added to the credit, and HashLife is tried again once that is twice what it had last time.
//!
//! All times are in seconds.

/// The share of the stepping's time that goes to trying HashLife.
const TRIAL_SHARE: f64 = 0.12;

/// Enough for HashLife to finish a small job before any tiles are made.
const FIRST_CREDIT: f64 = 0.001;

/// The share of a whole job's forecast that goes to the first trial, and the most that this can come to.
const FIRST_TRIAL_SHARE: f64 = TRIAL_SHARE / 4.0;
const LONGEST_FIRST_TRIAL: f64 = 0.15;

/// Whatever the job, a trial has its share of the cost of so many generations.
const GENERATIONS_OF_A_TRIAL: f64 = 128.0;

/// It keeps the credit finite where no stepping is possible.
const LARGEST_GRANT: f64 = 1e6;

/// How much longer each trial is than the last, and how much dearer stepping must become to extend one.
const GROWTH: f64 = 2.0;

/// The credit that HashLife can save up, beyond the time that it has run so far.
const SAVINGS: f64 = 1.0;

pub(super) struct Schedule {
    is_hashing: bool,
    credit: f64,
    /// The credit with which the last trial began.
    last_trial: f64,
    time_hashing: f64,
    /// What a generation would cost to step, when that was last forecast.
    stepping_cost: Option<f64>,
    /// The last stepping's real time over its guessed time.
    correction: f64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            is_hashing: true,
            credit: FIRST_CREDIT,
            last_trial: FIRST_CREDIT,
            time_hashing: 0.0,
            stepping_cost: None,
            correction: 1.0,
        }
    }
}

impl Schedule {
    pub fn is_hashing(&self) -> bool {
        self.is_hashing
    }

    pub fn credit(&self) -> f64 {
        self.credit
    }

    /// A forecast takes a look at the whole pattern, so none is made while HashLife has credit.
    pub fn needs_a_forecast(&self) -> bool {
        !self.is_hashing || self.credit <= 0.0 || self.stepping_cost.is_none()
    }

    /// Takes the guessed cost of stepping a generation, and the generations in the whole job.
    pub fn forecast(&mut self, guessed_cost: f64, job: f64) {
        let cost = guessed_cost * self.correction;
        // If stepping has become much dearer during a trial, it is worth extending.
        let is_extended = |earlier: f64| self.is_hashing && self.credit <= 0.0 && cost > GROWTH * earlier;
        if self.stepping_cost.is_none_or(is_extended) {
            let for_the_job = (FIRST_TRIAL_SHARE * cost * job).min(LONGEST_FIRST_TRIAL);
            self.credit += (TRIAL_SHARE * cost * GENERATIONS_OF_A_TRIAL).clamp(for_the_job, LARGEST_GRANT);
        }
        self.stepping_cost = Some(cost);
        self.is_hashing &= self.credit > 0.0;
    }

    /// Stepping would first take so long to set up. HashLife may spend that too, in its first trial.
    pub fn allow_for_setting_up(&mut self, seconds: f64) {
        if self.stepping_cost.is_none() {
            self.credit += seconds.min(SAVINGS);
        }
    }

    pub fn note_hashing(&mut self, seconds: f64, generations: f64) {
        self.time_hashing += seconds;
        // The cost may be infinite, and that times no generations is not a number.
        let saved = self.stepping_cost.filter(|_| generations > 0.0).map_or(0.0, |cost| generations * cost);
        // Without a cap, a pattern that was regular for long would stay on HashLife long after it turned chaotic.
        let cap = self.credit.max(SAVINGS + self.time_hashing);
        self.credit = (self.credit + saved - seconds).min(cap);
    }

    /// A trial shorter than `least_trial` would be of no use.
    pub fn note_stepping(&mut self, seconds: f64, guessed_seconds: f64, least_trial: f64) {
        self.correction = seconds / guessed_seconds;
        self.credit = self.credit.max(0.0) + TRIAL_SHARE * seconds;
        if self.credit > least_trial.max(GROWTH * self.last_trial) {
            self.is_hashing = true;
            self.last_trial = self.credit;
        }
    }

    /// There is no memory for stepping.
    pub fn hash_only(&mut self) {
        self.is_hashing = true;
        self.credit = SAVINGS + self.time_hashing;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROUND: u64 = 128;
    const STEPPING_COST: f64 = 1e-4;

    /// Follows the schedule through some generations on a make-believe clock, and returns the time that they took.
    fn time_of(schedule: &mut Schedule, generations: f64, hashlife_cost: f64) -> f64 {
        let mut time = 0.0;
        let mut left = generations;
        while left > 0.0 {
            if schedule.needs_a_forecast() {
                schedule.forecast(STEPPING_COST, left);
            }
            if schedule.is_hashing() {
                let done = (schedule.credit().min(0.05) / hashlife_cost).ceil().min(left);
                schedule.note_hashing(done * hashlife_cost, done);
                time += done * hashlife_cost;
                left -= done;
            } else {
                let seconds = ROUND as f64 * STEPPING_COST;
                schedule.note_stepping(seconds, seconds, 0.0);
                time += seconds;
                left -= ROUND as f64;
            }
        }
        time
    }

    #[test]
    fn chaos_costs_little_more_than_stepping() {
        let time = time_of(&mut Schedule::default(), 1e6, 50.0 * STEPPING_COST);
        assert!(time < 1.15 * 1e6 * STEPPING_COST, "{time}");
    }

    #[test]
    fn a_regular_pattern_never_leaves_hashlife() {
        let cost = STEPPING_COST / 100.0;
        let time = time_of(&mut Schedule::default(), 1e8, cost);
        assert!(time < 1.001 * 1e8 * cost, "{time}");
    }

    #[test]
    fn a_short_job_is_not_set_up_for_stepping_if_hashlife_needs_less_than_that() {
        let schedule = &mut Schedule::default();
        schedule.allow_for_setting_up(0.5);
        time_of(schedule, 100.0, 10.0 * STEPPING_COST);
        assert!(schedule.is_hashing());
    }

    #[test]
    fn a_pattern_that_settles_goes_back_to_hashlife() {
        let schedule = &mut Schedule::default();
        let chaos = time_of(schedule, 1e5, 50.0 * STEPPING_COST);
        let ash = time_of(schedule, 1e9, STEPPING_COST / 1e6);
        assert!(ash < 2.0 * chaos, "{ash} after {chaos}");
    }

    #[test]
    fn a_pattern_that_turns_chaotic_soon_leaves_hashlife() {
        let schedule = &mut Schedule::default();
        time_of(schedule, 1e12, STEPPING_COST / 1e8);
        let time = time_of(schedule, 1e6, 50.0 * STEPPING_COST);
        assert!(time < 1.2 * 1e6 * STEPPING_COST, "{time}");
    }

    #[test]
    fn where_no_stepping_is_possible_the_credit_stays_finite() {
        let mut schedule = Schedule::default();
        schedule.forecast(f64::INFINITY, 1e9);
        for generations in [0.0, 5.0] {
            schedule.note_hashing(0.05, generations);
            assert!(schedule.is_hashing() && schedule.credit().is_finite() && schedule.credit() > 0.0);
        }
    }
}
