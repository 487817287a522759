//! One of the parts into which a sweep or a search is divided.

use std::str::FromStr;
use teem_core::error::{Error, Result, quoted};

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
