//! The ending of each run of a sweep. Those of a large one are kept on disk, so that memory does not grow with them.

use super::plan::Ending;
use crate::studies::Outcome;
use bytemuck::{Pod, Zeroable};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use teem_core::error::Error;
use teem_core::platform::files::{Spool, spool_beside};

/// Scratch files lie beside the output, or with none in the temporary folder, so the error names that.
pub(super) fn write_failure(path: Option<&Path>, cause: io::Error) -> Error {
    Error::file("write", path.map_or_else(std::env::temp_dir, Path::to_owned), cause)
}

/// A run with no ending is all zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    population: u128,
    generation: u64,
    /// 0 if there is none.
    period: u64,
    digest: [u32; 2],
    has_digest: u32,
    /// It counts the kinds of outcome from 1.
    kind: u32,
}

impl Slot {
    fn of(ending: &Ending) -> Self {
        let kind = Outcome::KINDS.iter().position(|&kind| kind == ending.kind).expect("it is an outcome's");
        Self {
            population: ending.population,
            generation: ending.generation,
            period: ending.period.unwrap_or(0),
            digest: ending.digest.unwrap_or_default(),
            has_digest: ending.digest.is_some().into(),
            kind: kind as u32 + 1,
        }
    }

    fn ending(self) -> Option<Ending> {
        Some(Ending {
            generation: self.generation,
            population: self.population,
            digest: Some(self.digest).filter(|_| self.has_digest == 1),
            kind: Outcome::KINDS[self.kind.checked_sub(1)? as usize],
            period: Some(self.period).filter(|&period| period > 0),
        })
    }
}

/// By the numbers of the runs.
pub(super) struct Endings {
    slots: Spool,
    runs: usize,
    count: usize,
}

impl Endings {
    pub fn new(runs: usize, beside: Option<&Path>) -> io::Result<Self> {
        Ok(Self { slots: spool_beside(beside, (runs * size_of::<Slot>()) as u64)?, runs, count: 0 })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn read(&mut self, numbers: Range<usize>) -> io::Result<Vec<Option<Ending>>> {
        let mut slots = vec![Slot::zeroed(); numbers.len()];
        self.go_to(numbers.start)?;
        self.slots.read_exact(bytemuck::cast_slice_mut(&mut slots))?;
        Ok(slots.into_iter().map(Slot::ending).collect())
    }

    /// Returns what each run had before.
    pub fn replace(&mut self, endings: &[(usize, Ending)]) -> io::Result<Vec<Option<Ending>>> {
        let mut before = Vec::new();
        for stretch in endings.chunk_by(|one, next| next.0 == one.0 + 1) {
            let first = stretch[0].0;
            before.extend(self.read(first..first + stretch.len())?);
            let slots: Vec<_> = stretch.iter().map(|(_, ending)| Slot::of(ending)).collect();
            self.go_to(first)?;
            self.slots.write_all(bytemuck::cast_slice(&slots))?;
        }
        self.count += before.iter().filter(|ending| ending.is_none()).count();
        Ok(before)
    }

    /// Those that there are, in order.
    pub fn iter(&mut self) -> impl Iterator<Item = io::Result<(usize, Ending)>> {
        const AT_ONCE: usize = 4096;
        let firsts = (0..self.runs).step_by(AT_ONCE);
        let part = move |first: usize| {
            let endings = self.read(first..self.runs.min(first + AT_ONCE))?;
            Ok((first..).zip(endings).filter_map(|(number, ending)| Some((number, ending?))))
        };
        itertools::Itertools::flatten_ok(firsts.map(part))
    }

    fn go_to(&mut self, number: usize) -> io::Result<()> {
        self.slots.seek(SeekFrom::Start((number * size_of::<Slot>()) as u64)).map(drop)
    }
}
