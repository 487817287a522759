//! Timing a session at full speed with ages, beside a plain run of the same board. No window draws its frames.

use super::link::Link;
use super::messages::{Command, Event, Status, WantedView};
use super::spawn;
use crate::engine::choice::Resources;
use crate::simulation::{Simulation, Snapshot};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;
use teem_core::board::View;
use teem_core::error::Result;
use teem_core::platform::Instant;

/// How often a window takes the latest status.
const REFRESH: Duration = Duration::from_micros(16_667);

pub struct FlatOut {
    pub plain_generations_a_second: f64,
    pub generations_a_second: f64,
    pub frames_a_second: f64,
}

/// Both go as far as the plain run gets in `duration`.
pub fn time_flat_out(start: &Snapshot, resources: &Resources, view: View, duration: Duration) -> Result<FlatOut> {
    let mut plain = Simulation::new(start, resources, None)?;
    let started = Instant::now();
    plain.advance_while(&u64::MAX.into(), |_| started.elapsed() < duration)?;
    let goal = plain.generation().clone();
    let plain_generations_a_second = rate(&goal, started);
    drop(plain);

    let link = spawn(start.clone().into(), resources.clone(), || ());
    link.look_at(WantedView { view, ..WantedView::default() });
    link.send(Command::Ages(true));
    link.send(Command::Speed(f64::INFINITY));
    while !link.is_settled() {
        next_status(&link)?;
    }
    link.send(Command::Run(true));
    let started = Instant::now();
    let mut shown = BigUint::ZERO;
    let mut frames = BigUint::ZERO;
    while shown < goal {
        let generation = next_status(&link)?.facts.generation;
        frames += u8::from(generation != shown);
        shown = generation;
    }
    let timing = FlatOut {
        plain_generations_a_second,
        generations_a_second: rate(&shown, started),
        frames_a_second: rate(&frames, started),
    };
    // Whatever is timed next should have the machine to itself.
    link.send(Command::Run(false));
    while !link.is_settled() {
        next_status(&link)?;
    }
    Ok(timing)
}

fn rate(count: &BigUint, since: Instant) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY) / since.elapsed().as_secs_f64()
}

fn next_status(link: &Link) -> Result<Status> {
    std::thread::sleep(REFRESH);
    for event in link.events.try_iter() {
        if let Event::FailedToStart(error) | Event::GpuFailed(error) | Event::Failed(error) = event {
            return Err(error);
        }
    }
    Ok(link.status())
}
