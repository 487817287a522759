//! Checkpoints, which hold a whole run's state. `docs/checkpoints.md` defines the format, which is kept for good.
//!
//! `blocks` compresses and checks a stream of bytes. That stream is a header and then the cells: the `rows` of a
//! bounded board, or the `squares` of an endless one.

mod blocks;
mod rows;
mod squares;
#[cfg(test)]
mod tests;

pub use rows::write as write_rows;
pub use squares::write as write_squares;

use crate::{Notes, Pattern};
use blocks::{BlockReader, BlockWriter, damaged};
use num_bigint::BigUint;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use teem_core::board::GridRule;
use teem_core::error::{Error, Result};

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Header {
    rule: String,
    generation: String,
    seed: Option<u64>,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
}

impl Header {
    pub fn new(rule: &GridRule, generation: &BigUint, seed: Option<u64>, notes: &Notes) -> Self {
        let Notes { name, author, comments } = notes.clone();
        Self { rule: rule.to_string(), generation: generation.to_string(), seed, name, author, comments }
    }

    fn read(input: &mut BlockReader<'_>) -> io::Result<Self> {
        let length = input.number()?;
        serde_json::from_reader(input.take(length.into()))
            .map_err(|cause| if cause.is_io() { cause.into() } else { damaged("its header is not understood") })
    }
}

pub fn write(
    out: &mut dyn Write,
    header: &Header,
    write_cells: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BlockWriter::new(out)?;
    let header = serde_json::to_vec(header)?;
    out.write_all(&u32::try_from(header.len()).map_err(io::Error::other)?.to_le_bytes())?;
    out.write_all(&header)?;
    write_cells(&mut out)?;
    out.finish()
}

/// A file with the right checksums round any stream.
pub fn seal(stream: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let sealed = BlockWriter::new(&mut file).and_then(|mut out| out.write_all(stream).and_then(|()| out.finish()));
    sealed.expect("a list takes any bytes");
    file
}

/// `head` is the start of a file, with whatever is not UTF-8 replaced.
pub(super) fn begins(head: &str) -> bool {
    head.starts_with("\u{fffd}TEEM")
}

/// Whether it is a checkpoint that can be read more than once. It is left at its start.
pub(super) fn is_stored_in(mut file: &File) -> io::Result<bool> {
    let mut head = Vec::new();
    if file.metadata()?.is_file() {
        file.take(8).read_to_end(&mut head)?;
        file.rewind()?;
    }
    Ok(begins(&String::from_utf8_lossy(&head)))
}

/// For a checkpoint that comes through a pipe or gzip.
pub(super) fn read(mut bytes: impl Read, origin: &Path) -> Result<Pattern> {
    let copy = tempfile::tempfile().and_then(|mut file| io::copy(&mut bytes, &mut file).map(|_| file));
    open(copy.map_err(|cause| Error::file("read", origin, cause))?, origin)
}

/// Checks the whole file. A bounded board's cells stay in it until they are needed.
pub(super) fn open(file: File, origin: &Path) -> Result<Pattern> {
    let read = || {
        let mut input = BlockReader::new(&file)?;
        let Header { rule, generation, seed, name, author, comments } = Header::read(&mut input)?;
        let mut pattern = Pattern {
            rule: rule.parse().map_err(|cause| io::Error::other(format!("{cause}; a newer teem may run it")))?,
            generation: generation.parse().map_err(|_| damaged("its generation is not a number"))?,
            corner: Some(Default::default()),
            notes: Notes { name, author, comments },
            seed,
            ..Pattern::default()
        };
        match pattern.rule.grid.filter(|grid| !grid.is_endless()) {
            Some(grid) => {
                let board =
                    rows::StoredRows::check(input, file.try_clone()?, origin, grid.bounds(), &pattern.rule.rule)?;
                pattern.stored = Some(std::sync::Arc::new(board));
            }
            None => pattern.tree = Some(squares::read(input, &pattern.rule)?.into()),
        }
        Ok(pattern)
    };
    read().map_err(|cause| Error::file("read", origin, cause))
}

/// Fails unless each of 64 cells has one of so many states. `planes` gives their bits in each plane.
fn check_states(mut planes: impl Iterator<Item = u64>, states: u16) -> io::Result<()> {
    let occupied = planes.next().unwrap_or(0);
    let mut upper = 0;
    let mut too_high = 0;
    for (bit, plane) in planes.enumerate() {
        upper |= plane;
        too_high = if (states - 2) >> bit & 1 == 1 { too_high & plane } else { too_high | plane };
    }
    if upper & !occupied | too_high == 0 { Ok(()) } else { Err(damaged("a cell has a state that its rule lacks")) }
}
