//! All that is known of a search, and the JSON that keeps it. The keys are kept for good.

use super::growth::name_of_kind;
use super::haul::{Find, Haul, SAMPLES};
use super::lifespans::{Lifespan, LongestLived};
use super::plan::{Indices, Soups};
use crate::studies::census::name_of;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use teem_core::error::{Error, Result, quoted};
use teem_formats::Symmetry;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub soups: Soups,
    /// Which of them have been run. Only a merged record has several lists.
    pub(super) indices: Vec<Indices>,
    pub haul: Haul,
    pub longest_lived: LongestLived,
    /// Of all the runs that went into it, added up.
    pub seconds: f64,
    /// Of the last of them.
    pub engine: String,
    pub device: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    rule: String,
    symmetry: String,
    root: String,
    soups: u64,
    objects: u64,
    seconds: f64,
    engine: String,
    device: String,
    indices: Vec<Indices>,
    longest_lived: Vec<StoredLifespan>,
    census: Vec<StoredFind>,
}

#[derive(Serialize, Deserialize)]
struct StoredLifespan {
    index: u64,
    lifespan: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredFind {
    apgcode: String,
    name: Option<String>,
    count: u64,
    samples: Vec<u64>,
}

impl Record {
    pub(super) fn new(soups: Soups) -> Self {
        Self {
            soups,
            indices: Vec::new(),
            haul: Haul::default(),
            longest_lived: LongestLived::default(),
            seconds: 0.0,
            engine: String::new(),
            device: String::new(),
        }
    }

    /// How many soups have been run.
    pub fn count(&self) -> u64 {
        self.indices.iter().map(|indices| indices.count).sum()
    }

    /// In soups a second.
    pub fn rate(&self) -> Option<u64> {
        (self.count() > 0 && self.seconds > 0.0).then(|| (self.count() as f64 / self.seconds).round() as u64)
    }

    /// The common name of an object, or else the kind of thing that a code without cells stands for.
    pub fn name_of(apgcode: &str) -> Option<&'static str> {
        name_of(apgcode).or_else(|| name_of_kind(apgcode))
    }

    pub fn to_json(&self) -> serde_json::Value {
        let find = |(apgcode, find): (&str, &Find)| StoredFind {
            apgcode: apgcode.into(),
            name: Self::name_of(apgcode).map(String::from),
            count: find.count,
            samples: find.samples.clone(),
        };
        let lifespan = |&Lifespan { index, generations }| StoredLifespan { index, lifespan: generations };
        let stored = Stored {
            version: VERSION,
            rule: self.soups.rule.to_string(),
            symmetry: self.soups.symmetry.to_string(),
            root: self.soups.root.clone(),
            soups: self.count(),
            objects: self.haul.objects(),
            seconds: self.seconds,
            engine: self.engine.clone(),
            device: self.device.clone(),
            indices: self.indices.clone(),
            longest_lived: self.longest_lived.list().iter().map(lifespan).collect(),
            census: self.haul.commonest_first().into_iter().map(find).collect(),
        };
        serde_json::to_value(stored).expect("its keys are text")
    }

    /// `None` if there is no such file, or it is empty.
    pub(super) fn open(path: &Path) -> Result<Option<Self>> {
        let unreadable = |cause| Error::file("read", path, cause);
        let file = match std::fs::File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.map_err(unreadable)?,
        };
        let mut text = BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file));
        if text.fill_buf().map_err(unreadable)?.is_empty() {
            return Ok(None);
        }
        let record = Self::read(text);
        record
            .map(Some)
            .map_err(|cause| Error::pattern(format!("{} is not the record of a search: {cause}", path.display())))
    }

    /// The error says what is wrong with the text.
    pub fn read(text: impl io::Read) -> Result<Self, String> {
        let json: serde_json::Value = serde_json::from_reader(text).map_err(|cause| cause.to_string())?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION.into()) {
            return Err(format!("it has version {version}, which needs a later teem"));
        }
        let stored: Stored = serde_json::from_value(json).map_err(|cause| cause.to_string())?;
        let rule = stored.rule.parse().map_err(|cause: Error| cause.to_string())?;
        let symmetry = Symmetry::from_str(&stored.symmetry, false)
            .map_err(|_| format!("there is no symmetry {}", quoted(&stored.symmetry)))?;
        let soups = Soups::new(rule, symmetry, Some(stored.root)).map_err(|cause| cause.to_string())?;
        let mut record =
            Self { seconds: stored.seconds, engine: stored.engine, device: stored.device, ..Self::new(soups) };

        let total = |counts: &mut dyn Iterator<Item = u64>| counts.map(u128::from).sum::<u128>();
        if !stored.indices.iter().all(|indices| indices.is_valid())
            || total(&mut stored.indices.iter().map(|indices| indices.count)) != u128::from(stored.soups)
        {
            return Err("its indices do not add up to its soups".into());
        } else if total(&mut stored.census.iter().map(|find| find.count)) != u128::from(stored.objects) {
            return Err("its census does not add up to its objects".into());
        } else if stored.objects.max(stored.soups) > u64::MAX / 4 || stored.seconds < 0.0 {
            return Err("its totals are beyond any search".into());
        }
        record.indices = stored.indices;
        for StoredLifespan { index, lifespan } in stored.longest_lived {
            record.longest_lived.add(Lifespan { index, generations: lifespan });
        }
        for StoredFind { apgcode, count, samples, .. } in stored.census {
            let is_a_code = apgcode.starts_with(|c: char| c.is_ascii_alphabetic())
                && apgcode.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let has_samples = (1..=SAMPLES).contains(&samples.len()) && samples.is_sorted_by(|a, b| a < b);
            let fault = format!("its entry for {} is damaged", quoted(&apgcode));
            if !is_a_code || !has_samples || record.haul.finds.insert(apgcode, Find { count, samples }).is_some() {
                return Err(fault);
            }
        }
        Ok(record)
    }

    /// Whether it plainly has every soup of another record.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let has = |others: &Indices| self.indices.iter().any(|own| own.covers(*others));
        self.soups == other.soups && other.indices.iter().all(has)
    }

    /// The error says why the two do not go together.
    pub(super) fn merge(&mut self, other: Self) -> Result<(), String> {
        other.soups.difference(&self.soups).map_or(Ok(()), Err)?;
        let shared = |own: &Indices| other.indices.iter().find_map(|&others| own.first_shared(others));
        if let Some(index) = self.indices.iter().find_map(shared) {
            return Err(format!("it has soup {index} too, which would be counted twice"));
        } else if self.haul.objects() + other.haul.objects() > u64::MAX / 4 {
            return Err("together they have more objects than can be counted".into());
        }
        self.indices = Indices::joined([&self.indices[..], &other.indices].concat());
        self.haul.merge(other.haul);
        other.longest_lived.list().iter().for_each(|&lifespan| self.longest_lived.add(lifespan));
        self.seconds += other.seconds;
        self.engine = other.engine;
        self.device = other.device;
        Ok(())
    }
}
