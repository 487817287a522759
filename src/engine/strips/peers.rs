//! How messages get from rank to rank.

use super::messages::Message;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use teem_core::error::{Error, Result};

/// The other ranks, as one of them sees them. Messages from one rank to another keep their order.
pub(super) trait Peers: Send {
    /// It does not wait for the other rank.
    fn send(&mut self, to: usize, message: Message);

    fn receive(&mut self, from: usize) -> Result<Message>;

    /// Helps messages on their way, without waiting.
    fn poll(&mut self) {}
}

/// One rank's end of all that. It keeps the messages that come before they are wanted.
pub(crate) struct Mailbox {
    pub rank: usize,
    peers: Box<dyn Peers>,
    /// From each rank, itself included.
    early: Vec<VecDeque<Message>>,
}

impl Mailbox {
    pub(super) fn new(rank: usize, ranks: usize, peers: impl Peers + 'static) -> Self {
        Self { rank, peers: Box::new(peers), early: (0..ranks).map(|_| VecDeque::new()).collect() }
    }

    /// One for each of so many threads.
    pub(super) fn for_threads(ranks: usize) -> Vec<Self> {
        let mut ends: Vec<_> = (0..ranks).map(|_| Channels::default()).collect();
        for from in 0..ranks {
            for to in 0..ranks {
                let (sender, receiver) = channel();
                ends[from].senders.push(sender);
                ends[to].receivers.push(receiver);
            }
        }
        ends.into_iter().enumerate().map(|(rank, channels)| Self::new(rank, ranks, channels)).collect()
    }

    pub(super) fn ranks(&self) -> usize {
        self.early.len()
    }

    pub(super) fn send(&mut self, to: usize, message: Message) {
        if to == self.rank { self.early[to].push_back(message) } else { self.peers.send(to, message) }
    }

    /// Waits for the first message from a rank that `is_wanted`.
    pub(super) fn take(&mut self, from: usize, is_wanted: impl Fn(&Message) -> bool) -> Result<Message> {
        let early = &mut self.early[from];
        if let Some(message) = early.iter().position(&is_wanted).and_then(|place| early.remove(place)) {
            return Ok(message);
        }
        loop {
            let message = self.peers.receive(from)?;
            if is_wanted(&message) {
                return Ok(message);
            }
            early.push_back(message);
        }
    }

    pub(super) fn poll(&mut self) {
        self.peers.poll();
    }
}

/// Each pair of threads has its own, so that the end of one is noticed.
#[derive(Default)]
struct Channels {
    senders: Vec<Sender<Message>>,
    receivers: Vec<Receiver<Message>>,
}

impl Peers for Channels {
    fn send(&mut self, to: usize, message: Message) {
        // A thread that has ended is missed when it should answer.
        let _ = self.senders[to].send(message);
    }

    fn receive(&mut self, from: usize) -> Result<Message> {
        self.receivers[from].recv().map_err(|_| Error::device("the thread of one of the adapters has stopped"))
    }
}
