//! The soup search.

use super::{Error, Result, Rule};
use crate::engine::choice::Resources;
use crate::studies::Shard;
use crate::studies::search::{self, Outputs, Record, SearchJob, SearchObserver};
use std::path::PathBuf;
use teem_engines::EngineKind;

/// Runs many small soups to ash on the plane and counts what they leave, as `teem search` does.
///
/// ```
/// let haul = teem::Search::new(100).root("k_").run()?;
/// assert_eq!(haul.soups, 100);
/// assert!(haul.finds[..2].iter().any(|find| find.name == Some("block")));
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    inner: search::Search,
    symmetry: Option<String>,
    outputs: Vec<PathBuf>,
    resources: Resources,
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Haul {
    /// A soup's name is this and its index.
    pub root: String,
    /// How many soups were run.
    pub soups: u64,
    /// The commonest first.
    pub finds: Vec<Find>,
    /// The indices of the longest-lived soups, each with its lifespan.
    pub longest_lived: Vec<(u64, u64)>,
}

/// One kind of object in a [`Haul`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// Its code, as on Catagolue.
    pub apgcode: String,
    /// Its common name.
    pub name: Option<&'static str>,
    /// How many there were.
    pub count: u64,
    /// The ten lowest indices of the soups that gave it.
    pub samples: Vec<u64>,
}

impl Search {
    /// So many soups of Life, with no symmetry and a random root.
    pub fn new(soups: u64) -> Self {
        let inner = search::Search {
            rule: Rule::LIFE.0,
            symmetry: Default::default(),
            root: None,
            first: 0,
            soups,
            shard: Shard::WHOLE,
        };
        Self { inner, symmetry: None, outputs: Vec::new(), resources: Resources::default() }
    }

    /// A two-state rule of the 3x3 block.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.inner.rule = rule.0;
        self
    }

    /// The soups' symmetry, as apgsearch names it.
    pub fn symmetry(mut self, name: impl Into<String>) -> Self {
        self.symmetry = Some(name.into());
        self
    }

    /// The start of the soups' names.
    pub fn root(mut self, root: impl Into<String>) -> Self {
        self.inner.root = Some(root.into());
        self
    }

    /// The index of the first soup.
    pub fn first(mut self, index: u64) -> Self {
        self.inner.first = index;
        self
    }

    /// Adds a `.json`, `.csv`, `.txt` or `.png` file to write. The search goes on from what it has.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.push(path.into());
        self
    }

    /// The engine to use.
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.resources.engine = engine;
        self
    }

    /// The threads, from 1 to 1,024. The default is one a core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.set_threads(threads);
        self
    }

    /// Runs the soups.
    pub fn run(&self) -> Result<Haul> {
        let symmetry = self.symmetry.as_deref().map(crate::simulation::choice).transpose().map_err(Error::worded)?;
        let search = &search::Search { symmetry: symmetry.unwrap_or_default(), ..self.inner.clone() };
        let outputs = &Outputs::new(&self.outputs).map_err(Error::worded)?;
        let record =
            SearchJob { search, outputs, earlier: None }.make(&self.resources, &ToTheEnd).map_err(Error::worded)?;
        let finds = record.haul.commonest_first().into_iter().map(|(apgcode, find)| Find {
            apgcode: apgcode.into(),
            name: Record::name_of(apgcode),
            count: find.count,
            samples: find.samples.to_vec(),
        });
        Ok(Haul {
            root: record.soups.root.clone(),
            soups: record.count(),
            finds: finds.collect(),
            longest_lived: record.longest_lived.list().iter().map(|soup| (soup.index, soup.generations)).collect(),
        })
    }
}

struct ToTheEnd;

impl SearchObserver for ToTheEnd {
    fn go_on(&self) -> bool {
        true
    }

    fn progress(&self, _: &Record, _: u64) {}
}
