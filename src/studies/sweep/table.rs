//! A sweep's rows, and the CSV file that keeps them.
//!
//! Rows are appended as runs finish, so a kill loses at most half a line. The file is put in order at
//! the end, which makes it the same however the sweep was run.

use super::endings::{Endings, write_failure};
use super::plan::{Ending, Sweep};
use super::rows::{self, Line, LineReader};
use crate::studies::columns::{Columns, write_rows};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::ops::Range;
use std::path::Path;
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::counted;
use teem_core::platform::files::{check_writable, open_locked, write_file};

pub(crate) struct Table<'a> {
    sweep: &'a Sweep,
    endings: Endings,
    path: Option<&'a Path>,
    /// Locked, for as long as rows are added.
    file: Option<File>,
}

impl<'a> Table<'a> {
    /// Takes over the rows that the file has. If it is refused, it is left as it was.
    pub fn open(sweep: &'a Sweep, path: Option<&'a Path>) -> Result<Self> {
        path.into_iter().try_for_each(check_writable)?;
        let endings = Endings::new(sweep.runs(), path).map_err(|cause| write_failure(path, cause))?;
        let mut table = Self { sweep, endings, path, file: None };
        let Some(path) = path else { return Ok(table) };
        let old = open_locked(path, Some(Remedy::OtherOutputFile))?;
        table.take_rows(&old, path)?;
        table.rewrite(path)?;
        let mut file = open_locked(path, Some(Remedy::OtherOutputFile))?;
        file.seek(io::SeekFrom::End(0)).map_err(|cause| Error::file("write", path, cause))?;
        table.file = Some(file);
        Ok(table)
    }

    pub fn rows(&self) -> usize {
        self.endings.count()
    }

    /// Those of some runs, where they have been made.
    pub(super) fn read(&mut self, numbers: Range<usize>) -> Result<Vec<Option<Ending>>> {
        self.endings.read(numbers).map_err(|cause| write_failure(self.path, cause))
    }

    /// The runs that have been made, in order.
    pub fn endings(&mut self) -> impl Iterator<Item = Result<(usize, Ending)>> {
        let path = self.path;
        self.endings.iter().map(move |ending| ending.map_err(|cause| write_failure(path, cause)))
    }

    pub fn columns(&mut self) -> Columns<'_> {
        let sweep = self.sweep;
        let rows = self.endings.iter().map(move |row| row.map(|(number, ending)| rows::fields(sweep, number, &ending)));
        Columns { names: rows::names(sweep).into_iter().map(String::from).collect(), rows: Box::new(rows) }
    }

    /// Runs that it has already are left out.
    pub fn add(&mut self, finished: &[(usize, Ending)]) -> Result<()> {
        let before = self.endings.replace(finished).map_err(|cause| write_failure(self.path, cause))?;
        let added = finished.iter().zip(before).filter(|(_, before)| before.is_none());
        let rows = added.map(|((number, ending), _)| Ok(rows::fields(self.sweep, *number, ending)));
        self.file
            .as_ref()
            .map_or(Ok(()), |file| write_rows(file, rows))
            .map_err(|cause| write_failure(self.path, cause))
    }

    /// Puts the file in order.
    pub fn close(&mut self) -> Result<()> {
        self.path.zip(self.file.take()).map_or(Ok(()), |(path, _locked)| self.rewrite(path))
    }

    fn rewrite(&mut self, path: &Path) -> Result<()> {
        write_file(path, |out| self.columns().write_csv(out))
    }

    fn take_rows(&mut self, file: &File, path: &Path) -> Result<()> {
        const AT_ONCE: usize = 4096;
        let mut reader = LineReader::new(self.sweep);
        let mut rows = Vec::new();
        let mut index = 0;
        let mut torn = 0;
        let mut outdated = 0;
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        for bytes in BufReader::new(decoded).split(b'\n') {
            let bytes = bytes.map_err(|cause| Error::file("read", path, cause))?;
            for line in String::from_utf8_lossy(&bytes).split('\r') {
                match reader.read(line, index).map_err(|cause| refusal(path, &cause))? {
                    Line::Blank => continue,
                    Line::Header => {}
                    Line::Row(number, ending) => rows.push((index, (number, ending))),
                    Line::Outdated => outdated += 1,
                    Line::Torn => torn += 1,
                }
                index += 1;
            }
            if rows.len() >= AT_ONCE {
                self.keep(std::mem::take(&mut rows), path)?;
            }
        }
        self.keep(rows, path)?;
        if torn > 0 {
            log::warn!("dropping {} of {}: what is missing is made again", counted(torn, "torn row"), path.display());
        }
        log::info!("{} had not ended by a lower limit", counted(outdated, "run"));
        Ok(())
    }

    /// Each row comes with its place in the file.
    fn keep(&mut self, rows: Vec<(usize, (usize, Ending))>, path: &Path) -> Result<()> {
        let (indices, rows): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let earlier = self.endings.replace(&rows).map_err(|cause| write_failure(self.path, cause))?;
        let differs = |(earlier, (_, ending)): (Option<Ending>, _)| earlier.is_some_and(|earlier| earlier != ending);
        match earlier.into_iter().zip(rows).position(differs) {
            Some(row) => {
                Err(refusal(path, &format!("row {} has the run of an earlier row, with another result", indices[row])))
            }
            None => Ok(()),
        }
    }
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::pattern(format!("{} is not from this sweep, as {cause}", path.display())).with(Remedy::OtherOutputFile)
}
