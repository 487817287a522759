//! What follows a run as it goes, such as a film or a series.

use super::Observer;
use crate::simulation::Simulation;
use num_bigint::BigUint;
use teem_core::error::{Error, Remedy, Result, Setting};

pub(super) trait Recorder {
    /// Sees the first generation, each later multiple of the interval, and the last: once each, in order.
    fn record(&mut self, simulation: &mut Simulation) -> Result<()>;

    /// The run has ended, or was interrupted.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// One that fails is reported at once and dropped, so that it costs neither the run nor the others.
pub(super) struct Recorders<'a> {
    observer: &'a dyn Observer,
    active: Vec<Box<dyn Recorder>>,
    every: BigUint,
    latest: Option<BigUint>,
}

impl<'a> Recorders<'a> {
    pub fn new(active: Vec<Box<dyn Recorder>>, every: Option<BigUint>, observer: &'a dyn Observer) -> Result<Self> {
        if active.is_empty() && every.is_some() {
            return Err(Error::invalid("an interval spaces out a film or a series, and there is none")
                .with(Remedy::Drop(&[Setting::Interval])));
        }
        Ok(Self { observer, active, every: every.unwrap_or(1u8.into()), latest: None })
    }

    pub fn is_empty(&self) -> bool {
        self.active.is_empty()
    }

    /// Advances to generation `goal`, recording on the way. `go_on` hears the generation, and can stop the run.
    pub fn advance_to(
        &mut self,
        simulation: &mut Simulation,
        goal: &BigUint,
        go_on: &dyn Fn(&BigUint) -> bool,
    ) -> Result<()> {
        while simulation.generation() < goal && go_on(simulation.generation()) {
            let now = simulation.generation().clone();
            let due = (&now / &self.every + 1u8) * &self.every;
            let next = if self.is_empty() { goal } else { goal.min(&due) };
            simulation.advance_while(&(next - &now), |done| go_on(&(&now + done)))?;
            if simulation.generation() == next {
                self.record(simulation);
            }
        }
        Ok(())
    }

    /// Records the present generation, unless that has been done.
    pub fn record(&mut self, simulation: &mut Simulation) {
        if self.latest.as_ref().is_none_or(|latest| latest < simulation.generation()) {
            self.latest = Some(simulation.generation().clone());
            self.active
                .retain_mut(|recorder| recorder.record(simulation).map_err(|error| self.observer.fail(error)).is_ok());
        }
    }

    pub fn finish(mut self, simulation: &mut Simulation) {
        self.record(simulation);
        let failures = self.active.into_iter().filter_map(|recorder| recorder.finish().err());
        failures.for_each(|failure| self.observer.fail(failure));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::Setup;
    use std::sync::mpsc::{Sender, channel};
    use teem_core::board::Size;

    /// It counts failures.
    impl Observer for std::cell::Cell<u32> {
        fn go_on(&self, _: &BigUint, _: f64) -> bool {
            true
        }

        fn fail(&self, _: Error) {
            self.update(|failures| failures + 1);
        }
    }

    /// It fails at one generation.
    struct Listener(Sender<u32>, u32);

    impl Recorder for Listener {
        fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
            let generation = simulation.generation().try_into().unwrap();
            self.0.send(generation).unwrap();
            if generation == self.1 { Err(Error::invalid("a recorder failed on purpose")) } else { Ok(()) }
        }

        fn finish(self: Box<Self>) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn recorders_see_the_start_each_multiple_and_the_end_although_one_fails() {
        let mut simulation = Setup::new().size(Size::square(16)).start().unwrap();
        simulation.advance(7).unwrap();
        let [(sound, all), (faulty, some)] = [channel(), channel()];
        let listeners: Vec<Box<dyn Recorder>> = vec![Box::new(Listener(faulty, 10)), Box::new(Listener(sound, 0))];
        let failures = std::cell::Cell::new(0);
        let mut recorders = Recorders::new(listeners, Some(10u8.into()), &failures).unwrap();
        recorders.record(&mut simulation);
        recorders.advance_to(&mut simulation, &35u8.into(), &|_| true).unwrap();
        recorders.finish(&mut simulation);
        assert_eq!(failures.get(), 1);
        assert_eq!([all, some].map(|heard| heard.iter().collect::<Vec<_>>()), [vec![7, 10, 20, 30, 35], vec![7, 10]]);
    }
}
