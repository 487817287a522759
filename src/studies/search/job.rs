//! A whole search as one call: going on from its record, adding up its blocks, and writing its files.

use super::card::Card;
use super::counter::Counted;
use super::haul::Haul;
use super::lifespans::Candidate;
use super::outputs::{Outputs, record_beside};
use super::plan::{Indices, Search, Soups};
use super::record::Record;
use super::workers::Workers;
use crate::engine::choice::Resources;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::counted;
use teem_core::platform::Instant;
use teem_engines::EngineKind;
use teem_engines::cpu::CpuConfig;

/// A kill loses no more than this, unless saving is slow.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// At most one part in so many of the time goes on saving.
const TIME_FOR_EACH_SAVE: u32 = 50;

/// How a front end follows a search.
pub(crate) trait SearchObserver: Sync {
    /// `false` stops the search, which then still writes what it has. Any thread may ask.
    fn go_on(&self) -> bool;

    /// Hears of the record as it grows, and of the soups that it is to have in the end.
    fn progress(&self, record: &Record, due: u64);

    /// Hears of the first soup to give a rare object.
    fn found(&self, _apgcode: &str, _soup: &str) {}
}

pub(crate) struct SearchJob<'a> {
    pub search: &'a Search,
    pub outputs: &'a Outputs,
    /// The first soups of this same search, if they are in no file.
    pub earlier: Option<Record>,
}

impl SearchJob<'_> {
    /// The record has fewer soups than were asked for only if the observer stopped it.
    pub fn make(self, resources: &Resources, observer: &dyn SearchObserver) -> Result<Record> {
        let indices = self.search.indices()?;
        let mut record = self.record_so_far(indices)?;
        let rest = indices.part(record.count(), u64::MAX);
        let cpu = CpuConfig::new(resources.threads);
        let soups = record.soups.clone();
        let started = Instant::now();
        let card = Card::start(&soups, rest.count, resources, &|| observer.go_on())?;
        if rest.count > 0 || record.engine.is_empty() {
            record.engine = if card.is_some() { EngineKind::Gpu } else { EngineKind::Cpu }.to_string();
            record.device = card.as_ref().map_or_else(|| cpu.describe(), Card::device);
        }
        // From now on a random root is not lost.
        self.outputs.write_record(&record)?;
        observer.progress(&record, indices.count);

        let workers = Workers::new(&soups, rest, cpu, card, record.longest_lived.threshold());
        let mut ledger = Ledger::new(record, indices, self.outputs, observer, started);
        let searched = workers.run(&|| observer.go_on(), |block, counted| ledger.add(block, counted));
        // What was counted before a failure is worth keeping.
        let saved = if rest.count > 0 { ledger.save() } else { Ok(()) };
        searched.and(saved)?;
        self.outputs.write_the_others(&ledger.record)?;
        Ok(ledger.record)
    }

    fn record_so_far(&self, indices: Indices) -> Result<Record> {
        let Search { rule, symmetry, root, .. } = self.search;
        let soups = |root| Soups::new(rule.clone(), *symmetry, root);
        let mut so_far = self.earlier.clone().map_or_else(|| soups(root.clone()).map(Record::new), Ok)?;
        let mut root = root.clone();
        for old in self.outputs.old_records() {
            let Some((path, old)) = old.map_err(|error| error.with(Remedy::OtherOutputFile))? else { continue };
            let wanted = soups(Some(root.get_or_insert_with(|| old.soups.root.clone()).clone()))?;
            let other_soups = match old.indices[..] {
                [] => None,
                [done] if done == indices.part(0, done.count) => None,
                [done] if (done.first, done.step) == (indices.first, indices.step) => {
                    Some(format!("it already has {}, which is more", counted(done.count, "soup")))
                }
                _ => Some("it has other soups of this root".into()),
            };
            if let Some(cause) = old.soups.difference(&wanted).or(other_soups) {
                let error = Error::pattern(format!("{} is from another search, as {cause}", path.display()));
                return Err(error.with(Remedy::OtherOutputFile));
            }
            if old.count() >= so_far.count() {
                so_far = old;
            }
        }
        Ok(so_far)
    }
}

