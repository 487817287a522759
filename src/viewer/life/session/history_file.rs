//! A history in a folder, from which the process that takes over from a failed window goes on.
//!
//! Only the same program reads it, moments later, so its form is no promise. It is a list of starts and edits, with a
//! checkpoint for each start that is not a soup.

use super::change::Change;
use super::history::{Cause, History, Moment, Origin, Start};
use crate::simulation::{Setup, Snapshot};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use teem_core::board::{Cells, Content, Edges, Grid, Rect, Run, Soup};
use teem_core::error::{Error, Result};
use teem_core::platform::files::write_file;
use teem_core::rule::{Rule, RuleFile};
use teem_formats::{Pattern, checkpoint};

const INDEX: &str = "history.json";

#[derive(Default, Serialize, Deserialize)]
struct Index {
    /// Each comes after the one that it was made on.
    origins: Vec<SavedOrigin>,
    present: SavedMoment,
    undo: Vec<SavedMoment>,
    redo: Vec<SavedMoment>,
}

/// A place in the list of origins, and the digits of a generation.
type SavedMoment = (usize, Vec<u32>);

/// A rule's spelling, and any table.
type SavedRule = (String, Option<String>);

/// A grid's suffix and its size, which on an endless board is that of a soup.
type SavedGrid = (String, String);

/// A soup's threshold and seed.
type SavedSoup = (u64, u64);

#[derive(Serialize, Deserialize)]
enum SavedOrigin {
    Soup { soup: SavedSoup, seed: Option<u64>, rule: SavedRule, grid: SavedGrid },
    Pattern { title: Option<String> },
    Edit(SavedMoment, SavedChange),
}

#[derive(Serialize, Deserialize)]
enum SavedChange {
    /// Each run is its x, y and length, and its state.
    Paint {
        runs: Vec<([i64; 3], u8)>,
        offset: (i64, i64),
        alive: bool,
    },
    Fill([i64; 4], SavedSoup),
    Rule(SavedRule),
    Grid(SavedGrid),
    Select([[i64; 4]; 2]),
}

fn checkpoint_in(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number}.teem"))
}

pub fn write(history: &History, folder: &Path) -> Result<()> {
    std::fs::create_dir(folder).map_err(|cause| Error::file("write", folder, cause))?;
    let mut writer = Writer { folder, origins: Vec::new(), numbers: HashMap::new() };
    let present = writer.add(&history.present)?;
    let undo = history.undo.iter().map(|moment| writer.add(moment)).collect::<Result<_>>()?;
    let redo = history.redo.iter().map(|moment| writer.add(moment)).collect::<Result<_>>()?;
    let index = Index { origins: writer.origins, present, undo, redo };
    write_file(&folder.join(INDEX), |out| Ok(serde_json::to_writer(out, &index)?))
}

struct Writer<'a> {
    folder: &'a Path,
    origins: Vec<SavedOrigin>,
    numbers: HashMap<*const Origin, usize>,
}

impl Writer<'_> {
    /// Lists all that leads to a moment, and is not listed yet.
    fn add(&mut self, moment: &Moment) -> Result<SavedMoment> {
        let is_new = |moment: &&Moment| !self.numbers.contains_key(&Arc::as_ptr(&moment.origin));
        let unlisted: Vec<_> = moment.lineage().take_while(is_new).collect();
        for Moment { origin, .. } in unlisted.into_iter().rev() {
            let saved = match (&origin.cause, &origin.before) {
                (Cause::Start(snapshot), _) => self.start(snapshot, origin.run.title.clone())?,
                (Cause::Edit(change, _), Some(before)) => SavedOrigin::Edit(self.listed(before), save_change(change)),
                (Cause::Edit(..), None) => unreachable!("every edit has a board before it"),
            };
            self.numbers.insert(Arc::as_ptr(origin), self.origins.len());
            self.origins.push(saved);
        }
        Ok(self.listed(moment))
    }

    fn listed(&self, moment: &Moment) -> SavedMoment {
        (self.numbers[&Arc::as_ptr(&moment.origin)], moment.generation.to_u32_digits())
    }

    fn start(&self, Snapshot { facts, content }: &Snapshot, title: Option<String>) -> Result<SavedOrigin> {
        if let Content::Soup(soup) = content {
            let soup = (soup.threshold(), soup.seed());
            return Ok(SavedOrigin::Soup {
                soup,
                seed: facts.seed,
                rule: save_rule(&facts.rule),
                grid: save_grid(facts.grid),
            });
        }
        let header =
            checkpoint::Header::new(&facts.grid_rule(), &facts.generation, facts.seed, facts.chance, &facts.notes);
        write_file(&checkpoint_in(self.folder, self.origins.len()), |out| {
            checkpoint::write(out, &header, |out| {
                checkpoint::write_content(out, content, facts.grid, facts.rule.planes())
            })
        })?;
        Ok(SavedOrigin::Pattern { title })
    }
}

