//! How many steps a running board takes at a time, and when.

use std::time::Duration;
use teem_core::platform::Instant;

const FRAME_TIME: Duration = Duration::from_micros(16_667);

/// A batch of steps may take six times as long as a frame takes to make, within these limits.
const BATCH_TIME_OVER_FRAMING: u32 = 6;
const SHORTEST_BATCH_TIME: Duration = FRAME_TIME.saturating_mul(2);
const LONGEST_BATCH_TIME: Duration = FRAME_TIME.saturating_mul(30);

/// A batch is a whole number of the engine's strides, unless one would take longer than this at the last batch's rate.
/// Steps that make no whole stride are several times slower, so it will take less.
const LONGEST_STRIDE_TIME: Duration = Duration::from_secs(1);

/// A batch is at most this many times the last, in case that was unusually quick.
const MOST_BATCH_GROWTH: f64 = 4.0;

const MEASURING_SECONDS: f64 = 0.5;

pub struct Pace {
    /// Steps a second, which may be infinite.
    pub speed: f64,
    /// The steps a second that were really taken.
    pub measured_speed: f64,
    /// The steps that were due by this time have been taken.
    caught_up_to: Instant,
    last_batch: Instant,
    /// The most steps at a time that keep frames coming.
    largest_batch: f64,
    measuring_since: Instant,
    measured_steps: f64,
}

impl Pace {
    pub fn new(speed: f64, now: Instant) -> Self {
        Self {
            speed,
            measured_speed: 0.0,
            caught_up_to: now,
            last_batch: now,
            largest_batch: 1.0,
            measuring_since: now,
            measured_steps: 0.0,
        }
    }

    /// When the next batch of steps is to be taken.
    pub fn due(&self) -> Instant {
        let next_step = self.caught_up_to + Duration::from_secs_f64(1.0 / self.speed);
        if self.speed.is_finite() { next_step.max(self.last_batch + FRAME_TIME / 2) } else { self.last_batch }
    }

    /// The steps to take now.
    pub fn take(&mut self, now: Instant) -> u64 {
        let due_steps = (now.duration_since(self.caught_up_to).as_secs_f64() * self.speed).floor().max(1.0);
        self.last_batch = now;
        if due_steps <= self.largest_batch && self.speed.is_finite() {
            self.caught_up_to += Duration::from_secs_f64(due_steps / self.speed);
        } else {
            // A board that cannot keep up does not make up the missed steps later.
            self.caught_up_to = now;
        }
        due_steps.min(self.largest_batch) as u64
    }

    /// Learns from a batch. Where `framing` is slow, batches grow, so that stepping gets most of the time.
    /// `stride` is the fewest steps that the engine takes at its full rate.
    pub fn took(&mut self, steps: f64, stride: f64, stepping: Duration, framing: Duration, now: Instant) {
        let allowed = (BATCH_TIME_OVER_FRAMING * framing).clamp(SHORTEST_BATCH_TIME, LONGEST_BATCH_TIME);
        if steps > 0.0 {
            let steps_in = |time: Duration| steps * time.div_duration_f64(stepping);
            let fitting = steps_in(allowed).min(MOST_BATCH_GROWTH * self.largest_batch);
            let is_stride_quick = steps_in(LONGEST_STRIDE_TIME) >= stride;
            self.largest_batch =
                if is_stride_quick { (fitting / stride).round().max(1.0) * stride } else { fitting.max(1.0) };
        }
        self.measured_steps += steps;
        let elapsed = now.duration_since(self.measuring_since).as_secs_f64();
        if elapsed >= MEASURING_SECONDS {
            self.measured_speed = self.measured_steps / elapsed;
            self.measuring_since = now;
            self.measured_steps = 0.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generations in ten seconds of a pretended clock, and the longest step.
    fn pretend(speed: f64, generation_time: Duration) -> (u64, Duration) {
        let start = Instant::now();
        let mut pace = Pace::new(speed, start);
        let mut now = start;
        let mut total = 0;
        let mut longest = Duration::ZERO;
        while now.max(pace.due()) <= start + Duration::from_secs(10) {
            now = now.max(pace.due());
            let generations = pace.take(now);
            let stepping = generation_time * generations as u32;
            now += stepping;
            total += generations;
            longest = longest.max(stepping);
            pace.took(generations as f64, 1.0, stepping, Duration::ZERO, now);
        }
        (total, longest)
    }

    #[test]
    fn the_chosen_speed_is_kept() {
        assert_eq!(pretend(1.0, Duration::from_micros(5)).0, 10);
        assert!((9_950..=10_000).contains(&pretend(1000.0, Duration::from_micros(5)).0));
    }

    #[test]
    fn a_batch_is_a_whole_stride_unless_that_would_stall_the_board() {
        for (milliseconds, expected) in [(70, 8), (400, 1)] {
            let now = Instant::now();
            let mut pace = Pace::new(f64::INFINITY, now);
            pace.took(1.0, 8.0, Duration::from_millis(milliseconds), Duration::ZERO, now);
            assert_eq!(pace.take(now + FRAME_TIME), expected);
        }
    }

    #[test]
    fn flat_out_leaves_no_gaps_and_keeps_steps_short() {
        let (total, longest) = pretend(f64::INFINITY, Duration::from_micros(10));
        assert!(total >= 1_000_000 && longest <= 3 * FRAME_TIME);
    }
}
