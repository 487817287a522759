//! `--mpi`: this process as one rank of a job.

use super::interrupt::{self, Repeated};
use super::{FAILED, complain_of};
use crate::engine::choice::Resources;
use crate::engine::strips::mpi::Job;
use crate::engine::strips::{Rank, Team};
use std::process::ExitCode;
use teem_core::error::Result;

/// Rank 0 calls `lead`, whose status is the job's. The others work for it, and print nothing unless they must end the job.
pub(super) fn take_part(resources: Resources, lead: impl FnOnce(Team) -> ExitCode) -> Result<ExitCode> {
    let (job, mailbox) = Job::join()?;
    // A rank that a signal ended would keep the others waiting, so even rank 0 reads its pattern to the end.
    interrupt::catch_as(Repeated::IsIgnored, || ());
    let is_leader = mailbox.rank == 0;
    let threads = resources.threads.or(Some(share_of_cores(job.ranks_on_host)));
    let resources = Resources { threads, ..resources }.seated(job.place_on_host, job.ranks_on_host);
    let mut rank = Rank::new(mailbox, resources.for_halves());
    if is_leader {
        return Ok(lead(Team::of_processes(rank, job.ranks_on_host, interrupt::note)));
    }
    if let Err(error) = rank.serve(interrupt::has_come) {
        complain_of(&error);
        Job::abort(FAILED);
    }
    Ok(ExitCode::SUCCESS)
}

/// A launcher may have bound each rank to its cores. If it has not, they divide those of the host.
fn share_of_cores(ranks_on_host: usize) -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    // SAFETY: it touches no memory.
    let on_host = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) };
    allowed.min(on_host as usize / ranks_on_host).max(1)
}
