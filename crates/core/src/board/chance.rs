//! Noise and asynchronous updating, from the generator of soups. They are the same everywhere, and kept for good.

use super::Soup;
use super::threefry::threefry;
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};

/// In each generation a cell follows the rule with the `update_probability`, and otherwise stays as it is. Then it is
/// flipped with the probability `noise`. Which cells those are depends only on the seed and the generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub noise: f64,
    pub update_probability: f64,
    pub seed: u64,
}

/// One that has been checked has no NaN.
impl Eq for Chance {}

impl Chance {
    /// `None` if nothing is left to chance.
    pub fn checked(self) -> Result<Option<Self>> {
        for (name, probability) in [("noise", self.noise), ("update probability", self.update_probability)] {
            if !(0.0..=1.0).contains(&probability) {
                return Err(Error::invalid(format!("the {name} {probability} is out of range: use 0 to 1")));
            }
        }
        Ok((self.noise > 0.0 || self.update_probability < 1.0).then_some(self))
    }

    /// The cells that follow the rule in the step from a generation.
    pub fn updated(self, generation: u64) -> Soup {
        self.soup(self.update_probability, generation << 1)
    }

    /// The cells that are flipped after that step.
    pub fn flipped(self, generation: u64) -> Soup {
        self.soup(self.noise, generation << 1 | 1)
    }

    fn soup(self, probability: f64, counter: u64) -> Soup {
        Soup::new(probability, threefry(self.seed, counter)).expect("it has been checked")
    }
}

impl std::fmt::Display for Chance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "noise {} and update probability {}, from seed {}", self.noise, self.update_probability, self.seed)
    }
}
