//! Lists and ranges of densities, probabilities and seeds, and shards, as people type them.

use num_bigint::BigUint;
use std::ops::RangeInclusive;
use std::str::FromStr;
use teem_core::error::{Error, Remedy, Result, quoted};
use teem_core::numbers::{grouped, parse_count, parse_density, parse_probability};
use teem_core::platform::memory::check_room;

/// A slip of the finger should not fill a disk.
const MOST_RUNS: u64 = 10_000_000;

pub(super) fn check_count(runs: u128) -> Result<usize> {
    if runs <= MOST_RUNS.into() {
        return Ok(runs as usize);
    }
    let runs = grouped(runs);
    let most = grouped(MOST_RUNS);
    Err(Error::invalid(format!("that makes {runs} runs, and a sweep or each of its shards can have {most}"))
        .with(Remedy::Shard))
}

pub(crate) fn parse_generation(text: &str) -> Result<u64> {
    check_generation(parse_count(text)?)
}

pub(super) fn check_generation(generation: BigUint) -> Result<u64> {
    let generation = u64::try_from(generation).ok().filter(|&generation| generation <= 1 << 62);
    generation.ok_or_else(|| Error::invalid("a sweep goes to generation 2^62 at most"))
}

/// `0.3`, `37.5%` or `FROM:TO:STEP`, or several with commas between them.
#[derive(Clone, Debug)]
pub(crate) struct Densities(pub Vec<f64>);

impl FromStr for Densities {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_shares(text, parse_density).map(Self)
    }
}

/// They are written like densities.
#[derive(Clone, Debug)]
pub(crate) struct Probabilities(pub Vec<f64>);

impl FromStr for Probabilities {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_shares(text, parse_probability).map(Self)
    }
}

fn parse_shares(text: &str, parse_one: fn(&str) -> Result<f64>) -> Result<Vec<f64>> {
    // Counting in whole units makes 0.15 the very number that `--density 0.15` is.
    const UNITS: f64 = 1e12;
    // The list is copied as a sweep is put together.
    const BYTES_A_VALUE: u64 = 32;
    let mut shares = Vec::new();
    for part in text.split(',') {
        let refuse = |cause: &str| Error::invalid(format!("the range {} {cause}", quoted(part)));
        match part.split(':').map(parse_one).collect::<Result<Vec<_>>>()?[..] {
            [share] => shares.push(share),
            [from, to, step] => {
                let [from, to, step] = [from, to, step].map(|share| (share * UNITS).round() as u64);
                let span = to.checked_sub(from).ok_or_else(|| refuse("runs backwards: write FROM:TO:STEP"))?;
                let steps = span.checked_div(step).ok_or_else(|| refuse("needs a step above 0"))?;
                let count = shares.len() as u64 + steps + 1;
                if steps * step != span {
                    let last = (from + steps * step) as f64 / UNITS;
                    return Err(refuse(&format!("steps over its end: end it at {last}, or change the step")));
                } else if count > MOST_RUNS {
                    return Err(refuse(&format!("makes over {} values", grouped(MOST_RUNS))));
                }
                check_room(format_args!("listing {} values", grouped(count)), count * BYTES_A_VALUE)?;
                shares.extend((0..=steps).map(|index| (from + index * step) as f64 / UNITS));
            }
            _ => return Err(refuse("is not FROM:TO:STEP, as in 0.05:0.95:0.05")),
        }
    }
    Ok(shares)
}

/// `7` or `FIRST-LAST`, or several with commas between them. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Seeds {
    /// They rise and lie apart. Each comes with the number of seeds before it.
    ranges: Vec<(u128, RangeInclusive<u64>)>,
    count: u128,
}

impl Seeds {
    /// The range is not empty.
    pub fn new(range: RangeInclusive<u64>) -> Self {
        Self { count: u128::from(range.end() - range.start()) + 1, ranges: vec![(0, range)] }
    }

    /// `None` if there are no lists.
    pub(super) fn union(lists: &[Self]) -> Option<Self> {
        let mut given: Vec<_> = lists.iter().flat_map(|list| &list.ranges).map(|(_, range)| range).collect();
        given.sort_unstable_by_key(|range| range.start());
        let mut all = Self::new((*given.first()?).clone());
        for range in given {
            let highest = all.at(all.count - 1);
            if *range.end() > highest {
                let new = *range.start().max(&(highest + 1))..=*range.end();
                all.ranges.push((all.count, new.clone()));
                all.count += Self::new(new).count;
            }
        }
        Some(all)
    }

    pub(super) fn count(&self) -> u128 {
        self.count
    }

    pub(super) fn at(&self, index: u128) -> u64 {
        let (before, range) = &self.ranges[self.ranges.partition_point(|(before, _)| *before <= index) - 1];
        range.start() + (index - before) as u64
    }

    pub(super) fn index_of(&self, seed: u64) -> Option<u128> {
        let (before, range) = self.ranges.get(self.ranges.partition_point(|(_, range)| *range.end() < seed))?;
        Some(before + u128::from(seed.checked_sub(*range.start())?))
    }
}

impl FromStr for Seeds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let seed = |seed: &str| {
            // A leading zero most likely follows the comma of "1,000".
            let is_plain = seed.trim() == "0" || !seed.trim().starts_with('0');
            parse_count(seed).ok().filter(|_| is_plain).and_then(|seed| u64::try_from(seed).ok()).ok_or_else(|| {
                Error::invalid(format!("{} is not a list of seeds: write it like 7, 1-1000 or 1-10,20", quoted(text)))
            })
        };
        let mut lists = Vec::new();
        for part in text.split(',') {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let range = seed(first)?..=seed(last)?;
            if range.is_empty() {
                return Err(Error::invalid(format!("the range {} runs backwards: write FIRST-LAST", quoted(part))));
            }
            lists.push(Self::new(range));
        }
        Ok(Self::union(&lists).expect("any text has a part"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::studies::Shard;

    #[test]
    fn ranges_include_both_ends_and_hit_the_decimals() {
        let typed: Vec<f64> = (1..20).map(|index| format!("0.{:02}", 5 * index).parse().unwrap()).collect();
        assert_eq!("0.05:0.95:0.05".parse::<Densities>().unwrap().0, typed);
        assert_eq!("10%:30%:10%, 1,0.5:0.5:1".parse::<Densities>().unwrap().0, [0.1, 0.2, 0.3, 1.0, 0.5]);
        let seeds: Seeds = "1e3,1-3,0-2, 2,18446744073709551615".parse().unwrap();
        let listed: Vec<_> = (0..seeds.count()).map(|index| seeds.at(index)).collect();
        assert_eq!(listed, [0, 1, 2, 3, 1000, u64::MAX]);
        assert_eq!([3, 4, 1000, u64::MAX].map(|seed| seeds.index_of(seed)), [Some(3), None, Some(4), Some(5)]);
    }

    #[test]
    fn bad_ranges_name_their_cause() {
        for (text, cause) in [
            ("0.9:0.1:0.1", "backwards"),
            ("0:1:0", "above 0"),
            ("0:1:0.3", "end it at 0.9"),
            ("0:1", "FROM:TO:STEP"),
            ("0,5", "not a density"),
            ("0:1:1e-12", "10,000,000"),
        ] {
            assert!(text.parse::<Densities>().unwrap_err().to_string().contains(cause), "{text}");
        }
        for (text, cause) in [("9-1", "backwards"), ("1-1,000", "1-1000"), ("-1", "not a list")] {
            assert!(text.parse::<Seeds>().unwrap_err().to_string().contains(cause), "{text}");
        }
        for text in ["0/4", "5/4", "1/0", "1", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
