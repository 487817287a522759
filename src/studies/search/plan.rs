//! Which soups a search runs.

use crate::studies::Shard;
use rand::distr::{Alphabetic, SampleString};
use serde::{Deserialize, Serialize};
use teem_core::board::GridRule;
use teem_core::error::{Error, Result, quoted};
use teem_core::rule::Rule;
use teem_engines::soups::SoupRunner;
use teem_formats::{NamedSoup, Pattern, Symmetry};

/// JSON readers keep whole numbers exact up to here.
const LAST_INDEX: u64 = 1 << 53;
const MOST_SHARDS: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Search {
    pub rule: Rule,
    pub symmetry: Symmetry,
    /// `None` is that of the record that it goes on from, or else a random one.
    pub root: Option<String>,
    pub first: u64,
    /// In all the shards together.
    pub soups: u64,
    pub shard: Shard,
}

impl Search {
    pub fn rule_of(named: GridRule) -> Result<Rule> {
        if named.grid.is_some_and(|grid| !grid.is_plane()) {
            return Err(Error::invalid(format!("a search runs on the plane: drop the suffix of {named}")));
        }
        Ok(named.rule)
    }

    /// One that runs until it is stopped.
    #[cfg(feature = "viewer")]
    pub fn endless(rule: Rule, symmetry: Symmetry, root: Option<String>) -> Self {
        Self { rule, symmetry, root, first: 0, soups: LAST_INDEX, shard: Shard::WHOLE }
    }

    /// Whether it names the rule, the symmetry and the root of some soups.
    #[cfg(feature = "viewer")]
    pub fn goes_on_from(&self, soups: &Soups) -> bool {
        (&self.rule, self.symmetry, self.root.as_ref()) == (&soups.rule, soups.symmetry, Some(&soups.root))
    }

    /// The indices of the shard's own soups.
    pub(super) fn indices(&self) -> Result<Indices> {
        let (offset, step) = (self.shard.first as u64, self.shard.count as u64);
        if self.first.saturating_add(self.soups) > LAST_INDEX {
            return Err(Error::invalid("a search goes no further than soup 2^53: go on under another root"));
        } else if step > MOST_SHARDS {
            return Err(Error::invalid("a search has at most 1,048,576 shards"));
        } else if step > 1 && self.root.is_none() {
            return Err(Error::invalid("shards must have one root between them, so it cannot be random: give a root"));
        }
        Ok(Indices { first: self.first + offset, step, count: self.soups.saturating_sub(offset).div_ceil(step) })
    }
}

/// The endless list of soups that a root names, and the rule that they run under.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Soups {
    pub rule: Rule,
    pub symmetry: Symmetry,
    pub root: String,
    is_mirrored: bool,
}

impl Soups {
    /// With no root, it draws one.
    pub fn new(rule: Rule, symmetry: Symmetry, root: Option<String>) -> Result<Self> {
        if !SoupRunner::can_run(&rule) {
            return Err(Error::invalid(format!(
                "there is no search under {rule}: it serves the two-state rules of the 3x3 block, \
                 which are Life-like, isotropic or MAP"
            )));
        }
        // Letters only, so that the index can be told from the root.
        let root = root.unwrap_or_else(|| format!("teem_{}", Alphabetic.sample_string(&mut rand::rng(), 12)));
        if root.contains(char::is_control) {
            return Err(Error::invalid(format!("the root {} has a line break or a control character", quoted(&root))));
        }
        Ok(Self { is_mirrored: NamedSoup::is_mirrored_under(&rule), rule, symmetry, root })
    }

    pub fn name(&self, index: u64) -> String {
        format!("{}{index}", self.root)
    }

    pub(super) fn cells(&self, index: u64) -> NamedSoup {
        let soup = NamedSoup::new(&self.name(index), self.symmetry);
        if self.is_mirrored { soup.mirrored() } else { soup }
    }

    pub fn pattern(&self, index: u64) -> Pattern {
        Pattern { rule: self.rule.clone().into(), ..NamedSoup::pattern(&self.name(index), self.symmetry, &self.rule) }
    }

    /// The object of an apgcode, or the soup with this index if the code spells out no cells.
    pub fn object_or_soup(&self, apgcode: &str, index: u64) -> Pattern {
        let object = apgcode.starts_with('x').then(|| apgcode.parse().ok()).flatten();
        object.map_or_else(|| self.pattern(index), |object| Pattern { rule: self.rule.clone().into(), ..object })
    }

    /// How they differ from some `others`, if they do.
    pub(super) fn difference(&self, others: &Self) -> Option<String> {
        if self.rule != others.rule {
            Some(format!("its rule is {}, not {}", self.rule, others.rule))
        } else if self.symmetry != others.symmetry {
            Some(format!("its symmetry is {}, not {}", self.symmetry, others.symmetry))
        } else {
            (self.root != others.root)
                .then(|| format!("its root is {}, not {}", quoted(&self.root), quoted(&others.root)))
        }
    }
}

/// Evenly spaced indices of soups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Indices {
    pub first: u64,
    pub step: u64,
    pub count: u64,
}

impl Indices {
    pub fn is_valid(self) -> bool {
        let span = self.step.checked_mul(self.count.saturating_sub(1));
        (1..=MOST_SHARDS).contains(&self.step)
            && span.is_some_and(|span| self.first.saturating_add(span) < LAST_INDEX + MOST_SHARDS)
    }

    pub fn get(self, position: u64) -> u64 {
        self.first + position * self.step
    }

    pub fn iter(self) -> impl Iterator<Item = u64> {
        (0..self.count).map(move |position| self.get(position))
    }

    /// Up to `count` of them, from a position on.
    pub fn part(self, position: u64, count: u64) -> Self {
        Self { first: self.get(position), count: count.min(self.count - position), ..self }
    }

    fn contains(self, index: u64) -> bool {
        let distance = index.checked_sub(self.first);
        distance.is_some_and(|distance| distance.is_multiple_of(self.step) && distance / self.step < self.count)
    }

    pub fn covers(self, other: Self) -> bool {
        let last = other.count.checked_sub(1).map(|last| other.get(last));
        other.iter().take(2).chain(last).all(|index| self.contains(index))
    }

    /// The lowest index that both have.
    pub fn first_shared(self, other: Self) -> Option<u64> {
        let skipped = other.first.saturating_sub(self.first).div_ceil(self.step).min(self.count);
        // After so many steps the remainders repeat. With equal steps they never change.
        let tries = if self.step == other.step { 1 } else { other.step };
        self.part(skipped, tries).iter().find(|&index| other.contains(index))
    }

    /// Lists that share no index, as one list if they leave no gap.
    pub fn joined(mut lists: Vec<Self>) -> Vec<Self> {
        lists.retain(|list| list.count > 0);
        lists.sort_unstable();
        let count = lists.iter().map(|list| list.count).sum();
        match (lists.first(), lists.iter().map(|list| list.get(list.count - 1)).max()) {
            (Some(&Self { first, .. }), Some(last)) if lists.len() > 1 && last - first + 1 == count => {
                vec![Self { first, step: 1, count }]
            }
            _ => lists,
        }
    }
}
