//! The walk that the views share, and how far along it the user has come.

use super::background::Background;
use super::settings::WalkSettings;
use eframe::egui;
use std::sync::Arc;
use std::time::Duration;
use teem_collatz::walk::Walk;
use teem_collatz::{Decimal, Start};

#[derive(Default)]
pub struct Walker {
    walking: Background<Start, Walk>,
    /// The last to be finished, which stays until the next is.
    walk: Option<Arc<Walk>>,
    /// In steps, with the part of one that has been played.
    position: f64,
    pub is_playing: bool,
    /// When it last moved on, in egui's seconds.
    played_until: Option<f64>,
    /// The last exact number that was asked for, with its step.
    known: Option<(usize, Decimal)>,
}

impl Walker {
    pub fn keep_up(&mut self, context: &egui::Context, settings: &WalkSettings) {
        if let Some(walk) = self.walking.collect() {
            self.walk = Some(Arc::new(walk));
            self.known = None;
            self.go_to(0);
        }
        if self.walk().is_some_and(|walk| walk.start == settings.start) {
            self.walking = Background::default();
        } else {
            let start = settings.start.clone();
            self.walking.want(context, settings.start.clone(), move |progress, deliver| {
                if let Some(walk) = Walk::new(&start, progress) {
                    deliver(walk);
                }
            });
        }
        if self.is_playing {
            self.play(context, settings.speed);
        }
    }

    fn play(&mut self, context: &egui::Context, speed: f64) {
        // In seconds. It is more than the slowest step takes, and keeps time spent in Life from being played.
        const LONGEST_GAP: f64 = 1.5;
        let now = context.input(|input| input.time);
        let seconds = now - self.played_until.replace(now).unwrap_or(now);
        self.position = (self.position + speed * seconds.min(LONGEST_GAP)).min(self.steps() as f64);
        self.is_playing = self.step() < self.steps();
        context.request_repaint_after(Duration::from_secs_f64((1.0 - self.position.fract()) / speed));
    }

    /// From the start again, if it is at the end.
    pub fn play_or_pause(&mut self) {
        let was_playing = self.is_playing;
        self.go_to(if self.step() == self.steps() { 0 } else { self.step() });
        self.is_playing = !was_playing;
    }

    /// Pauses there, or at the end.
    pub fn go_to(&mut self, step: usize) {
        self.position = step.min(self.steps()) as f64;
        self.is_playing = false;
        self.played_until = None;
    }

    pub fn walk(&self) -> Option<&Arc<Walk>> {
        self.walk.as_ref()
    }

    pub fn step(&self) -> usize {
        self.position as usize
    }

    pub fn steps(&self) -> usize {
        self.walk().map_or(0, |walk| walk.steps())
    }

    /// The exact number at the present step.
    pub fn number(&mut self) -> Option<&Decimal> {
        let step = self.step();
        let walk = self.walk.as_ref()?;
        let number = match self.known.take() {
            Some((known, number)) => walk.number_from(known, number, step),
            None => walk.number_at(step),
        };
        let (_, number) = self.known.insert((step, number));
        Some(number)
    }

    /// The share that is done of a new walk.
    pub fn progress(&self) -> Option<f32> {
        self.walking.progress()
    }
}
