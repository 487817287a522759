//! A sweep's rows, and the CSV file that keeps them. The columns are kept for good.
//!
//! Rows are appended as runs finish, so a kill loses at most half a line. The file is put in order at
//! the end, which makes it the same however the sweep was run.

use super::plan::{Ending, Run, Sweep, Universe};
use crate::studies::Outcome;
use clap::ValueEnum;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use teem_core::board::{Edges, Survey};
use teem_core::error::{Error, Remedy, Result, quoted};
use teem_core::platform::files::{check_writable, open_locked, write_file};

const COLUMNS: [&str; 11] =
    ["rule", "density", "seed", "size", "edges", "generation", "population", "digest", "outcome", "period", "limit"];

/// The others come only under `--until-stable`.
const USUAL_COLUMNS: usize = 8;

pub(crate) struct Table<'a> {
    sweep: &'a Sweep,
    /// By the number of the run.
    endings: Vec<Option<Ending>>,
    file: Option<(&'a Path, File)>,
}

impl<'a> Table<'a> {
    /// Takes over the rows that the file has. If it is refused, it is left as it was.
    pub fn open(sweep: &'a Sweep, path: Option<&'a Path>) -> Result<Self> {
        let mut table = Self { sweep, endings: vec![None; sweep.runs()], file: None };
        let Some(path) = path else { return Ok(table) };
        check_writable(path)?;
        let mut old = open_locked(path, Some(Remedy::OtherOutputFile))?;
        let mut text = String::new();
        let mut decoded = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let mut decoded = decoded.strip_bom(true).build(&mut old);
        decoded.read_to_string(&mut text).map_err(|cause| Error::file("read", path, cause))?;
        table.take_rows(&text).map_err(|cause| {
            Error::pattern(format!("{} is not from this sweep, as {cause}", path.display()))
                .with(Remedy::OtherOutputFile)
        })?;
        table.rewrite(path)?;
        let mut file = open_locked(path, Some(Remedy::OtherOutputFile))?;
        file.seek(io::SeekFrom::End(0)).map_err(|cause| Error::file("write", path, cause))?;
        table.file = Some((path, file));
        Ok(table)
    }

    pub fn endings(&self) -> &[Option<Ending>] {
        &self.endings
    }

    pub fn rows(&self) -> usize {
        self.endings.iter().flatten().count()
    }

    /// Runs that it has already are left out.
    pub fn add(&mut self, finished: impl Iterator<Item = (usize, Ending)>) -> Result<()> {
        let mut added = Vec::new();
        for (number, ending) in finished {
            added.extend(self.endings[number].replace(ending).is_none().then_some(number));
        }
        let Some((path, file)) = &self.file else { return Ok(()) };
        self.write_rows(file, added.into_iter()).map_err(|cause| Error::file("write", path, cause))
    }

