//! The native window and its device.

use super::app::App;
use super::common::shell::Mode;
use super::launch::Launch;
use super::settings::{self, Settings};
use super::{life, rescue, surface};
use crate::simulation::Address;
use eframe::egui::ViewportBuilder;
use std::path::PathBuf;
use teem_core::error::{Error, Result};

/// The window's width and height at the least, in points.
const SMALLEST_SIZE: [u16; 2] = [320, 240];

/// A longer side in the settings could be more than the device can draw. In points.
const LONGEST_SIDE: u16 = 8000;

/// Shows the board until the user closes the window. `path` is the pattern's file, or a folder to browse.
pub(crate) fn open(address: Address, path: Option<PathBuf>) -> Result<()> {
    // Only a page can lie in another.
    run(Mode::Life, Address { is_embedded: false, ..address }, path)
}

/// The same, beginning with the Collatz explorer.
pub(crate) fn open_collatz() -> Result<()> {
    run(Mode::Collatz, Address::default(), None)
}

fn run(mode: Mode, address: Address, path: Option<PathBuf>) -> Result<()> {
    let (launch, failures) = Launch::prepare(mode, address, path, Settings::usual_path())?;
    if let Some(warning) = &launch.warning {
        log::warn!("{warning}");
    }
    show(launch)?;
    match failures.try_recv() {
        Ok(error) => Err(error),
        Err(_) => Ok(()),
    }
}

/// Returns when the user has closed the window.
fn show(mut launch: Launch) -> Result<()> {
    let instead = match launch.mode {
        Mode::Life => "teem run -g 1000 -o board.png",
        Mode::Collatz => "teem collatz coral -o coral.png",
    };
    let options = options(launch.settings.window);
    launch.warning = rescue::explanation().or(launch.warning);
    launch.life.rescued_board = rescue::rescued_board();
    let create = |window: &eframe::CreationContext<'_>| {
        let state = window.wgpu_render_state.as_ref().ok_or("the window has no wgpu device")?;
        life::install_render_pass(state);
        let mut app = App::new(&window.egui_ctx, launch);
        app.collatz.fractal.draw_on(state.clone());
        rescue::arm(&state.device, app.life.board.link.rescuer());
        #[cfg(debug_assertions)]
        rescue::lose_device_on_f12(&state.device, &window.egui_ctx);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("teem", options, Box::new(create)).map_err(|error| {
        let cause = match error {
            eframe::Error::Wgpu(_) => "no graphics driver can draw in it; install a Vulkan or OpenGL driver",
            _ => "there is no display, or its libraries are missing",
        };
        Error::device(format!("cannot open a window: {cause}. `{instead}` needs none"))
    })
}

fn options(shape: settings::Window) -> eframe::NativeOptions {
    let width = shape.width.clamp(SMALLEST_SIZE[0], LONGEST_SIDE);
    let height = shape.height.clamp(SMALLEST_SIZE[1], LONGEST_SIDE);
    let viewport = ViewportBuilder::default()
        .with_title("teem")
        .with_app_id("teem")
        .with_inner_size([width, height].map(f32::from))
        .with_min_inner_size(SMALLEST_SIZE.map(f32::from))
        .with_maximized(shape.maximized);
    eframe::NativeOptions {
        viewport,
        wgpu_options: surface::configuration(),
        event_loop_builder: Some(Box::new(leave_quitting_to_the_app)),
        dithering: false,
        ..Default::default()
    }
}

/// The usual menu of macOS would take Cmd+Q, and quit with no question about a drawing.
fn leave_quitting_to_the_app(_event_loop: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(_event_loop, false);
}