fn save_rule(rule: &Rule) -> SavedRule {
    (rule.to_string(), rule.file_text().map(String::from))
}

fn save_grid(grid: Grid) -> SavedGrid {
    (grid.suffix(), grid.size.to_string())
}

fn save_change(change: &Change) -> SavedChange {
    let sides = |rect: &Rect| [rect.left, rect.top, rect.right, rect.bottom];
    match change {
        Change::Paint { cells, offset, alive } => {
            let runs = cells.state_runs().map(|(Run { x, y, length }, state)| ([x, y, length], state)).collect();
            SavedChange::Paint { runs, offset: *offset, alive: *alive }
        }
        Change::Fill(rect, soup) => SavedChange::Fill(sides(rect), (soup.threshold(), soup.seed())),
        Change::Rule(rule) => SavedChange::Rule(save_rule(rule)),
        Change::Grid(grid) => SavedChange::Grid(save_grid(*grid)),
        Change::Select { from, to } => SavedChange::Select([from, to].map(sides)),
    }
}

fn damaged() -> Error {
    Error::pattern("the undo history is damaged")
}

pub fn read(folder: &Path) -> Result<History> {
    let path = folder.join(INDEX);
    let text = std::fs::read(&path).map_err(|cause| Error::file("read", &path, cause))?;
    let index: Index = serde_json::from_slice(&text).map_err(|_| damaged())?;
    let moment = |known: &[Moment], (number, digits): SavedMoment| {
        known.get(number).map(|moment| moment.at(BigUint::new(digits))).ok_or_else(damaged)
    };
    let mut known = Vec::new();
    for saved in index.origins {
        known.push(match saved {
            SavedOrigin::Soup { soup, seed, rule, grid } => {
                let mut snapshot = Snapshot::soup(load_grid(grid)?, load_rule(rule)?, load_soup(soup)?);
                snapshot.facts.seed = seed;
                Moment::start(snapshot.into())
            }
            SavedOrigin::Pattern { title } => {
                let pattern = Some(Pattern::open(checkpoint_in(folder, known.len()))?);
                Moment::start(Start::new(Setup { pattern, ..Setup::default() }.snapshot()?, title))
            }
            SavedOrigin::Edit(before, change) => moment(&known, before)?.edited(load_change(change)?, None),
        });
    }
    let undo = index.undo.into_iter().map(|saved| moment(&known, saved)).collect::<Result<_>>()?;
    let redo = index.redo.into_iter().map(|saved| moment(&known, saved)).collect::<Result<_>>()?;
    Ok(History::new(moment(&known, index.present)?, undo, redo))
}

fn load_soup((threshold, seed): SavedSoup) -> Result<Soup> {
    Soup::with_threshold(threshold, seed).ok_or_else(damaged)
}

fn load_rule((name, table): SavedRule) -> Result<Rule> {
    let Some(table) = table else { return name.parse() };
    RuleFile::new(&table, 1).into_table(&name).map(Rule::from).map_err(|_| damaged())
}

fn load_grid((suffix, size): SavedGrid) -> Result<Grid> {
    let size = size.parse()?;
    let grid = Grid::from_suffix(suffix.trim_start_matches(':'))?;
    Ok(grid.map_or(Grid::new(size, Edges::Infinite), |grid| grid.resized(size)))
}

fn load_change(saved: SavedChange) -> Result<Change> {
    let rect = |[left, top, right, bottom]: [i64; 4]| Rect { left, top, right, bottom };
    Ok(match saved {
        SavedChange::Paint { runs, offset, alive } => {
            let mut cells = Cells::default();
            runs.into_iter().for_each(|([x, y, length], state)| cells.push_state(Run { x, y, length }, state));
            Change::Paint { cells: cells.into(), offset, alive }
        }
        SavedChange::Fill(sides, soup) => Change::Fill(rect(sides), load_soup(soup)?),
        SavedChange::Rule(rule) => Change::Rule(load_rule(rule)?),
        SavedChange::Grid(grid) => Change::Grid(load_grid(grid)?),
        SavedChange::Select([from, to]) => Change::Select { from: rect(from), to: rect(to) },
    })
}
