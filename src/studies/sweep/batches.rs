//! Runs of one rule, made in a batch.
//!
//! To find where its boards begin to repeat, the batch is traced: every generation is hashed on the
//! device. Equal cells have equal hashes, so the first repeat of a trace comes no later than the true
//! one. It is only a lead: both its generations are made again, and their cells compared.

use crate::engine::batcher::Batcher;
use crate::studies::Outcome;
use teem_core::board::{Bitmap, Grid, Soup};
use teem_core::error::Result;
use teem_core::rule::CompiledRule;
use teem_engines::batch::Job;

/// A batch of no more boards is not split to trace it further.
const FEWEST_BOARDS: usize = 32;

/// How a run ended, and its last board's bit planes.
pub(super) type Last = (Outcome, Vec<Bitmap>);

pub(super) struct Batches<'a> {
    pub batcher: &'a Batcher,
    pub grid: Grid,
    pub compiled: &'a CompiledRule,
    /// In all of a batch's traces.
    pub most_hashes: usize,
    pub go_on: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lead {
    pub since: u64,
    pub period: u64,
}

impl Batches<'_> {
    /// Each soup after so many generations, unless the work was stopped.
    pub fn advance(&self, soups: &[Soup], generations: u64) -> Result<Vec<Option<Last>>> {
        let mut boards = self.boards(soups.iter().map(|&soup| Job { soup, generations }))?.into_iter();
        Ok(soups.iter().map(|_| boards.next().map(|board| (Outcome::Running, board))).collect())
    }

    /// There are none if the work was stopped.
    fn boards(&self, jobs: impl Iterator<Item = Job>) -> Result<Vec<Vec<Bitmap>>> {
        let jobs: Vec<_> = jobs.collect();
        if !jobs.is_empty() {
            let mut batch = self.batcher.start(self.grid, self.compiled, &jobs)?;
            while (self.go_on)() {
                if batch.advance(None)? {
                    return batch.into_boards();
                }
            }
        }
        Ok(Vec::new())
    }

    /// What `until_stable` would make of each soup. It leaves those that take too long, or whose lead was false.
    pub fn settle(&self, soups: &[Soup], limit: u64) -> Result<Vec<Option<Last>>> {
        let jobs: Vec<_> =
            soups.iter().map(|&soup| Job { soup, generations: limit.min(Job::MOST_GENERATIONS) }).collect();
        let mut batch = self.batcher.start(self.grid, self.compiled, &jobs)?;
        let mut traces = vec![Vec::new(); soups.len()];
        let mut leads = vec![None; soups.len()];
        let longest = self.most_hashes / soups.len().max(FEWEST_BOARDS);
        let mut next_look = 0;
        let is_at_limit = loop {
            if !(self.go_on)() {
                return Ok(vec![None; soups.len()]);
            }
            let is_at_limit = batch.advance(Some(&mut traces))?;
            let length = traces[0].len();
            if is_at_limit || length >= next_look {
                for (lead, trace) in leads.iter_mut().zip(&traces) {
                    *lead = lead.or_else(|| first_repeat(trace, self.compiled.alternates()));
                }
                if is_at_limit || length >= longest || leads.iter().all(Option::is_some) {
                    break is_at_limit;
                }
                next_look = longest.min(length + length / 8);
            }
        };
        drop(traces);
        let led: Vec<_> = soups.iter().zip(&leads).filter_map(|(&soup, &lead)| Some((soup, lead?))).collect();
        let mut at_limit = if is_at_limit && led.len() < soups.len() { batch.into_boards()? } else { Vec::new() };
        let mut confirmed = self.confirm(&led)?.into_iter();
        let mut later = Vec::new();
        if !is_at_limit && soups.len() > FEWEST_BOARDS {
            let open: Vec<_> =
                soups.iter().zip(&leads).filter(|(_, lead)| lead.is_none()).map(|pair| *pair.0).collect();
            for fewer in open.chunks(FEWEST_BOARDS.max(soups.len() / 4)) {
                later.extend(self.settle(fewer, limit)?);
            }
        }
        let mut later = later.into_iter();
        let last = |(index, lead): (usize, &Option<Lead>)| match lead {
            Some(_) => confirmed.next().flatten(),
            None if is_at_limit => Some((Outcome::Running, std::mem::take(&mut at_limit[index]))),
            None => later.next().flatten(),
        };
        Ok(leads.iter().enumerate().map(last).collect())
    }

    pub(super) fn confirm(&self, led: &[(Soup, Lead)]) -> Result<Vec<Option<Last>>> {
        let after = |periods: u64| {
            self.boards(led.iter().map(|&(soup, lead)| Job { soup, generations: lead.since + periods * lead.period }))
        };
        let check = |((_, Lead { since, period }), (first, again)): (&(Soup, Lead), (Vec<Bitmap>, _))| {
            let since = (*since).into();
            let is_empty = first[0].live_words().next().is_none();
            let outcome = match *period {
                _ if first != again => return None,
                1 if is_empty => Outcome::Extinct { since },
                period if period % 2 == 1 && self.compiled.alternates() => return None,
                1 => Outcome::Still { since },
                period => Outcome::Cycle { since, period },
            };
            Some((outcome, first))
        };
        Ok(led.iter().zip(after(0)?.into_iter().zip(after(1)?)).map(check).collect())
    }
}

/// The cycle that a trace ends in. Under a rule that `alternates`, only an empty board can return after an odd interval.
fn first_repeat(trace: &[u32], alternates: bool) -> Option<Lead> {
    let hash =
        |generation: usize| trace[generation] ^ u32::from(alternates && generation % 2 == 1 && trace[generation] != 0);
    let last = trace.len() - 1;
    let period = (1..=last).find(|period| hash(last - period) == hash(last))?;
    let since =
        (0..last - period).rfind(|&earlier| hash(earlier) != hash(earlier + period)).map_or(0, |other| other + 1);
    Some(Lead { since: since as u64, period: period as u64 })
}
