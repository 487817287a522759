//! A run's population through time, as a CSV file that can be read while it grows. The columns are kept for good.

use crate::studies::gauge::Gauge;
use crc32fast::Hasher;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use teem_core::board::Grid;
use teem_core::error::{Error, Result};
use teem_core::platform::files::open_locked;
use teem_formats::record::SeriesRecord;

const HEADER: &str = "generation,population,density";

/// No row is as long, with numbers of up to 2^16,384.
const LONGEST_LINE: u64 = 1 << 16;

/// A board with no end has none.
pub(super) fn density(population: &impl ToPrimitive, grid: Grid) -> Option<f64> {
    Some(population.to_f64()? / grid.bounds().area() as f64).filter(|_| !grid.is_endless())
}

pub(super) fn write_row<N: Display + ToPrimitive>(
    text: &mut String,
    (generation, population): (&N, &N),
    readings: &[Option<u64>],
    grid: Grid,
) {
    use std::fmt::Write;
    let mut write = || {
        write!(text, "{generation},{population},")?;
        density(population, grid).map_or(Ok(()), |density| write!(text, "{density}"))?;
        for reading in readings {
            text.push(',');
            reading.map_or(Ok(()), |number| write!(text, "{number}"))?;
        }
        writeln!(text)
    };
    write().expect("a string takes any text");
}

/// The file up to the end of one of its rows, or of its header.
#[derive(Clone, Default)]
pub(super) struct Prefix {
    bytes: u64,
    /// Of the name of any twin, and then of the rows.
    checksum: Hasher,
    /// The generation of the last row.
    pub last: Option<BigUint>,
}

impl Prefix {
    fn empty(twin: Option<&str>) -> Self {
        let mut prefix = Self::default();
        prefix.checksum.update(twin.unwrap_or_default().as_bytes());
        prefix
    }

    pub fn record(&self) -> Option<SeriesRecord> {
        Some(SeriesRecord { last: self.last.clone()?, checksum: self.checksum.clone().finalize() })
    }

    fn extend(&mut self, rows: &str, bytes: usize, last: BigUint) {
        self.bytes += bytes as u64;
        self.checksum.update(rows.as_bytes());
        self.last = Some(last);
    }
}

/// What a file holds up to some generation.
pub(super) struct Scan {
    pub prefix: Prefix,
    /// The generation and population of the row after those, if one follows.
    pub next_row: Option<(BigUint, BigUint)>,
    /// The number of the line after those, if there is one and it is no such row.
    pub foreign_line: Option<u64>,
}

pub(super) struct SeriesFile {
    pub path: PathBuf,
    file: File,
    grid: Grid,
    /// The columns after the density.
    more_columns: Vec<&'static str>,
    /// The name of the twin whose distance the rows have.
    pub twin: Option<String>,
    /// The part that is this run's. The file is cut there before anything is added.
    pub own: Prefix,
}

impl SeriesFile {
    /// It is locked, and not changed yet.
    pub fn open(path: PathBuf, grid: Grid, gauge: &Gauge) -> Result<Self> {
        let twin = gauge.twin_name();
        let own = Prefix::empty(twin.as_deref());
        Ok(Self { file: open_locked(&path, None)?, path, grid, more_columns: gauge.measuring.names(), twin, own })
    }

    fn header(&self) -> String {
        [&[HEADER][..], &self.more_columns].concat().join(",")
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error::file("write", &self.path, cause)
    }

    pub fn is_empty(&self) -> io::Result<bool> {
        Ok(self.file.metadata()?.len() == 0)
    }

    /// Reads the rows before generation `end`, as far as they rise and are rows of this board.
    pub fn scan(&self, end: &BigUint) -> io::Result<Scan> {
        self.visit_rows(end, |_, _| ())
    }

    /// The same, and tells `visit` the generation and the population of each.
    pub fn visit_rows(&self, end: &BigUint, mut visit: impl FnMut(&BigUint, &BigUint)) -> io::Result<Scan> {
        let mut input = BufReader::new(&self.file);
        input.rewind()?;
        let mut prefix = Prefix::empty(self.twin.as_deref());
        let mut line = Vec::new();
        let mut row = String::new();
        let mut number = 0;
        loop {
            number += 1;
            line.clear();
            input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}').trim();
            if !line.ends_with(b"\n") || prefix.bytes == 0 && text != self.header() {
                // A kill can leave half a row, but never half a header.
                let is_foreign = prefix.bytes == 0;
                return Ok(Scan { prefix, next_row: None, foreign_line: is_foreign.then_some(number) });
            } else if prefix.bytes == 0 {
                prefix.bytes = line.len() as u64;
                continue;
            }
            let mut numbers = text.split(',').map(|number| number.parse::<BigUint>().ok());
            let next_row = numbers.next().flatten().zip(numbers.next().flatten()).filter(|(generation, population)| {
                let readings: Vec<_> = text.split(',').skip(3).map(|reading| reading.parse().ok()).collect();
                row.clear();
                write_row(&mut row, (generation, population), &readings, self.grid);
                readings.len() == self.more_columns.len()
                    && row.trim_end() == text
                    && prefix.last.as_ref().is_none_or(|last| last < generation)
            });
            match next_row {
                Some((generation, population)) if generation < *end => {
                    visit(&generation, &population);
                    prefix.extend(&row, line.len(), generation);
                }
                _ => return Ok(Scan { prefix, foreign_line: next_row.is_none().then_some(number), next_row }),
            }
        }
    }

    /// Copies the file to the first free name of the form `series.csv.1`, and returns that.
    pub fn copy_aside(&mut self) -> io::Result<PathBuf> {
        let mut names = (1u32..).map(|number| self.path.with_added_extension(number.to_string()));
        let name = names.find(|name| name.symlink_metadata().is_err()).expect("there are fewer files than names");
        let mut copy = File::create_new(&name)?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut copy)?;
        copy.sync_all().map(|()| name)
    }

    /// Drops what follows the run's own part.
    pub fn cut(&mut self) -> io::Result<()> {
        self.file.set_len(self.own.bytes)?;
        self.file.seek(io::SeekFrom::End(0))?;
        if self.own.bytes == 0 {
            let header = self.header() + "\n";
            self.file.write_all(header.as_bytes())?;
            self.own.bytes = header.len() as u64;
        }
        Ok(())
    }

    /// `last` is the generation of the last of the rows.
    pub fn add(&mut self, rows: &str, last: &BigUint) -> io::Result<()> {
        // One write, so that a reader never meets half a row.
        self.file.write_all(rows.as_bytes())?;
        self.own.extend(rows, rows.len(), last.clone());
        Ok(())
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.file.sync_data()
    }
}
