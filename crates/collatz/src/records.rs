//! The starts that take more steps than all smaller ones.
//!
//! A number's lowest 16 bits fix its next 16 halvings and the triplings between them, so one look-up takes
//! them all. Where two endings lead to the same number in the same steps, a start with the larger ending only
//! ties with a smaller start, and is never tried.

use super::Limit;
use rayon::prelude::*;
use std::collections::HashSet;
use teem_core::error::{Error, Remedy, Result};

pub const LIMIT: Limit = Limit { noun: "a limit", range: 1.0..=1e15 };

const JUMP_BITS: u32 = 16;
const BLOCK: u64 = 1 << JUMP_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Record {
    pub start: u64,
    pub steps: u32,
}

/// Takes `high * BLOCK + ending` to `high * factor + offset`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Jump {
    factor: u32,
    offset: u32,
    steps: u32,
}

impl Jump {
    fn of(ending: u32) -> Self {
        let halve = |Self { factor, offset, steps }, _| match offset % 2 {
            0 => Self { factor, offset: offset / 2, steps: steps + 1 },
            _ => Self { factor: factor * 3, offset: (3 * offset).div_ceil(2), steps: steps + 2 },
        };
        (0..JUMP_BITS).fold(Self { factor: 1, offset: ending, steps: 0 }, halve)
    }
}

pub struct Search {
    /// By ending.
    jumps: Vec<Jump>,
    /// The steps of each number up to `BLOCK`, which might reach 1 in the middle of a jump.
    small_steps: Vec<u32>,
    endings_worth_trying: Vec<u64>,
    limit: u64,
    /// Every start up to this one has been dealt with.
    pub searched: u64,
    most_steps: Option<u32>,
}

impl Search {
    pub fn new(limit: u64) -> Self {
        let jumps: Vec<_> = (0..BLOCK as u32).map(Jump::of).collect();
        let mut seen = HashSet::new();
        let endings_worth_trying = (0..BLOCK).filter(|&ending| seen.insert(jumps[ending as usize])).collect();
        let mut small_steps = vec![0, 0];
        for start in 2..=BLOCK {
            let mut number = start;
            let mut steps = 0;
            while number >= start {
                number = if number % 2 == 0 { number / 2 } else { 3 * number + 1 };
                steps += 1;
            }
            small_steps.push(steps + small_steps[number as usize]);
        }
        Self { jumps, small_steps, endings_worth_trying, limit, searched: 0, most_steps: None }
    }

    /// Searches on all cores for a moment, and returns the new records, or `None` at the limit.
    pub fn advance(&mut self) -> Result<Option<Vec<Record>>> {
        if self.searched == self.limit {
            return Ok(None);
        }
        let first = (self.searched + 1) / BLOCK;
        // While the record is low nearly every start is a candidate, so the batches begin small and double.
        let end = first + first.clamp(1, 256 * rayon::current_num_threads() as u64);
        let candidates = (first..end).into_par_iter().map(|block| self.candidates(block));
        let mut records: Vec<_> = candidates.collect::<Result<Vec<_>>>()?.concat();
        records.retain(|record| {
            let is_record = Some(record.steps) > self.most_steps;
            self.most_steps = self.most_steps.max(Some(record.steps));
            is_record
        });
        self.searched = (end * BLOCK - 1).min(self.limit);
        Ok(Some(records))
    }

    /// The starts in a block that beat the best so far.
    fn candidates(&self, block: u64) -> Result<Vec<Record>> {
        let starts: Vec<_> = match block {
            0 | 1 => ((block * BLOCK).max(1)..(block + 1) * BLOCK).collect(),
            // 3k + 2 lies on the path of the smaller 2k + 1.
            _ => self.endings_worth_trying.iter().map(|end| block * BLOCK + end).filter(|n| n % 3 != 2).collect(),
        };
        let mut candidates = Vec::new();
        for start in starts.into_iter().take_while(|&start| start <= self.limit) {
            let steps = self.steps(start.into()).ok_or_else(|| {
                Error::memory(format!("the path of {start} outgrows 128 bits")).with(Remedy::FollowOnePath)
            })?;
            candidates.extend((Some(steps) > self.most_steps).then_some(Record { start, steps }));
        }
        Ok(candidates)
    }

    /// `None` if the path overflows.
    fn steps(&self, mut number: u128) -> Option<u32> {
        let mut total = 0;
        while number > BLOCK.into() {
            let Jump { factor, offset, steps } = self.jumps[number as usize % BLOCK as usize];
            number = (number >> JUMP_BITS).checked_mul(factor.into())?.checked_add(offset.into())?;
            total += steps;
        }
        Some(total + self.small_steps[number as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    fn plain_steps(start: u64) -> u32 {
        let next = |&n: &u128| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
        std::iter::successors(Some(start.into()), next).count() as u32 - 1
    }

    #[test]
    fn the_search_finds_what_trying_every_start_finds() {
        let mut expected: Vec<Record> = Vec::new();
        for (start, steps) in (1..=1_200_000).map(|start| (start, plain_steps(start))) {
            if expected.last().is_none_or(|best| steps > best.steps) {
                expected.push(Record { start, steps });
            }
        }
        for limit in [1, 2, 26, 27, BLOCK - 1, BLOCK, 837_798, 837_799, 1_200_000] {
            let mut search = Search::new(limit);
            let found: Vec<_> = std::iter::from_fn(|| search.advance().unwrap()).flatten().collect();
            assert_eq!(found, expected[..expected.partition_point(|record| record.start <= limit)], "{limit}");
        }
    }

    #[test]
    fn jumps_count_exactly_past_64_bits_and_report_overflow() {
        let search = Search::new(1);
        let mut random = StdRng::seed_from_u64(2);
        for start in (0..2000).map(|_| random.random_range(1..u64::MAX)).chain([u64::MAX]) {
            assert_eq!(search.steps(start.into()), Some(plain_steps(start)), "{start}");
        }
        assert_eq!(search.steps(u128::MAX), None);
    }
}
