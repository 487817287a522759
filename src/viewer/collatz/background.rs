//! Work on another thread, where only the latest job that was asked for matters.

use crate::viewer::common::platform::make_way_for_the_window;
use eframe::egui;
use std::sync::Arc;
use std::sync::mpsc::TryRecvError;
use std::time::Duration;
use teem_collatz::Progress;
use teem_core::platform::Instant;
use teem_core::platform::threads::{self, Receiver, channel};

/// A job that is out of date gets this long for its first result. Otherwise a steady drag would show nothing.
const GRACE_PERIOD: Duration = Duration::from_millis(200);

pub struct Background<Job, Output> {
    /// The last job that was started, unless it was stopped.
    started: Option<Job>,
    running: Option<Running<Output>>,
}

struct Running<Output> {
    progress: Arc<Progress>,
    results: Receiver<Output>,
    /// `None` once there has been a result.
    awaited_since: Option<Instant>,
}

impl<Output> Drop for Running<Output> {
    fn drop(&mut self) {
        self.progress.stop();
    }
}

impl<Job, Output> Default for Background<Job, Output> {
    fn default() -> Self {
        Self { started: None, running: None }
    }
}

impl<Job: PartialEq, Output: Send + 'static> Background<Job, Output> {
    /// The newest result since the last call.
    pub fn collect(&mut self) -> Option<Output> {
        let running = self.running.as_mut()?;
        let mut newest = None;
        loop {
            match running.results.try_recv() {
                Ok(output) => {
                    newest = Some(output);
                    running.awaited_since = None;
                }
                Err(TryRecvError::Empty) => return newest,
                Err(TryRecvError::Disconnected) => {
                    self.running = None;
                    return newest;
                }
            }
        }
    }

    /// Has `work` do `job`, unless that is done or under way. One job runs at a time, so ask again in each pass.
    /// `work` may deliver any number of results.
    pub fn want(
        &mut self,
        context: &egui::Context,
        job: Job,
        work: impl FnOnce(&Progress, &dyn Fn(Output)) + Send + 'static,
    ) {
        if self.started.as_ref() == Some(&job) {
            return;
        }
        if let Some(running) = &self.running {
            match running.awaited_since.and_then(|since| GRACE_PERIOD.checked_sub(since.elapsed())) {
                Some(wait) => context.request_repaint_after(wait),
                None => {
                    running.progress.stop();
                    self.started = None;
                }
            }
            return;
        }
        let progress = Arc::new(Progress::default());
        let (outbox, results) = channel();
        let context = context.clone();
        self.running = Some(Running { progress: progress.clone(), results, awaited_since: Some(Instant::now()) });
        self.started = Some(job);
        let thread = threads::spawn(move || {
            make_way_for_the_window();
            work(&progress, &|output| {
                if outbox.send(output).is_ok() {
                    context.request_repaint();
                }
            });
            drop(outbox);
            context.request_repaint();
        });
        if let Err(error) = thread {
            log::warn!("there is no picture: {error}");
        }
    }

    /// Stops the job that is running, and drops its results. It will be done again if it is wanted again.
    pub fn abandon(&mut self) {
        if self.running.take().is_some() {
            self.started = None;
        }
    }

    /// The share that is done of the job that is running.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.progress.share())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_job_is_stopped_and_done_again_if_it_is_wanted_again() {
        let context = egui::Context::default();
        let mut background = Background::default();
        let endless = |progress: &Progress, deliver: &dyn Fn(&'static str)| {
            deliver("rough");
            while !progress.is_stopped() {
                std::thread::yield_now();
            }
        };
        background.want(&context, 1, endless);
        while background.collect().is_none() {
            std::thread::yield_now();
        }
        background.want(&context, 2, |_, deliver| deliver("overtaken"));
        let result = loop {
            background.want(&context, 1, |_, deliver| deliver("whole"));
            match background.collect() {
                Some(result) => break result,
                None => std::thread::yield_now(),
            }
        };
        assert_eq!(result, "whole");
    }
}
