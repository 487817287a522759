//! Saving a view as a PNG, while the window goes on.

use super::settings::{FractalSettings, WalkSettings};
use crate::viewer::common::platform::{POLL_INTERVAL, make_way_for_the_window};
use eframe::egui;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use teem_collatz::coral::{Coral, Drawing, Style};
use teem_collatz::fractal::Plate;
use teem_collatz::picture::Picture;
use teem_collatz::walk::{Chart, Walk};
use teem_collatz::{Progress, Viewport};
use teem_core::error::{Error, Result};
use teem_core::platform::files::write_file;
use teem_core::platform::threads::{self, JoinHandle, Pool};
use teem_pictures::ImageSize;

/// Paints a picture, and writes it to a file.
pub type Writer = Box<dyn FnOnce(&Path, &Progress) -> Result<()> + Send>;

pub fn chart(walk: Arc<Walk>, steps: Option<[f64; 2]>, settings: &WalkSettings, size: ImageSize) -> Writer {
    let WalkSettings { logarithmic, palette, .. } = *settings;
    Box::new(move |path, progress| {
        let chart = Chart::for_file(&walk, steps, logarithmic, palette, size);
        write_file(path, |out| chart.write_png(out, progress))
    })
}

pub fn coral(count: u32, highlight: Option<Arc<Walk>>, style: Style) -> Writer {
    Box::new(move |path, progress| Drawing::new(&Coral::new(count), highlight.as_deref(), style).save(path, progress))
}

pub fn fractal(settings: &FractalSettings, viewport: Viewport, size: ImageSize) -> Writer {
    let plate = Plate { viewport, ..settings.plate(size.pixels(), Plate::SAMPLES_FOR_A_FILE) };
    Box::new(move |path, progress| plate.save(path, progress))
}

/// The viewport with which a picture of another shape holds all that the canvas shows.
pub fn widened(viewport: Viewport, canvas: egui::Rect, size: ImageSize) -> Viewport {
    let [width, height] = size.screen();
    let widening = (width / height / f64::from(canvas.aspect_ratio())).max(1.0);
    Viewport { width: viewport.width * widening, ..viewport }
}

/// One export runs at a time.
#[derive(Default)]
pub struct Export {
    last_file: Option<PathBuf>,
    running: Option<Running>,
}

struct Running {
    progress: Arc<Progress>,
    thread: JoinHandle<Result<PathBuf>>,
}

pub enum Ending {
    Saved(PathBuf),
    Stopped,
    Failed(Error),
}

impl Export {
    /// A file of this name beside the last one.
    pub fn suggested_path(&self, name: &str) -> PathBuf {
        match &self.last_file {
            Some(file) => file.with_file_name(name),
            None => std::env::current_dir().unwrap_or_default().join(name),
        }
    }

    pub fn start(&mut self, path: PathBuf, writer: Writer) -> Result<()> {
        self.last_file = Some(path.clone());
        let progress = Arc::new(Progress::default());
        let its_progress = progress.clone();
        let thread = threads::spawn(move || {
            make_way_for_the_window();
            // It has a pool of its own, or the views' pictures would queue behind it.
            Pool::for_tasks(usize::MAX).install(|| writer(&path, &its_progress))?;
            Ok(path)
        })?;
        self.running = Some(Running { progress, thread });
        Ok(())
    }

    /// The share that is done of the export that is running.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.progress.share())
    }

    pub fn stop(&self) {
        if let Some(running) = &self.running {
            running.progress.stop();
        }
    }

    /// How the export has ended, once. Call it in every pass.
    pub fn poll(&mut self, context: &egui::Context) -> Option<Ending> {
        if self.running.is_some() {
            context.request_repaint_after(POLL_INTERVAL);
        }
        let Running { progress, thread } = self.running.take_if(|running| running.thread.is_finished())?;
        Some(match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(path) => Ending::Saved(path),
            Err(_) if progress.is_stopped() => Ending::Stopped,
            Err(error) => Ending::Failed(error),
        })
    }
}

impl Drop for Export {
    /// Waits for the thread, so that it can remove its unfinished file before the process ends.
    fn drop(&mut self) {
        self.stop();
        if let Some(running) = self.running.take() {
            let _ = running.thread.join();
        }
    }
}
