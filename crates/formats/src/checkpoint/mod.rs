//! Checkpoints, which hold a whole run's state. `docs/checkpoints.md` defines the format, which is kept for good.
//!
//! `blocks` compresses and checks a stream of bytes. That stream is a header and then one or more boards: the `rows`
//! of a bounded one, or the `squares` of an endless one. The header may have a `record` of the run.

mod blocks;
mod rows;
mod squares;
#[cfg(test)]
mod tests;

pub use blocks::{BlockWriter, Stretch};
pub use rows::write as write_rows;
pub use squares::write as write_squares;

use crate::record::{Checkpoint, RunRecord, SavedRun};
use crate::{Notes, Pattern};
use blocks::{BlockReader, damaged};
use num_bigint::BigUint;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;
use teem_core::board::{Chance, Content, Grid, GridRule};
use teem_core::error::{Error, Result};
use teem_core::platform::files::{File, can_be_read_again, open_to_read, scratch_beside};
use teem_core::rule::RuleFile;

/// A run keeps fewer copies of its board than this.
const MOST_COPIES: usize = 16;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Header {
    rule: String,
    /// The rule's file, if it needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    generation: String,
    seed: Option<u64>,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    run: Option<RunRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chance: Option<Chance>,
    /// The generations of the boards that follow the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    copies: Vec<String>,
}

impl Header {
    pub fn new(
        rule: &GridRule,
        generation: &BigUint,
        seed: Option<u64>,
        chance: Option<Chance>,
        notes: &Notes,
    ) -> Self {
        let Notes { name, author, comments } = notes.clone();
        let generation = generation.to_string();
        let (rule, table) = spell_rule(rule);
        Self { rule, table, generation, seed, name, author, comments, run: None, chance, copies: Vec::new() }
    }

    /// Adds a record of the run, and the generations of the copies that are written after the board.
    pub fn with_run<'a>(self, run: RunRecord, copies: impl Iterator<Item = &'a BigUint>) -> Self {
        Self { run: Some(run), copies: copies.map(BigUint::to_string).collect(), ..self }
    }

    fn read(input: &mut BlockReader<'_>) -> io::Result<Self> {
        let length = input.number()?;
        let header: Self = serde_json::from_reader(input.take(length.into()))
            .map_err(|cause| if cause.is_io() { cause.into() } else { damaged("its header is not understood") })?;
        let search = header.run.as_ref().and_then(|run| run.search.as_ref());
        if header.copies.len() > MOST_COPIES || search.is_some_and(|search| !search.is_sound()) {
            return Err(damaged("its record of the run is impossible"));
        }
        Ok(header)
    }
}

/// The rule's name with the suffix of its grid, and its file if it needs one.
pub fn spell_rule(rule: &GridRule) -> (String, Option<String>) {
    (rule.to_string(), rule.rule.file_text().map(String::from))
}

pub fn parse_rule(text: &str, table: Option<String>) -> io::Result<GridRule> {
    let unknown = |cause| io::Error::other(format!("{cause}; a newer teem may run it"));
    let Some(table) = table else { return text.parse().map_err(unknown) };
    let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
    let table = RuleFile::new(&table, 1).into_table(name).map_err(|flaw| unknown(Error::pattern(flaw.cause)))?;
    Ok(GridRule { rule: table.into(), grid: Grid::from_suffix(suffix).map_err(unknown)? })
}

fn parse_generation(text: &str) -> io::Result<BigUint> {
    text.parse().map_err(|_| damaged("its generation is not a number"))
}

pub fn write(
    out: &mut dyn Write,
    header: &Header,
    write_boards: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = begin(out, header)?;
    write_boards(&mut out)?;
    out.finish()
}

/// Writes all that comes before the cells. A board alone is written as version 1, which every release reads.
pub fn begin<'a>(out: &'a mut dyn Write, header: &Header) -> io::Result<BlockWriter<'a>> {
    // A release that knew nothing of chance would go on without it.
    let version = if header.chance.is_some() { 3 } else { 1 + u32::from(header.run.is_some()) };
    let mut out = BlockWriter::new(out, version)?;
    let header = serde_json::to_vec(header)?;
    out.write_all(&u32::try_from(header.len()).map_err(io::Error::other)?.to_le_bytes())?;
    out.write_all(&header)?;
    Ok(out)
}