    /// Puts the file in order.
    pub fn close(&mut self) -> Result<()> {
        self.file.take().map_or(Ok(()), |(path, _locked)| self.rewrite(path))
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.columns().join(","))?;
        self.write_rows(out, 0..self.endings.len())
    }

    fn rewrite(&self, path: &Path) -> Result<()> {
        write_file(path, |out| self.write(out))
    }

    fn columns(&self) -> &'static [&'static str] {
        if self.sweep.until_stable { &COLUMNS } else { &COLUMNS[..USUAL_COLUMNS] }
    }

    fn write_rows(&self, out: impl Write, numbers: impl Iterator<Item = usize>) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        for (number, ending) in numbers.filter_map(|number| Some((number, self.endings[number].as_ref()?))) {
            let run = self.sweep.run(number);
            let [rule, size, edges] = board_fields(&self.sweep.universes[run.universe]);
            let fields = [
                rule,
                run.density.to_string(),
                run.seed.to_string(),
                size,
                edges,
                ending.generation.to_string(),
                ending.population.to_string(),
                ending.digest.map(Survey::digest_text).unwrap_or_default(),
                ending.kind.into(),
                ending.period.map(|period| period.to_string()).unwrap_or_default(),
                self.sweep.generations.to_string(),
            ];
            // The kind of error is kept, so that a caller can tell a reader that has gone away.
            writer.write_record(&fields[..self.columns().len()]).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(cause) => cause,
                other => unreachable!("rows have one length: {other:?}"),
            })?;
        }
        writer.flush()
    }

    /// The error says why the text is not this sweep's.
    fn take_rows(&mut self, text: &str) -> Result<(), String> {
        let universes: HashMap<_, _> = self.sweep.universes.iter().map(board_fields).zip(0..).collect();
        // A last line with no end may have been cut anywhere, so its run is made again.
        let text = text.trim_start().rfind(['\n', '\r']).map_or(text, |end| &text.trim_start()[..end]);
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
        let records = reader.into_records().map(|record| record.expect("text in memory can be read"));
        for (index, record) in records.filter(|record| record.iter().any(|field| !field.is_empty())).enumerate() {
            let fields: Vec<_> = record.iter().collect();
            // Shards' files that have been joined repeat the header.
            if fields == self.columns() {
                continue;
            } else if fields == COLUMNS || fields == COLUMNS[..USUAL_COLUMNS] {
                let made = if self.sweep.until_stable { "did not go" } else { "went" };
                return Err(format!("its runs {made} until stable"));
            } else if index == 0 {
                return Err(format!("it begins with {}, not {}", quoted(&fields.join(",")), self.columns().join(",")));
            }
            let in_row = |what: String| format!("row {index} has {what}");
            let (number, ending) = self.read_row(&fields, &universes).map_err(in_row)?;
            if self.endings[number].replace(ending.clone()).is_some_and(|earlier| earlier != ending) {
                return Err(in_row("the run of an earlier row, with another result".into()));
            }
        }
        Ok(())
    }

    /// The error names what is wrong in the row.
    fn read_row(&self, fields: &[&str], universes: &HashMap<[String; 3], usize>) -> Result<(usize, Ending), String> {
        if fields.len() != self.columns().len() {
            return Err(format!("{} fields", fields.len()));
        }
        let bad = |column: usize| format!("{} {}", COLUMNS[column], quoted(fields[column]));
        let whole = |column: usize| fields[column].parse::<u64>().map_err(|_| bad(column));
        let board = [0, 3, 4].map(|column| fields[column].to_owned());
        let universe = *universes.get(&board).ok_or_else(|| [0, 3, 4].map(bad).join(", "))?;
        let run = Run { universe, density: fields[1].parse().map_err(|_| bad(1))?, seed: whole(2)? };
        let number = self.sweep.number_of(run)?;
        let digest = match fields[7] {
            "" if self.sweep.universes[universe].grid.is_endless() => None,
            hex => Some(u64::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 16).ok_or_else(|| bad(7))?),
        };
        let mut ending = Ending {
            generation: whole(5)?,
            population: fields[6].parse().map_err(|_| bad(6))?,
            digest: digest.map(|digest| [digest as u32, (digest >> 32) as u32]),
            kind: Outcome::Running.kind(),
            period: None,
        };
        if self.sweep.until_stable {
            ending.kind = Outcome::KINDS.into_iter().find(|&kind| kind == fields[8]).ok_or_else(|| bad(8))?;
            ending.period = (ending.kind != Outcome::Running.kind()).then(|| whole(9)).transpose()?;
        }
        let limit = if self.sweep.until_stable { 10 } else { 5 };
        if whole(limit)? == self.sweep.generations { Ok((number, ending)) } else { Err(bad(limit)) }
    }
}

/// The rule, size and edges.
fn board_fields(Universe { name, grid, .. }: &Universe) -> [String; 3] {
    let edges = Edges::to_possible_value(&grid.edges).expect("no kind of edge is hidden");
    [name.clone(), grid.size.to_string(), edges.get_name().into()]
}
