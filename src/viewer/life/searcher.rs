//! A soup search in the background. It has nothing to do with the board, which can be used meanwhile.

use crate::engine::choice::Resources;
use crate::studies::search::{Outputs, Record, Search, SearchJob, SearchObserver};
use crate::viewer::common::platform::make_way_for_the_window;
use eframe::egui;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::platform::threads::{self, JoinHandle};
use teem_engines::EngineKind;

/// A list that changed more often than this could not be read.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

pub struct Searcher {
    resources: Resources,
    running: Option<(Arc<Watcher>, JoinHandle<Result<Record>>)>,
    pub record: Option<Record>,
    pub failure: Option<Error>,
}

struct Watcher {
    is_stopped: AtomicBool,
    /// A record that the window has not taken yet, and when the next is due.
    news: Mutex<(Option<Record>, Instant)>,
    context: egui::Context,
}

impl SearchObserver for Watcher {
    fn go_on(&self) -> bool {
        !self.is_stopped.load(Ordering::Relaxed)
    }

    fn progress(&self, record: &Record, _due: u64) {
        let mut news = self.news.lock().expect("no holder panics");
        if Instant::now() >= news.1 {
            *news = (Some(record.clone()), Instant::now() + REFRESH_INTERVAL);
            self.context.request_repaint();
        }
    }
}

impl Searcher {
    /// It opens any card anew, so that a failure there cannot cost the board.
    pub fn new(board: &Resources) -> Self {
        let engine = Some(board.engine).filter(|engine| matches!(engine, EngineKind::Cpu | EngineKind::Gpu));
        let resources = Resources { engine: engine.unwrap_or_default(), gpu: Arc::default(), ..board.clone() };
        Self { resources, running: None, record: None, failure: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// It goes on from the last search if that was of the same soups.
    pub fn start(&mut self, search: Search, context: &egui::Context) {
        let earlier = self.record.clone().filter(|record| search.goes_on_from(&record.soups));
        let news = Mutex::new((None, Instant::now()));
        let watcher = Arc::new(Watcher { is_stopped: false.into(), news, context: context.clone() });
        let observer = watcher.clone();
        let resources = self.resources.clone();
        let work = move || {
            make_way_for_the_window();
            SearchJob { search: &search, outputs: &Outputs::default(), earlier }.make(&resources, &*observer)
        };
        self.failure = None;
        match threads::spawn(work) {
            Ok(thread) => self.running = Some((watcher, thread)),
            Err(error) => self.failure = Some(error),
        }
    }

    pub fn stop(&self) {
        self.running.iter().for_each(|(watcher, _)| watcher.is_stopped.store(true, Ordering::Relaxed));
    }

    /// Takes the search's latest record.
    pub fn refresh(&mut self) {
        let Some((watcher, _)) = &self.running else { return };
        watcher.context.request_repaint_after(REFRESH_INTERVAL);
        let news = watcher.news.lock().expect("no holder panics").0.take();
        self.record = news.or(self.record.take());
        if let Some((_, thread)) = self.running.take_if(|(_, thread)| thread.is_finished()) {
            match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(record) => self.record = Some(record),
                Err(error) => self.failure = Some(error),
            }
        }
    }
}

impl Drop for Searcher {
    /// A driver may crash if the process ends while a thread is using it.
    fn drop(&mut self) {
        self.stop();
        self.running.take().into_iter().for_each(|(_, thread)| drop(thread.join()));
    }
}
