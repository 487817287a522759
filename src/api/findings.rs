//! How a run ends, and what its ash consists of.

use crate::studies;
use num_bigint::{BigInt, BigUint};

/// How a run has ended, if it has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `running`, `extinct`, `still`, `cycle` or `spaceship`, or `settled` for ash with spaceships flying away from it.
    pub kind: &'static str,
    /// The first generation of the final state or cycle.
    pub since: Option<BigUint>,
    /// Its period.
    pub period: Option<u64>,
    /// How far a spaceship moves in a period, to the right and down.
    pub displacement: Option<(BigInt, BigInt)>,
}

impl Outcome {
    pub(super) fn wrap(inner: studies::Outcome) -> Self {
        Self {
            kind: inner.kind(),
            since: inner.since().cloned(),
            period: inner.period(),
            displacement: inner.displacement().cloned(),
        }
    }
}

/// The objects on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The commonest first.
    pub entries: Vec<CensusEntry>,
    /// The groups of cells that are no still life, oscillator or spaceship.
    pub unclassified: u64,
}

/// One kind of object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its code, as on Catagolue.
    pub apgcode: String,
    /// Its common name.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

impl Census {
    pub(super) fn wrap(inner: studies::census::Census) -> Self {
        let entry = |studies::census::Entry { apgcode, name, count }| CensusEntry { apgcode, name, count };
        Self { entries: inner.entries.into_iter().map(entry).collect(), unclassified: inner.unclassified_groups }
    }
}
