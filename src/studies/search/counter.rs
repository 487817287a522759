//! From soups to a haul, on one thread.

use super::growth::{self, Nature};
use super::haul::Haul;
use super::lifespans::Candidate;
use super::plan::Soups;
use crate::studies::census::Identifier;
use rustc_hash::FxHashMap;
use teem_core::error::Result;
use teem_core::rule::Rule;
use teem_engines::isolation::Cell;
use teem_engines::simd::SimdLevel;
use teem_engines::soups::{Ash, Client, Ending, SoupRunner, Word};

/// Catagolue gives an object whose cells take more characters than this only its kind, as `ov_p30`.
const LONGEST_CODE: usize = 1280;

/// What is to be run, and the index of the soup that it counts for.
pub(super) enum Task {
    Soup(u64),
    /// The part of its ash that a card did not know.
    Remainder(u64, Vec<Word>),
}

/// What a block of soups came to.
#[derive(Default)]
pub(super) struct Counted {
    pub haul: Haul,
    /// The soups that may have lived long enough to be listed.
    pub candidates: Vec<Candidate>,
}

/// The apgcodes of what some clusters consist of.
pub(super) type Sightings = FxHashMap<Vec<Cell>, Vec<String>>;

pub(super) struct Counter<'a> {
    soups: &'a Soups,
    runner: SoupRunner,
    classifier: Classifier,
    /// The clusters that it has met, if a card is to learn them.
    pub sightings: Option<Sightings>,
}

impl<'a> Counter<'a> {
    pub fn new(soups: &'a Soups, level: SimdLevel) -> Self {
        let classifier = Classifier {
            rule: soups.rule.clone(),
            identifier: Identifier::new(&soups.rule, false),
            natures: FxHashMap::default(),
        };
        Self { soups, runner: SoupRunner::new(&soups.rule, level), classifier, sightings: None }
    }

    /// Adds to what has been `counted`. `None` if `go_on` stopped it.
    pub fn count(
        &mut self,
        tasks: &mut dyn Iterator<Item = Task>,
        counted: Counted,
        long_lifespan: u64,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Counted>> {
        let Self { soups, runner, classifier, sightings } = self;
        let mut block = Block { soups, tasks, classifier, sightings, counted, long_lifespan, go_on, outcome: Ok(()) };
        let is_complete = runner.run(&mut block) && go_on();
        block.outcome.map(|()| is_complete.then_some(block.counted))
    }
}

struct Classifier {
    rule: Rule,
    identifier: Identifier,
    /// Of the clusters that the identifier could make nothing of.
    natures: FxHashMap<Vec<Cell>, Nature>,
}

impl Classifier {
    fn nature_of(&mut self, cells: &[Cell], go_on: &dyn Fn() -> bool) -> Result<Nature> {
        const MOST_KNOWN: usize = 1024;
        if let Some(nature) = self.natures.get(cells) {
            return Ok(nature.clone());
        }
        let nature = growth::nature_of(cells, &self.rule, &mut self.identifier, go_on)?;
        if self.natures.len() == MOST_KNOWN {
            self.natures.clear();
        }
        if go_on() {
            self.natures.insert(cells.to_vec(), nature.clone());
        }
        Ok(nature)
    }
}

struct Block<'a> {
    soups: &'a Soups,
    tasks: &'a mut dyn Iterator<Item = Task>,
    classifier: &'a mut Classifier,
    sightings: &'a mut Option<Sightings>,
    counted: Counted,
    long_lifespan: u64,
    go_on: &'a dyn Fn() -> bool,
    outcome: Result<()>,
}

impl Block<'_> {
    fn add(&mut self, apgcode: &str, index: u64) {
        self.counted.haul.add(&shortened(apgcode), 1, Some(index));
    }

    /// Says whether it is done with the soup.
    fn try_to_take(&mut self, ash: &Ash<'_>) -> Result<bool> {
        /// A replicator leaves hundreds of irregular clusters, and each takes long to try.
        const MOST_IRREGULAR: usize = 3;
        let can_go_on = ash.ending == Ending::Restless { is_at_a_limit: false };
        let mut objects = Vec::with_capacity(32);
        let mut others = Vec::new();
        let mut irregular = 0;
        let mut grows = false;
        for cells in ash.clusters.iter() {
            if let Some(known) = self.classifier.identifier.objects_in(cells) {
                objects.push((cells, known));
            } else if irregular < MOST_IRREGULAR {
                match self.classifier.nature_of(cells, self.go_on)? {
                    Nature::Periodic(apgcodes) => others.extend(apgcodes),
                    Nature::LinearGrowth(name) => {
                        others.push(name);
                        grows = true;
                    }
                    Nature::Irregular if can_go_on => return Ok(false),
                    Nature::Irregular => irregular += 1,
                }
            }
        }
        // Unless it grows for good, there may be a collision to come.
        if can_go_on && !grows {
            return Ok(false);
        }

        others.extend((irregular > 0).then(|| growth::name_of_irregular(ash.populations).into()));
        others.extend((ash.ending == Ending::Exploded).then(|| growth::EXPLOSIVE.into()));
        others.iter().for_each(|apgcode| self.add(apgcode, ash.number));
        objects.iter().flat_map(|(_, known)| known.iter()).for_each(|object| self.add(&object.apgcode, ash.number));
        if !grows && irregular == 0 && ash.ending != Ending::Exploded && ash.settled_by() >= self.long_lifespan {
            self.counted.candidates.push(Candidate { most: ash.settled_by(), index: ash.number });
        }
        if let Some(sightings) = self.sightings {
            objects.retain(|(cells, _)| !sightings.contains_key(*cells));
            for (cells, known) in objects {
                sightings.insert(cells.to_vec(), known.iter().map(|object| object.apgcode.to_string()).collect());
            }
        }
        Ok(true)
    }
}

impl Client for Block<'_> {
    fn next_soup(&mut self, words: &mut Vec<Word>) -> Option<u64> {
        match self.tasks.next()? {
            Task::Soup(index) => {
                // In the middle of a tile, a young soup wakes the fewest others.
                let bounds = self.soups.symmetry.bounds();
                let centred = |(x, y, bits): Word| (x - bounds.width() / 2, y - bounds.height() / 2, bits);
                words.extend(self.soups.cells(index).placed_words().map(centred));
                Some(index)
            }
            Task::Remainder(index, cells) => {
                words.extend(cells);
                Some(index)
            }
        }
    }

    fn take(&mut self, ash: Ash<'_>) -> bool {
        self.try_to_take(&ash).unwrap_or_else(|error| {
            self.outcome = Err(error);
            true
        })
    }

    fn go_on(&self) -> bool {
        self.outcome.is_ok() && (self.go_on)()
    }
}

fn shortened(apgcode: &str) -> std::borrow::Cow<'_, str> {
    match Some(apgcode).filter(|code| code.len() > LONGEST_CODE).and_then(|code| code.split_once('_')) {
        Some((kind, cells)) if cells.len() > LONGEST_CODE => format!("ov_{}", &kind[1..]).into(),
        _ => apgcode.into(),
    }
}
