//! The path of one number down to 1.

mod axes;
mod chart;

pub use axes::Axes;
pub use chart::Chart;

use super::{Decimal, Progress, Start};

/// A number on a path, as much as a picture needs of it.
#[derive(Clone, Copy)]
pub struct Stop {
    pub log10: f64,
    pub is_odd: bool,
}

/// The exact numbers of a long walk would take gigabytes, so it keeps only some, and walks on from those.
pub struct Walk {
    pub start: Start,
    /// From the start to 1.
    pub stops: Vec<Stop>,
    pub odd_steps: usize,
    pub peak: Decimal,
    pub peak_step: usize,
    /// With their steps.
    milestones: Vec<(usize, Decimal)>,
}

impl Walk {
    /// `None` if it is stopped.
    pub fn new(start: &Start, progress: &Progress) -> Option<Self> {
        let mut number = Decimal::from(&*start.number);
        let mut stops = Vec::new();
        let mut milestones = Vec::new();
        let mut peak = number.clone();
        let mut peak_step = 0;
        let digits = number.log10();
        let mut next_milestone = 0;
        loop {
            let step = stops.len();
            let log10 = number.log10();
            stops.push(Stop { log10, is_odd: number.is_odd() });
            if number > peak {
                peak = number.clone();
                peak_step = step;
            }
            if step == next_milestone {
                // The work that is left goes with the square of the digits.
                progress.reach(1.0 - (log10 / digits.max(1.0)).powi(2)).ok()?;
                milestones.push((step, number.clone()));
                next_milestone += 1024 + log10 as usize / 16;
            }
            if number.is_one() {
                let odd_steps = stops[..step].iter().filter(|stop| stop.is_odd).count();
                return Some(Self { start: start.clone(), stops, odd_steps, peak, peak_step, milestones });
            }
            number.step();
        }
    }

    pub fn steps(&self) -> usize {
        self.stops.len() - 1
    }

    /// The exact number after so many steps.
    pub fn number_at(&self, step: usize) -> Decimal {
        self.number_from(0, self.milestones[0].1.clone(), step)
    }

    /// The same, walking on from the `number` at step `known` if that is the shortest way.
    pub fn number_from(&self, mut known: usize, mut number: Decimal, step: usize) -> Decimal {
        let milestone = &self.milestones[self.milestones.partition_point(|&(at, _)| at <= step) - 1];
        if !(milestone.0..=step).contains(&known) {
            (known, number) = milestone.clone();
        }
        (known..step).for_each(|_| number.step());
        number
    }
}

impl Walk {
    /// For tests. It panics on a bad start.
    pub fn of(start: &str) -> Self {
        Self::new(&start.parse().unwrap(), &Progress::default()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_walks() {
        for (start, steps, odd_steps, peak, peak_step) in
            [("1", 0, 0, "1", 0), ("27", 111, 41, "9232", 77), ("2^70", 70, 0, "1180591620717411303424", 0)]
        {
            let walk = Walk::of(start);
            assert_eq!((walk.steps(), walk.odd_steps), (steps, odd_steps));
            assert_eq!((&*walk.peak.to_string(), walk.peak_step), (peak, peak_step));
        }
    }

    #[test]
    fn every_number_can_be_had_again() {
        let walk = Walk::of("2^300-1");
        let mut number = Decimal::from(&*walk.start.number);
        assert!(walk.milestones.len() > 3);
        for step in 0..=walk.steps() {
            assert_eq!(walk.number_at(step), number);
            number.step();
        }
    }
}
