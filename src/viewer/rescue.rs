//! Outliving the window's own device, which a driver reset takes.
//!
//! eframe cannot replace a device, and panics when it draws on a lost one or even closes its window. So the window's
//! thread is held where it is, the board and its history are saved, and a new process takes over.

use super::advice;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use teem_core::error::{Error, Result};

/// The environment variable that tells the new process where its board came from.
const RESCUED: &str = "TEEM_RESCUED";

/// A driver that fails again within this time will not get better.
const PROBATION: Duration = Duration::from_secs(10);

/// The checkpoint that this process has started from, if it has taken over from another.
pub(super) fn rescued_board() -> Option<PathBuf> {
    std::env::var_os(RESCUED).map(PathBuf::from)
}

pub(super) fn explanation() -> Option<String> {
    let path = rescued_board()?;
    Some(format!("The graphics driver failed, so teem has started again from a copy of your board: {}", path.display()))
}

/// Call it on the window's thread. `save` writes a checkpoint of the board.
pub(super) fn arm(device: &wgpu::Device, save: impl Fn(PathBuf) -> Result<()> + Send + Sync + 'static) {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    let save = Arc::new(save);
    let armed = Instant::now();
    let on_failure = move |cause: String| {
        if !HAS_FAILED.swap(true, Ordering::Relaxed) {
            log::error!("the window's graphics device failed ({cause}); saving the board");
            let save = save.clone();
            let is_hopeless = explanation().is_some() && armed.elapsed() < PROBATION;
            std::thread::spawn(move || {
                let Err(error) = start_again(&*save, is_hopeless);
                log::error!("{}", advice::explain(&error));
                std::process::exit(1);
            });
        }
    };
    let on_error = on_failure.clone();
    device.on_uncaptured_error(Arc::new(move |error| on_error(error.to_string())));
    device.set_device_lost_callback(move |_, cause| on_failure(format!("it was lost {cause}").trim_end().into()));
    let usual_hook = std::panic::take_hook();
    let window_thread = std::thread::current().id();
    std::panic::set_hook(Box::new(move |panic| {
        while HAS_FAILED.load(Ordering::Relaxed) && std::thread::current().id() == window_thread {
            std::thread::park();
        }
        usual_hook(panic);
    }));
}

fn start_again(save: &dyn Fn(PathBuf) -> Result<()>, is_hopeless: bool) -> Result<Infallible> {
    let file = tempfile::Builder::new().prefix("rescued-").suffix(".teem").disable_cleanup(true).tempfile();
    let path = file.map_err(|cause| Error::file("write", std::env::temp_dir(), cause))?.path().to_owned();
    save(path.clone())?;
    let gave_up = |cause: String| Error::device(format!("{cause}: your board is in {}", path.display()));
    if is_hopeless {
        return Err(gave_up("the graphics driver keeps failing".into()));
    }
    // In the Python package, the program that is running is Python.
    let lead: &[_] = if cfg!(feature = "python") { &["-m", "teem"] } else { &[] };
    let failure = std::env::current_exe()
        .and_then(|teem| become_process(std::process::Command::new(teem).args(lead).arg(&path).env(RESCUED, &path)));
    failure.map_err(|cause| gave_up(format!("cannot start again ({cause})")))
}

#[cfg(unix)]
fn become_process(command: &mut std::process::Command) -> std::io::Result<Infallible> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_process(command: &mut std::process::Command) -> std::io::Result<Infallible> {
    command.spawn().map(|_| std::process::exit(0))
}

/// For the tests, which cannot reset a driver.
#[cfg(debug_assertions)]
pub(super) fn lose_device_on_f12(device: &wgpu::Device, context: &eframe::egui::Context) {
    let device = device.clone();
    let lose = move |ui: &mut eframe::egui::Ui| {
        if ui.input(|input| input.key_pressed(eframe::egui::Key::F12)) {
            device.destroy();
            let _ = device.poll(wgpu::PollType::wait_indefinitely());
        }
    };
    context.on_end_pass("lose the device", Arc::new(lose));
}