/// Adds blocks to a record in the order of their soups, whichever comes first.
struct Ledger<'a> {
    record: Record,
    indices: Indices,
    outputs: &'a Outputs,
    observer: &'a dyn SearchObserver,
    /// By the index of their first soup, with how many they have.
    early_blocks: BTreeMap<u64, (u64, Counted)>,
    candidates: Vec<Candidate>,
    largest_still_life: u64,
    /// When the record's time was last brought up to date.
    timed: Instant,
    next_save: Instant,
}

impl<'a> Ledger<'a> {
    fn new(
        record: Record,
        indices: Indices,
        outputs: &'a Outputs,
        observer: &'a dyn SearchObserver,
        started: Instant,
    ) -> Self {
        Self {
            largest_still_life: record.haul.finds.keys().filter_map(|code| still_life_cells(code)).max().unwrap_or(0),
            record,
            indices,
            outputs,
            observer,
            early_blocks: BTreeMap::new(),
            candidates: Vec::new(),
            timed: started,
            next_save: started + SAVE_INTERVAL,
        }
    }

    /// Returns the lifespan that a soup must now reach to be of interest.
    fn add(&mut self, block: Indices, counted: Counted) -> Result<u64> {
        self.early_blocks.insert(block.first, (block.count, counted));
        while let Some((count, counted)) = self.early_blocks.remove(&self.indices.get(self.record.count())) {
            self.announce(&counted.haul);
            self.record.indices = vec![self.indices.part(0, self.record.count() + count)];
            self.record.haul.merge(counted.haul);
            self.candidates.extend(counted.candidates);
        }
        self.update_time();
        self.observer.progress(&self.record, self.indices.count);
        if self.timed >= self.next_save {
            let began = self.timed;
            self.save()?;
            self.next_save = Instant::now() + SAVE_INTERVAL.max(began.elapsed() * TIME_FOR_EACH_SAVE);
        }
        Ok(self.record.longest_lived.threshold())
    }

    /// A new kind of object is rare if many soups have gone without it. There are so many still lifes that only the
    /// largest yet is news.
    fn announce(&mut self, haul: &Haul) {
        const SOUPS_WITHOUT: u64 = 1000;
        let mut new: Vec<_> =
            haul.finds.iter().filter(|(code, _)| !self.record.haul.finds.contains_key(*code)).collect();
        new.sort_unstable_by_key(|&(apgcode, find)| (find.samples.first(), apgcode));
        for (apgcode, find) in new {
            let cells = still_life_cells(apgcode);
            if self.record.count() >= SOUPS_WITHOUT && cells.is_none_or(|cells| cells > self.largest_still_life) {
                self.observer.found(apgcode, &self.record.soups.name(find.samples[0]));
            }
            self.largest_still_life = self.largest_still_life.max(cells.unwrap_or(0));
        }
    }

    fn update_time(&mut self) {
        let now = Instant::now();
        self.record.seconds += (now - std::mem::replace(&mut self.timed, now)).as_secs_f64();
    }

    fn save(&mut self) -> Result<()> {
        self.record.longest_lived.consider(&mut self.candidates, &self.record.soups)?;
        self.update_time();
        self.outputs.write_record(&self.record)
    }
}

fn still_life_cells(apgcode: &str) -> Option<u64> {
    apgcode.strip_prefix("xs")?.split_once('_')?.0.parse().ok()
}

/// Adds up the searches that wrote some files, which are shards of one search or other parts of its root.
pub(crate) fn merge(paths: &[PathBuf], outputs: &Outputs) -> Result<Record> {
    let mut merged: Option<Record> = None;
    for path in paths {
        let beside = record_beside(path);
        let missing = || Error::pattern(format!("there is no record of a search in {}", beside.display()));
        let record = Record::open(&beside)?.ok_or_else(missing)?;
        match &mut merged {
            None => merged = Some(record),
            Some(merged) => merged.merge(record).map_err(|cause| {
                Error::pattern(format!("{} does not go with the files before it, as {cause}", path.display()))
            })?,
        }
    }
    let merged = merged.ok_or_else(|| Error::invalid("there are no searches to merge"))?;
    for old in outputs.old_records() {
        if let Some((path, old)) = old.map_err(|error| error.with(Remedy::OtherOutputFile))?
            && !merged.covers(&old)
        {
            let error = Error::pattern(format!("{} holds soups that the merged search would not", path.display()));
            return Err(error.with(Remedy::OtherOutputFile));
        }
    }
    outputs.write_record(&merged)?;
    outputs.write_the_others(&merged)?;
    Ok(merged)
}
