//! Wolfram's elementary rules, such as `W30`. Each row grows from the one above it, and live cells stay.

use super::Family;
use crate::rule::{Block, Neighbourhood, Table, Transition};
use rand::rngs::StdRng;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Wolfram {
    number: u8,
    block: Block,
}

impl Wolfram {
    fn new(number: u8) -> Self {
        let table = Table::from_fn(|cells| cells & Table::CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
        Self { number, block: Block { table, neighbourhood: Neighbourhood::Moore, generations: None } }
    }
}

impl Family for Wolfram {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        let digits = text.strip_prefix(['W', 'w'])?;
        let is_a_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
        is_a_number.then(|| match digits.parse::<u8>() {
            Ok(number) if number % 2 == 0 => Ok(Self::new(number)),
            Ok(_) => Err("is an odd one-dimensional rule, which would fill the plane: use an even number".into()),
            Err(_) => Err("is not one of the one-dimensional rules, which go from W0 to W254".into()),
        })
    }

    fn samples(_: &mut StdRng) -> Vec<Self> {
        vec![Self::new(30)]
    }

    fn range(&self) -> u32 {
        Block::RANGE
    }

    fn states(&self) -> u16 {
        2
    }

    fn transition(&self) -> Transition<'_> {
        Transition::Block(&self.block)
    }
}

impl fmt::Display for Wolfram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "W{}", self.number)
    }
}
