//! The viewer on a web page. `web/main.js` calls what is exported here.
#![expect(deprecated, reason = "that is how wasm-bindgen marks `jspi` as new")]

use super::advice;
use super::app::App;
use super::common::shell::Mode;
use super::launch::Launch;
use super::settings::Settings;
use super::{life, surface};
use crate::simulation::Address;
use eframe::egui;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use teem_core::error::{Error, Result};
use teem_core::platform::files;
use teem_core::platform::threads::{self, Receiver};
use teem_formats::Shelf;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// Covers the page with a message.
    fn fail(message: &str);

    #[wasm_bindgen(js_name = noteGraphics)]
    fn note_graphics(name: &str);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn warn(message: &str);
}

static WINDOW: OnceLock<egui::Context> = OnceLock::new();

/// Shows the board that `query` names, for as long as the page is open.
#[wasm_bindgen(jspi)]
pub fn start(canvas: HtmlCanvasElement, query: &str) {
    std::panic::set_hook(Box::new(|panic| fail(&format!("teem has stopped at a fault of its own: {panic}"))));
    if log::set_logger(&Console).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    match prepare(query, &canvas) {
        Ok((launch, failures)) => {
            js_sys::futures::spawn_local(show(canvas, launch));
            let watch = move || {
                threads::receive(&failures)
                    .inspect(|error| fail(&format!("There is no board: {}", advice::explain(error))))
            };
            threads::spawn(watch).expect("a page can have any number of threads");
        }
        Err(error) => fail(&format!("This link cannot be opened: {}", advice::explain(&error))),
    }
    threads::start_threads_for_good()
}

/// Keeps a file that the user has given the page. Says whether it is a pattern to open, and not a rule for later ones.
#[wasm_bindgen(js_name = addFile)]
pub fn add_file(name: &str, bytes: Vec<u8>) -> bool {
    let is_a_rule =
        |name: &Path| name.extension().is_some_and(|ending| Shelf::holds_such_files(&ending.to_string_lossy()));
    files::give(name.as_ref(), bytes, is_a_rule);
    WINDOW.get().inspect(|window| window.request_repaint());
    !is_a_rule(name.as_ref())
}

fn prepare(query: &str, canvas: &HtmlCanvasElement) -> Result<(Launch, Receiver<Error>)> {
    let mut address = Address::parse(query)?;
    // The files that a page has been given lie in this folder.
    address.setup.shelf = Shelf::with_folders(vec!["".into()]);
    // A board in someone's article should look the same to every reader, and change nothing of theirs.
    let settings_path = Settings::usual_path().filter(|_| !address.is_embedded);
    let (mut launch, failures) = Launch::prepare(Mode::Life, address, None, settings_path)?;
    launch.settings.window.width = canvas.client_width().try_into().unwrap_or(u16::MAX);
    Ok((launch, failures))
}

async fn show(canvas: HtmlCanvasElement, launch: Launch) {
    let create = |window: &eframe::CreationContext<'_>| {
        let state = window.wgpu_render_state.as_ref().ok_or("the page has no wgpu device")?;
        let is_webgpu = state.adapter.get_info().backend == wgpu::Backend::BrowserWebGpu;
        note_graphics(if is_webgpu { "WebGPU" } else { "WebGL2" });
        state.device.on_uncaptured_error(Arc::new(|error| fail(&format!("The graphics device has failed: {error}"))));
        state.device.set_device_lost_callback(|_, cause| fail(&format!("The graphics device was lost. {cause}")));
        life::install_render_pass(state);
        let mut app = App::new(WINDOW.get_or_init(|| window.egui_ctx.clone()), launch);
        app.collatz.fractal.draw_on(state.clone());
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let options = eframe::WebOptions { wgpu_options: surface::configuration(), dithering: false, ..Default::default() };
    if let Err(cause) = eframe::WebRunner::new().start(canvas, options, Box::new(create)).await {
        let cause = cause.as_string().unwrap_or_default();
        fail(&format!("teem needs WebGPU or WebGL2 to draw, and this browser offers neither. {cause}"));
    }
}

struct Console;

impl log::Log for Console {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        warn(&format!("{}: {}", record.target(), record.args()));
    }

    fn flush(&self) {}
}
