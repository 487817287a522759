//! The ranks, as rank 0 commands them.

use super::messages::{Answer, Failure, Message, Order, Reply};
use super::peers::Mailbox;
use super::rank::{Rank, StartEngine};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use teem_core::error::{Error, Result};

/// When the last clone is dropped, the other ranks are told to quit.
#[derive(Clone)]
pub(crate) struct Team {
    leader: Arc<Mutex<Leader>>,
    size: usize,
    /// Those that share rank 0's host.
    ranks_on_host: usize,
    is_one_process: bool,
}

struct Leader {
    own: Rank,
    threads: Vec<JoinHandle<Result<()>>>,
    /// Hears that another rank's process has been asked to stop.
    interrupt: fn(),
    /// A rank has failed in a step, so the strips are at different generations.
    is_torn: bool,
}

impl std::fmt::Debug for Team {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Team({} ranks)", self.size)
    }
}

impl Team {
    /// `own` is rank 0, and the others [serve](Rank::serve) in processes of their own.
    #[cfg(feature = "mpi")]
    pub fn of_processes(own: Rank, ranks_on_host: usize, interrupt: fn()) -> Self {
        let size = own.mailbox.ranks();
        let leader = Leader { own, threads: Vec::new(), interrupt, is_torn: false };
        Self { leader: Arc::new(leader.into()), size, ranks_on_host, is_one_process: false }
    }

    /// A rank for each way of starting engines. The first works on the thread that gives the orders.
    pub fn of_threads(starts: Vec<StartEngine>) -> Result<Self> {
        let size = starts.len();
        let mut ranks =
            Mailbox::for_threads(size).into_iter().zip(starts).map(|(mailbox, start)| Rank::new(mailbox, start));
        let own = ranks.next().expect("a team has a rank");
        let mut leader = Leader { own, threads: Vec::new(), interrupt: || (), is_torn: false };
        for mut rank in ranks {
            let thread = std::thread::Builder::new().name("strip".into()).spawn(move || rank.serve(|| false));
            leader.threads.push(thread.map_err(|cause| Error::memory(format!("cannot start a thread: {cause}")))?);
        }
        Ok(Self { leader: Arc::new(leader.into()), size, ranks_on_host: size, is_one_process: true })
    }

    /// How much of something that the ranks divide falls to this host.
    pub fn share_of_this_host(&self, bytes: u64) -> u64 {
        bytes / self.size as u64 * self.ranks_on_host as u64
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn is_one_process(&self) -> bool {
        self.is_one_process
    }

    pub(super) fn set_torn(&self, is_torn: bool) {
        self.lock().is_torn = is_torn;
    }

    pub(super) fn check_is_whole(&self) -> Result<()> {
        if self.lock().is_torn {
            Err(Error::device("the board was lost when one of its strips failed"))
        } else {
            Ok(())
        }
    }

    pub(super) fn ask_all(&self, order: &Order) -> Result<Vec<Answer>> {
        self.ask(|_| Some(order.clone()))
    }

    /// The ranks that get an order all work at once. Their answers are in the order of the board's rows.
    pub(super) fn ask(&self, order_for: impl Fn(usize) -> Option<Order>) -> Result<Vec<Answer>> {
        let mut leader = self.lock();
        let mut asked = Vec::new();
        for (rank, order) in (1..self.size).filter_map(|rank| Some((rank, order_for(rank)?))) {
            leader.own.mailbox.send(rank, Message::Order(order));
            asked.push(rank);
        }
        let mut replies = Vec::from_iter(order_for(0).map(|order| (0, leader.own.obey(order))));
        // Even after a failure, so that no reply is left to be taken for the next one.
        replies.extend(asked.into_iter().map(|rank| (rank, leader.reply_of(rank))));
        let mut all = Vec::new();
        for (rank, answers) in replies {
            let named =
                |error: Error| if self.is_one_process { error } else { error.in_context(format_args!("rank {rank}")) };
            all.extend(answers.map_err(named)?);
        }
        Ok(all)
    }

    fn lock(&self) -> MutexGuard<'_, Leader> {
        self.leader.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Leader {
    fn reply_of(&mut self, rank: usize) -> Result<Vec<Answer>> {
        let reply = self.own.mailbox.take(rank, |message| matches!(message, Message::Reply(_)))?;
        let Message::Reply(Reply { answers, is_interrupted }) = reply else { unreachable!("a reply was asked for") };
        if is_interrupted {
            (self.interrupt)();
        }
        answers.map_err(Failure::into_error)
    }
}

impl Drop for Leader {
    fn drop(&mut self) {
        // After a panic, the others may be waiting for this rank. They end when its channels do.
        if std::thread::panicking() {
            return;
        }
        for rank in 1..self.own.mailbox.ranks() {
            self.own.mailbox.send(rank, Message::Order(Order::Quit));
        }
        self.own.close();
        // Their memory is then free for the next board.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
