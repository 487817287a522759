//! Lists and ranges of densities and seeds, and shards, as people type them.

use std::str::FromStr;
use teem_core::error::{Error, Result, quoted};
use teem_core::numbers::{grouped, parse_count, parse_density};
use teem_core::platform::memory::check_room;

/// Every row is kept in memory.
const MOST_RUNS: u64 = 10_000_000;

pub(super) fn check_count(runs: u128) -> Result<()> {
    // The lists of seeds and densities are copied as they are put together.
    const BYTES_TO_LIST_A_RUN: u64 = 32;
    if runs <= MOST_RUNS.into() {
        return check_room(format_args!("listing {} runs", grouped(runs)), runs as u64 * BYTES_TO_LIST_A_RUN);
    }
    let runs = grouped(runs);
    let most = grouped(MOST_RUNS);
    Err(Error::invalid(format!("that makes {runs} runs, and a sweep can have {most}: split it into several")))
}

/// `0.3`, `37.5%` or `FROM:TO:STEP`, or several with commas between them.
#[derive(Clone, Debug)]
pub(crate) struct Densities(pub Vec<f64>);

impl FromStr for Densities {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Counting in whole units makes 0.15 the very number that `--density 0.15` is.
        const UNITS: f64 = 1e12;
        let mut densities = Vec::new();
        for part in text.split(',') {
            let refuse = |cause: &str| Error::invalid(format!("the range {} {cause}", quoted(part)));
            match part.split(':').map(parse_density).collect::<Result<Vec<_>>>()?[..] {
                // -0 would be a row of its own.
                [density] => densities.push(density.abs()),
                [from, to, step] => {
                    let [from, to, step] = [from, to, step].map(|density| (density * UNITS).round() as u64);
                    let span = to.checked_sub(from).ok_or_else(|| refuse("runs backwards: write FROM:TO:STEP"))?;
                    let steps = span.checked_div(step).ok_or_else(|| refuse("needs a step above 0"))?;
                    if steps * step != span {
                        let last = (from + steps * step) as f64 / UNITS;
                        return Err(refuse(&format!("steps over its end: end it at {last}, or change the step")));
                    }
                    check_count(densities.len() as u128 + u128::from(steps) + 1)?;
                    densities.extend((0..=steps).map(|index| (from + index * step) as f64 / UNITS));
                }
                _ => return Err(refuse("is not FROM:TO:STEP, as in 0.05:0.95:0.05")),
            }
        }
        Ok(Self(densities))
    }
}

/// `7` or `FIRST-LAST`, or several with commas between them.
#[derive(Clone, Debug)]
pub(crate) struct Seeds(pub Vec<u64>);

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
        let mut seeds = Vec::new();
        for part in text.split(',') {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let first = seed(first)?;
            let last = seed(last)?;
            let backwards = || Error::invalid(format!("the range {} runs backwards: write FIRST-LAST", quoted(part)));
            check_count(seeds.len() as u128 + u128::from(last.checked_sub(first).ok_or_else(backwards)?) + 1)?;
            seeds.extend(first..=last);
        }
        Ok(Self(seeds))
    }
}

/// Every `count`-th run, from run `first` on. That gives each shard a like share of every rule and density.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub first: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { first: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((k, count)) if (1..=count).contains(&k) => Ok(Self { first: k - 1, count }),
            _ => Err(Error::invalid(format!("{} is not a shard: write K/N, with K from 1 to N", quoted(text)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends_and_hit_the_decimals() {
        let typed: Vec<f64> = (1..20).map(|index| format!("0.{:02}", 5 * index).parse().unwrap()).collect();
        assert_eq!("0.05:0.95:0.05".parse::<Densities>().unwrap().0, typed);
        assert_eq!("10%:30%:10%, 1,0.5:0.5:1".parse::<Densities>().unwrap().0, [0.1, 0.2, 0.3, 1.0, 0.5]);
        assert_eq!("0-2, 1e3,18446744073709551615".parse::<Seeds>().unwrap().0, [0, 1, 2, 1000, u64::MAX]);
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
        for (text, cause) in [("9-1", "backwards"), ("1-1,000", "1-1000"), ("-1", "not a list"), ("0-1e19", "split")] {
            assert!(text.parse::<Seeds>().unwrap_err().to_string().contains(cause), "{text}");
        }
        for text in ["0/4", "5/4", "1/0", "1", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