/// Writes a copy of a board that has so many bit `planes`.
pub fn write_content(out: &mut dyn Write, content: &Content, grid: Grid, planes: usize) -> io::Result<()> {
    match content {
        Content::Tree(tree) if grid.is_endless() => write_squares(out, tree, planes),
        _ if grid.is_endless() => write_squares(out, &content.to_tree(grid.size.centred())?, planes),
        _ => {
            let mut written = Ok(());
            content.for_each_band(grid.bounds(), planes, &mut |bitmaps| {
                if written.is_ok() {
                    written = write_rows(out, bitmaps);
                }
                Ok(())
            })?;
            written
        }
    }
}

/// A file with the right checksums round any stream.
pub fn seal(stream: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let sealed = BlockWriter::new(&mut file, 2).and_then(|mut out| out.write_all(stream).and_then(|()| out.finish()));
    sealed.expect("a list takes any bytes");
    file
}

/// The generation of a file, if it begins like a checkpoint. Its cells are not read.
pub fn generation_in(path: &Path) -> Option<BigUint> {
    let file = open_to_read(path).ok()?;
    let header = Header::read(&mut BlockReader::new(&file).ok()?).ok()?;
    header.generation.parse().ok()
}

/// `head` is the start of a file, with whatever is not UTF-8 replaced.
pub(super) fn begins(head: &str) -> bool {
    head.starts_with("\u{fffd}TEEM")
}

/// Whether it is a checkpoint that can be read more than once. It is left at its start.
pub(super) fn is_stored_in(mut file: &File) -> io::Result<bool> {
    let mut head = Vec::new();
    if can_be_read_again(file)? {
        file.take(8).read_to_end(&mut head)?;
        file.rewind()?;
    }
    Ok(begins(&String::from_utf8_lossy(&head)))
}

/// For a checkpoint that comes through a pipe or gzip.
pub(super) fn read(mut bytes: impl Read, origin: &Path) -> Result<Pattern> {
    let copy = scratch_beside(None).and_then(|mut file| io::copy(&mut bytes, &mut file).map(|_| file));
    open(copy.map_err(|cause| Error::file("read", origin, cause))?, origin)
}

/// Checks the whole file. A bounded board's cells stay in it until they are needed.
pub(super) fn open(file: File, origin: &Path) -> Result<Pattern> {
    let read = || {
        let mut input = BlockReader::new(&file)?;
        let Header { rule, table, generation, seed, name, author, comments, run, chance, copies } =
            Header::read(&mut input)?;
        let mut pattern = Pattern {
            rule: parse_rule(&rule, table)?,
            generation: parse_generation(&generation)?,
            corner: Some(Default::default()),
            notes: Notes { name, author, comments },
            seed,
            chance: chance.map_or(Ok(None), Chance::checked).map_err(|_| damaged("its noise is impossible"))?,
            ..Pattern::default()
        };
        let count = 1 + copies.len();
        let boards: Vec<_> = match pattern.rule.grid.filter(|grid| !grid.is_endless()) {
            Some(grid) => {
                let boards = rows::check(input, count, file.try_clone()?, origin, grid.bounds(), &pattern.rule.rule)?;
                pattern.stored = Some(boards[0].clone());
                boards.into_iter().map(Content::Stored).collect()
            }
            None => {
                let trees = (0..count).map(|_| squares::read(&mut input, &pattern.rule).map(Arc::new));
                let trees = trees.collect::<io::Result<Vec<_>>>()?;
                input.finish()?;
                pattern.tree = Some(trees[0].clone());
                trees.into_iter().map(Content::Tree).collect()
            }
        };
        let generations = copies.iter().map(|text| parse_generation(text)).collect::<io::Result<Vec<_>>>()?;
        let copies = generations.into_iter().zip(boards.into_iter().skip(1)).collect();
        pattern.checkpoint = Some(match run {
            Some(record) => Checkpoint::OfARun(Arc::new(SavedRun { record, copies })),
            None => Checkpoint::BoardAlone,
        });
        pattern.rule.rule = pattern.suited(pattern.rule())?;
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
