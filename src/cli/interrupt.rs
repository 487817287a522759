//! Ctrl-C, SIGTERM, SIGHUP and the closing of a Windows console. The first asks the work to stop, and a second quits at once.

use super::{FAILED, INTERRUPTED, complain};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// What a second interrupt does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeated {
    Quits,
    /// A scheduler and a launcher may each pass one request on. They end a job that takes too long.
    IsIgnored,
}

/// From now on, an interrupt is noted, and calls `stop`.
pub(super) fn catch(stop: fn()) {
    catch_as(Repeated::Quits, stop);
}

pub(super) fn catch_as(repeated: Repeated, stop: fn()) {
    // `timeout` signals a process and then its group, and that is one request, not two.
    const ECHO: Duration = Duration::from_millis(100);
    let mut first = None;
    let handler = move || {
        note();
        stop();
        if repeated == Repeated::Quits && first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED.into());
        }
    };
    if let Err(cause) = set_handler(handler) {
        complain(format!("Ctrl-C will quit without saving: {cause}"));
    }
}

/// A signal that was ignored at the start, as SIGHUP is under `nohup`, stays ignored.
#[cfg(unix)]
fn set_handler(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    let is_ignored = |&signal: &libc::c_int| {
        // SAFETY: zeros are a valid action, and with no new one the call only writes the present one there.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    };
    let ignored: Vec<_> = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(is_ignored).collect();
    ctrlc::set_handler(handler)?;
    for signal in ignored {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    Ok(())
}

/// When a console closes, Windows ends the process as soon as its handler returns, or else after some seconds.
#[cfg(windows)]
fn set_handler(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    const CTRL_CLOSE_EVENT: u32 = 2;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    extern "system" fn wait_for_the_save(event: u32) -> i32 {
        // The later events are logging off and shutting down. The earlier ones go on to the other handler.
        if event >= CTRL_CLOSE_EVENT {
            note();
            loop {
                std::thread::park();
            }
        }
        0
    }

    ctrlc::set_handler(handler)?;
    // SAFETY: the handler is a function of the right type, and lasts as long as the process.
    match unsafe { SetConsoleCtrlHandler(wait_for_the_save, 1) } {
        0 => Err(ctrlc::Error::System(std::io::Error::last_os_error())),
        _ => Ok(()),
    }
}

pub(super) fn note() {
    HAS_COME.store(true, Ordering::Relaxed);
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

pub(super) fn exit_status(has_failed: bool) -> ExitCode {
    match (has_failed, has_come()) {
        (true, _) => FAILED.into(),
        (_, true) => INTERRUPTED.into(),
        _ => ExitCode::SUCCESS,
    }
}
