//! Work that lets other Python threads run, stops on Ctrl-C, and passes on what it logs as warnings.

use super::errors::exception;
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, mpsc};
use std::thread::ThreadId;
use std::time::{Duration, Instant};
use teem_core::error::{Error, Result};
use teem_core::platform::threads::with_a_deep_stack;

/// Looking for a signal takes the interpreter's lock, which a busy thread gives up only after some milliseconds.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Tells any thread whether to go on. Python hands signals only to the one that called.
pub(super) struct Watch {
    caller: ThreadId,
    last_look: Mutex<Instant>,
    raised: Mutex<Option<PyErr>>,
    is_stopped: AtomicBool,
}

impl Watch {
    pub fn go_on(&self) -> bool {
        if std::thread::current().id() == self.caller
            && self.is_time_to_look()
            && let Some(Err(error)) = Python::try_attach(|py| py.check_signals())
        {
            *self.raised.lock().expect("no holder panics") = Some(error);
            self.is_stopped.store(true, Ordering::Relaxed);
        }
        !self.is_stopped.load(Ordering::Relaxed)
    }

    fn is_time_to_look(&self) -> bool {
        let mut last_look = self.last_look.lock().expect("no holder panics");
        let is_time = last_look.elapsed() >= BETWEEN_LOOKS;
        if is_time {
            *last_look = Instant::now();
        }
        is_time
    }
}

/// Does the work on the calling thread, which is quickest. It must ask the watch from there.
pub(super) fn call<T: Send>(py: Python<'_>, work: impl FnOnce(&Watch) -> Result<T> + Send) -> PyResult<T> {
    static LOGGING: Once = Once::new();
    LOGGING.call_once(|| {
        if log::set_logger(&WARNINGS).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
    });
    let caller = std::thread::current().id();
    let watch = Watch { caller, last_look: Instant::now().into(), raised: Mutex::default(), is_stopped: false.into() };
    let result = py.detach(|| work(&watch));
    let messages = std::mem::take(&mut *WARNINGS.0.lock().expect("no holder panics"));
    if let Some(raised) = watch.raised.into_inner().expect("no holder panics") {
        return Err(raised);
    }
    for message in messages {
        // The level above teem's own wrapper is the user's line.
        py.import("warnings")?.call_method1("warn", (message, py.get_type::<PyRuntimeWarning>(), 2))?;
    }
    result.map_err(exception)
}

/// Does the work on a thread with a deep stack, while the caller looks for signals.
pub(super) fn call_aside<T: Send>(py: Python<'_>, work: impl FnOnce(&Watch) -> Result<T> + Send) -> PyResult<T> {
    call(py, |watch| {
        let (sender, has_ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let worker = with_a_deep_stack().spawn_scoped(scope, move || {
                // Dropping it wakes the caller, after a panic too.
                let _sender = sender;
                work(watch)
            });
            let worker = worker.map_err(|cause| Error::memory(format!("cannot start a thread: {cause}")))?;
            while has_ended.recv_timeout(BETWEEN_LOOKS) == Err(mpsc::RecvTimeoutError::Timeout) {
                watch.go_on();
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// They wait here until a call returns, since the threads that log them do not hold the interpreter.
struct Warnings(Mutex<Vec<String>>);

static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("teem")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            self.0.lock().expect("no holder panics").push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}
