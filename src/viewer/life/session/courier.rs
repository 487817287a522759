//! Taking each status to the window with its frame. A frame that is still on a GPU is waited for on another thread,
//! so that the board can go on. The memory of a frame that the window has done with serves for a later one.

use super::link::Shared;
use super::messages::Status;
use std::sync::Arc;
use std::time::Duration;
use teem_core::board::Frame;
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::platform::threads::{self, Receiver, Sender, channel, receive};
use teem_engines::PendingFrame;

/// The window holds two frames at most: the latest, and the one that it is drawing.
const MOST_FRAMES_KEPT: usize = 3;

pub struct Parcel {
    pub status: Status,
    pub frame: PendingFrame,
    /// When work on it began.
    pub started: Instant,
}

/// A frame that has gone to the window, and how long it took.
type Delivery = Result<(Arc<Frame>, Duration)>;

pub struct Courier {
    shared: Arc<Shared>,
    /// It starts when it is first needed, and ends when this is dropped.
    thread: Option<(Sender<Parcel>, Receiver<Delivery>)>,
    is_under_way: bool,
    sent: Vec<Arc<Frame>>,
    /// How long the last status took to make, with its frame.
    pub framing_time: Duration,
}

impl Courier {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, thread: None, is_under_way: false, sent: Vec::new(), framing_time: Duration::ZERO }
    }

    /// A frame that nobody else holds, or else an empty one.
    pub fn spare_frame(&mut self) -> Frame {
        let unused = self.sent.iter().position(|frame| Arc::strong_count(frame) == 1);
        unused.and_then(|index| Arc::into_inner(self.sent.remove(index))).unwrap_or_default()
    }

    /// Begins a delivery. The one before must be [finished](Self::finish).
    pub fn send(&mut self, parcel: Parcel) -> Result<()> {
        if matches!(parcel.frame, PendingFrame::Ready(_)) {
            let delivery = deliver(&self.shared, parcel);
            return self.note(delivery);
        }
        let (parcels, _) = match self.thread.take() {
            Some(thread) => self.thread.insert(thread),
            None => self.thread.insert(start_thread(self.shared.clone())?),
        };
        parcels.send(parcel).expect("the thread outlives its channel");
        self.is_under_way = true;
        Ok(())
    }

    /// Returns when the window has the last status that was sent.
    pub fn finish(&mut self) -> Result<()> {
        match &self.thread {
            Some((_, deliveries)) if std::mem::take(&mut self.is_under_way) => {
                let delivery = receive(deliveries).expect("the thread outlives its channel");
                self.note(delivery)
            }
            _ => Ok(()),
        }
    }

    fn note(&mut self, delivery: Delivery) -> Result<()> {
        let (frame, time) = delivery?;
        self.framing_time = time;
        if self.sent.len() == MOST_FRAMES_KEPT {
            self.sent.remove(0);
        }
        self.sent.push(frame);
        Ok(())
    }
}

fn start_thread(shared: Arc<Shared>) -> Result<(Sender<Parcel>, Receiver<Delivery>)> {
    let (parcels, inbox) = channel();
    let (outbox, deliveries) = channel();
    threads::spawn(move || {
        std::iter::from_fn(|| receive(&inbox)).try_for_each(|parcel| outbox.send(deliver(&shared, parcel)))
    })?;
    Ok((parcels, deliveries))
}

fn deliver(shared: &Shared, Parcel { status, frame, started }: Parcel) -> Delivery {
    let frame = Arc::new(frame.wait()?);
    let time = started.elapsed();
    shared.publish(Status { frame: Some(frame.clone()), ..status });
    Ok((frame, time))
}
