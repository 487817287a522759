//! Ranks that are the processes of an MPI job.

use super::messages::Message;
use super::peers::{Mailbox, Peers};
use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{Request, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Equivalence, Source};
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use teem_core::error::{Error, Result};
use teem_core::numbers::{counted, grouped};

/// A rank that has waited this long stops spinning, and leaves its core to others between looks.
const PATIENCE: Duration = Duration::from_millis(20);
const NAP: Duration = Duration::from_micros(200);

/// This process's part in a job. It must outlive the mailbox, and end on the thread where it began.
pub(crate) struct Job {
    _universe: Universe,
    /// Its number among the ranks on its host, and how many those are.
    pub place_on_host: usize,
    pub ranks_on_host: usize,
}

impl Job {
    pub fn join() -> Result<(Self, Mailbox)> {
        // A run has a thread of its own, but no two threads call MPI at once.
        let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
            .ok_or_else(|| Error::invalid("MPI has been started before in this process"))?;
        if threading < Threading::Serialized {
            return Err(Error::device("this MPI was built without support for threads"));
        }
        let world = universe.world();
        if world.size() == 1 {
            check_was_launched_alone()?;
        }
        let host = world.split_shared(world.rank());
        let ranks = world.size() as usize;
        let mailbox = Mailbox::new(world.rank() as usize, ranks, Processes::new(ranks));
        Ok((
            Self { place_on_host: host.rank() as usize, ranks_on_host: host.size() as usize, _universe: universe },
            mailbox,
        ))
    }

    /// Ends every rank at once.
    pub fn abort(status: u8) -> ! {
        SimpleCommunicator::world().abort(status.into())
    }
}

/// Under the launcher of another MPI, each process takes itself for a whole job, and all would write the same files.
fn check_was_launched_alone() -> Result<()> {
    let count = |name| std::env::var(name).ok()?.parse::<u64>().ok().filter(|&count| count > 1);
    match ["SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"].into_iter().find_map(count) {
        Some(count) => Err(Error::device(format!(
            "{count} processes were launched, but MPI knows only this one: use the launcher of the MPI that teem was built with"
        ))),
        None => Ok(()),
    }
}

/// Bytes that MPI is sending or receiving.
struct InFlight {
    /// `None` once it is done.
    request: Option<Request<'static, [u8]>>,
    /// They are leaked until then.
    bytes: *mut [u8],
}

// SAFETY: MPI was started for calls from any one thread at a time, and nothing else points at the bytes.
unsafe impl Send for InFlight {}

impl InFlight {
    fn new(bytes: Vec<u8>, start: impl FnOnce(&'static mut [u8]) -> Request<'static, [u8]>) -> Self {
        let bytes = Box::into_raw(bytes.into_boxed_slice());
        // SAFETY: they are freed only after the request has ended.
        Self { request: Some(start(unsafe { &mut *bytes })), bytes }
    }

    fn is_done(&mut self) -> bool {
        self.request = self.request.take().and_then(|request| request.test().err());
        self.request.is_none()
    }

    fn bytes(&mut self) -> Option<&[u8]> {
        // SAFETY: MPI has done with them, and they live as long as this does.
        self.is_done().then(|| unsafe { &*self.bytes })
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        if let Some(request) = self.request.take() {
            request.wait();
        }
        // SAFETY: they came from a box, and MPI has done with them.
        drop(unsafe { Box::from_raw(self.bytes) });
    }
}

struct Processes {
    outgoing: Vec<InFlight>,
    /// From each rank.
    incoming: Vec<VecDeque<InFlight>>,
    halos: Traffic,
    others: Traffic,
}

#[derive(Default)]
struct Traffic {
    messages: u64,
    bytes: u64,
}

impl std::fmt::Display for Traffic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {} bytes in all", counted(self.messages, "message"), grouped(self.bytes))
    }
}

impl Processes {
    fn new(ranks: usize) -> Self {
        let incoming = (0..ranks).map(|_| VecDeque::new()).collect();
        Self { outgoing: Vec::new(), incoming, halos: Traffic::default(), others: Traffic::default() }
    }
}

impl Peers for Processes {
    fn send(&mut self, to: usize, message: Message) {
        let bytes = postcard::to_stdvec(&message).expect("every list knows its length");
        let traffic = if matches!(message, Message::Halo(..)) { &mut self.halos } else { &mut self.others };
        traffic.messages += 1;
        traffic.bytes += bytes.len() as u64;
        let world = SimpleCommunicator::world();
        let start = |bytes: &'static mut [u8]| world.process_at_rank(to as i32).immediate_send(StaticScope, &*bytes);
        self.outgoing.push(InFlight::new(bytes, start));
    }

    fn receive(&mut self, from: usize) -> Result<Message> {
        let start = Instant::now();
        loop {
            self.poll();
            if let Some(bytes) = self.incoming[from].front_mut().and_then(InFlight::bytes) {
                let message = postcard::from_bytes(bytes);
                self.incoming[from].pop_front();
                return message.map_err(|cause| Error::device(format!("rank {from} may run another teem ({cause})")));
            } else if start.elapsed() < PATIENCE {
                std::thread::yield_now();
            } else {
                std::thread::sleep(NAP);
            }
        }
    }

    /// A large message sets out only once its receiver has said where it is to go.
    fn poll(&mut self) {
        self.outgoing.retain_mut(|sending| !sending.is_done());
        let world = SimpleCommunicator::world();
        while let Some((message, status)) = world.any_process().immediate_matched_probe() {
            let room = vec![0; status.count(u8::equivalent_datatype()) as usize];
            let start = |room| message.immediate_matched_receive_into(StaticScope, room);
            self.incoming[status.source_rank() as usize].push_back(InFlight::new(room, start));
        }
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        // A rank that left now would keep the others waiting for good.
        if std::thread::panicking() {
            Job::abort(1);
        }
        log::info!("rank 0 has sent halos in {}, and orders in {}", self.halos, self.others);
    }
}
