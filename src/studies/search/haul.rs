//! What some soups came to.

use rustc_hash::FxHashMap;

/// How many soups are kept for each kind of object.
pub(super) const SAMPLES: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Haul {
    pub(super) finds: FxHashMap<String, Find>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Find {
    pub count: u64,
    /// The lowest indices of the soups that it came from, rising.
    pub samples: Vec<u64>,
}

impl Find {
    fn add_sample(&mut self, index: u64) {
        if self.samples.get(SAMPLES - 1).is_none_or(|&last| index < last)
            && let Err(place) = self.samples.binary_search(&index)
        {
            self.samples.insert(place, index);
            self.samples.truncate(SAMPLES);
        }
    }
}

impl Haul {
    /// The soup need not be named if it cannot be one of the samples.
    pub(super) fn add(&mut self, apgcode: &str, count: u64, soup: Option<u64>) {
        let find = match self.finds.get_mut(apgcode) {
            Some(find) => find,
            None => self.finds.entry(apgcode.into()).or_default(),
        };
        find.count += count;
        soup.into_iter().for_each(|index| find.add_sample(index));
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (apgcode, Find { count, samples }) in other.finds {
            let find = self.finds.entry(apgcode).or_default();
            find.count += count;
            samples.into_iter().for_each(|index| find.add_sample(index));
        }
    }

    pub fn objects(&self) -> u64 {
        self.finds.values().map(|find| find.count).sum()
    }

    pub fn commonest_first(&self) -> Vec<(&str, &Find)> {
        let mut finds: Vec<_> = self.finds.iter().map(|(apgcode, find)| (apgcode.as_str(), find)).collect();
        finds.sort_unstable_by_key(|&(apgcode, find)| (std::cmp::Reverse(find.count), apgcode));
        finds
    }

    /// Of those that are equally rare, what moves or changes comes first, and then the longer code.
    pub fn rarest_first(&self) -> Vec<(&str, &Find)> {
        let mut finds = self.commonest_first();
        finds.sort_by_key(|&(apgcode, find)| (find.count, apgcode.starts_with("xs"), std::cmp::Reverse(apgcode.len())));
        finds
    }
}
