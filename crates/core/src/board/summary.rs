//! A board of either kind in numbers, which may have any size.

use super::{Extent, GridRule, Survey, Tree};
use num_bigint::{BigInt, BigUint};

/// What the cells alone tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measures {
    pub population: BigUint,
    pub extent: Option<Extent>,
    pub digest: Option<[u32; 2]>,
}

impl Measures {
    pub fn of(tree: &mut Tree) -> Self {
        Self { population: tree.population(), extent: tree.extent(), digest: tree.digest() }
    }

    pub fn into_summary(self, rule: &GridRule, generation: &BigUint) -> Summary {
        Summary {
            rule: rule.to_string(),
            generation: generation.clone(),
            population: self.population,
            bounds: self.extent.map(|Extent([x, y, width, height])| Bounds { x, y, width, height }),
            digest: self.digest.map(Survey::digest_text),
        }
    }
}

impl From<Survey> for Measures {
    fn from(survey: Survey) -> Self {
        Self {
            population: survey.population.into(),
            extent: survey.bounds.map(Extent::from),
            digest: Some(survey.digest),
        }
    }
}

// `teem` exports the two types below as they are, so their fields are kept for good.

/// A board's state in numbers, which are the same on every engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The rule in Golly's spelling, with the suffix of a bounded board.
    pub rule: String,
    /// The generation that the board has reached.
    pub generation: BigUint,
    /// The number of live cells, and of dying ones under a Generations rule.
    pub population: BigUint,
    /// Where the live cells are, if there are any.
    pub bounds: Option<Bounds>,
    /// A hash of the cells and their positions, in hexadecimal. On the plane, there is none past 20 million cells.
    pub digest: Option<String>,
}

/// A rectangle of cells. As in Golly, y grows downwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigInt,
    /// The number of rows.
    pub height: BigInt,
}
