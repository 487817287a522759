//! Threads that take turns with the page, on its one real thread.
//!
//! Workers could share a board only under headers that static hosts do not send, and WebGPU never lets a thread wait.
//! But JavaScript Promise Integration lets WebAssembly put a whole stack aside until a promise is kept. So each of these
//! threads is a stack, which gives way where it would wait, and in long loops.
//!
//! A thread that gives way must hold no lock that another might want, and must have lent nothing on its stack to another.

use crate::error::Result;
use crate::platform::Instant;
use js_sys::Promise;
use std::cell::{Cell, RefCell};
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;
use wasm_bindgen::prelude::wasm_bindgen;

pub use std::sync::mpsc::Receiver;

/// Only pools of real threads take it, and there are none.
pub const DEEP_STACK_BYTES: usize = 0;

/// For the real threads of sweeps and searches, which a page is refused.
pub fn with_a_deep_stack() -> std::thread::Builder {
    std::thread::Builder::new()
}

/// The page gets its turn at least this often.
const TURN: Duration = Duration::from_millis(8);

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// It is kept once the page has had a turn.
    #[wasm_bindgen(js_name = nextTurn)]
    fn next_turn() -> Promise;

    /// The same after the next [`ring`], or after so many milliseconds.
    fn bell(milliseconds: f64) -> Promise;

    /// Every thread that is waiting looks again.
    fn ring();
}

thread_local! {
    /// When the running thread's turn is over. `None` while the page's own code runs, which cannot be put aside.
    static TURN_ENDS: Cell<Option<Instant>> = const { Cell::new(None) };
    static UNSTARTED: RefCell<Vec<Box<dyn FnOnce()>>> = RefCell::default();
}

/// Starts the threads that are spawned. It must be called from an export that is marked `jspi`, and never returns.
pub fn start_threads_for_good() -> ! {
    loop {
        for work in UNSTARTED.take() {
            js_sys::futures::spawn_local(async {
                begin_a_turn();
                work();
                TURN_ENDS.set(None);
                ring();
            });
        }
        suspend(&bell(f64::INFINITY));
    }
}

fn suspend(until: &Promise) {
    #[expect(deprecated, reason = "that is how js-sys marks what is new")]
    js_sys::futures::jspi_block_on_promise(until).expect("the host's promises are always kept");
}

fn begin_a_turn() {
    TURN_ENDS.set(Some(Instant::now() + TURN));
}

fn give_way(until: &Promise) {
    assert!(TURN_ENDS.take().is_some(), "the page's own code cannot wait");
    suspend(until);
    begin_a_turn();
}

/// Long loops call this.
pub fn let_others_run() {
    if TURN_ENDS.get().is_some_and(|end| Instant::now() >= end) {
        give_way(&next_turn());
    }
}

pub struct JoinHandle<T>(Arc<Mutex<Option<T>>>);

impl<T> JoinHandle<T> {
    pub fn is_finished(&self) -> bool {
        self.0.lock().expect("no holder panics").is_some()
    }

    /// A panic ends the whole page, so it never fails.
    pub fn join(self) -> std::thread::Result<T> {
        while !self.is_finished() {
            give_way(&bell(f64::INFINITY));
        }
        Ok(self.0.lock().expect("no holder panics").take().expect("it has finished"))
    }
}

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    let result = Arc::new(Mutex::new(None));
    let handle = JoinHandle(result.clone());
    let work = move || {
        let made = work();
        *result.lock().expect("no holder panics") = Some(made);
    };
    UNSTARTED.with_borrow_mut(|threads| threads.push(Box::new(work)));
    ring();
    Ok(handle)
}

struct Bell;

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        ring();
    }
}

pub fn block_on<F: Future>(future: F) -> F::Output {
    let waker = Waker::from(Arc::new(Bell));
    let mut future = std::pin::pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => give_way(&bell(f64::INFINITY)),
        }
    }
}

/// It wakes the receiver when it sends, and when it is dropped.
pub struct Sender<T>(mpsc::Sender<T>);

impl<T> Sender<T> {
    pub fn send(&self, message: T) -> Result<(), mpsc::SendError<T>> {
        ring();
        self.0.send(message)
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        ring();
    }
}

pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let (sender, receiver) = mpsc::channel();
    (Sender(sender), receiver)
}

/// Waits for a message. `None` if there will be no more.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    receive_within(receiver, Duration::MAX).ok()
}

pub fn receive_within<T>(receiver: &Receiver<T>, time: Duration) -> Result<T, RecvTimeoutError> {
    let start = Instant::now();
    let_others_run();
    loop {
        match (receiver.try_recv(), time.saturating_sub(start.elapsed())) {
            (Ok(message), _) => return Ok(message),
            (Err(TryRecvError::Disconnected), _) => return Err(RecvTimeoutError::Disconnected),
            (_, Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
            (_, left) => give_way(&bell(1000.0 * left.as_secs_f64())),
        }
    }
}

/// All the work falls to the caller.
pub struct Pool;

impl Pool {
    pub fn new(_threads: usize) -> Result<Self, rayon::ThreadPoolBuildError> {
        Ok(Self)
    }

    pub fn for_tasks(_tasks: usize) -> Self {
        Self
    }

    pub fn threads(&self) -> usize {
        1
    }

    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        work()
    }
}

/// Works on some tasks in turn.
pub fn share<T: Send, R: Send>(tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    tasks.into_iter().inspect(|_| let_others_run()).map(work).collect()
}

pub use share as share_among_all;
