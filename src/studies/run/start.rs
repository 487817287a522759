//! Where a run starts: at its beginning, or at a checkpoint with all that the run knew by then.

use super::CheckpointSchedule;
use crate::simulation::{Facts, Setup, Snapshot};
use crate::studies::copies::Copies;
use crate::studies::stability::Search;
use num_bigint::BigUint;
use std::path::Path;
use teem_core::board::{Content, Grid, Size, Soup};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::numbers::grouped;
use teem_formats::Pattern;
use teem_formats::checkpoint;
use teem_formats::record::{Checkpoint, FirstBoard, Origin, RunRecord, SearchRecord};

pub(super) struct Start {
    pub board: Snapshot,
    /// The generation of the board that was asked for. A resumed run starts later.
    pub first: BigUint,
    pub record: RunRecord,
    /// They include `board`.
    pub copies: Copies,
}

impl Start {
    /// `input` is the pattern's file.
    pub fn find(mut setup: Setup, input: Option<&Path>, schedule: Option<&CheckpointSchedule>) -> Result<Self> {
        let Some(CheckpointSchedule { path, resumes, .. }) = schedule else { return Self::of(&setup, false) };
        if !resumes {
            let start = Self::of(&setup, true)?;
            if let Some(later) = checkpoint::generation_in(path).filter(|generation| *generation > start.first) {
                let later = grouped(later);
                log::warn!(
                    "{} holds generation {later}, and will be replaced, since this run does not resume it",
                    path.display()
                );
            }
            return Ok(start);
        }
        let is_input = input.is_some_and(|input| teem_core::platform::files::is_same_file(input, path));
        if is_input || !path.try_exists().map_err(|cause| Error::file("read", path, cause))? {
            return Self::of(&setup, true);
        }
        let saved = Pattern::open(path)?;
        if !matches!(saved.checkpoint, Some(Checkpoint::OfARun(_))) {
            return Err(another_runs(path, "it does not say which run it is from"));
        }
        // A soup with no seed is any soup, and so it is the checkpoint's.
        if setup.pattern.is_none() {
            setup.seed = setup.seed.or(saved.seed);
        } else if setup.names_chance() {
            setup.seed = setup.seed.or(saved.chance.map(|chance| chance.seed));
        }
        // The run began without marks if its checkpoint has none.
        if saved.rule().marks().is_none() {
            setup = setup.without_marks()?;
        }
        let later = Self::of(&Setup { pattern: Some(saved), ..Setup::default() }, true)?;
        Self::of(&setup, true)?.resumed_at(later).map_err(|difference| another_runs(path, &difference))
    }

    /// A first board is hashed only if it `is_saved`, since that takes time.
    fn of(setup: &Setup, is_saved: bool) -> Result<Self> {
        let mut board = setup.snapshot()?;
        let first_board = || FirstBoard {
            generation: board.facts.generation.clone(),
            hash: if is_saved { hash_of(&board.content) } else { [0; 2] },
        };
        let new = |origin| RunRecord { origin, film: None, search: None, series: Vec::new(), plot: None };
        let mut copies = Copies::default();
        let record = match (continued_checkpoint(setup, &board.facts), &board.content) {
            (Some(Checkpoint::OfARun(saved)), _) => {
                saved.copies.iter().cloned().for_each(|(generation, content)| copies.insert(generation, content));
                saved.record.clone()
            }
            (Some(Checkpoint::BoardAlone), _) => new(Origin::Checkpoint(first_board())),
            (None, Content::Soup(soup)) => {
                let size = board.facts.grid.size;
                new(Origin::Soup { threshold: soup.threshold(), width: size.width(), height: size.height() })
            }
            (None, _) => new(Origin::Pattern(first_board())),
        };
        if let Some((grid, soup)) = soup_of(&record.origin, &board.facts) {
            board.facts.grid = grid;
            copies.insert(BigUint::ZERO, Content::Soup(soup));
        }
        copies.insert(board.facts.generation.clone(), board.content.clone());
        Ok(Self { first: board.facts.generation.clone(), board, record, copies })
    }

    /// The error says how `later` differs, if it is another run's.
    fn resumed_at(self, mut later: Self) -> Result<Self, String> {
        let [own, other] = [&self.board.facts, &later.board.facts];
        let [own_rule, other_rule] = [own, other].map(|facts| facts.grid_rule().to_string());
        let [own_table, other_table] = [own, other].map(|facts| facts.rule.table().map(|table| &table.tree));
        if own_rule != other_rule {
            return Err(format!("it runs {other_rule}, and not {own_rule}"));
        } else if own_table != other_table {
            return Err(format!("its table for {} is another", other.rule));
        } else if let Some((own, other)) = own.seed.zip(other.seed).filter(|(own, other)| own != other) {
            return Err(format!("its seed is {other}, and not {own}"));
        } else if own.chance != other.chance {
            return Err(other.chance.map_or("it leaves nothing to chance".into(), |chance| format!("it has {chance}")));
        } else if self.record.origin != later.record.origin {
            return Err("it began with other cells".into());
        } else if other.generation < own.generation {
            return Ok(self);
        }
        later.copies.insert(self.first.clone(), self.board.content);
        Ok(Self { first: self.first, ..later })
    }

    /// The board that was asked for.
    pub fn first_board(&self) -> Snapshot {
        let content = self.copies.get(&self.first).expect("it is kept until the run begins").clone();
        Snapshot { facts: Facts { generation: self.first.clone(), ..self.board.facts.clone() }, content }
    }

    /// The checkpoint's search, or else one that begins here.
    pub fn search(&mut self, goal: &BigUint) -> Search {
        let facts = &self.board.facts;
        if let Some(record) = self.record.search.take() {
            return Search::resume(facts, record, goal);
        }
        let reach = BigUint::from(SearchRecord::LONGEST / 2).min(facts.generation.clone());
        let base = self.copies.first_within(&facts.generation - reach..).unwrap_or(&facts.generation);
        let is_origin =
            base.bits() == 0 || matches!(&self.record.origin, Origin::Pattern(first) if first.generation == *base);
        Search::new(facts, base.clone(), is_origin, goal)
    }
}

fn another_runs(path: &Path, difference: &str) -> Error {
    Error::pattern(format!("{} is not this run's checkpoint, as {difference}", path.display()))
        .with(Remedy::Change(Setting::Checkpoint))
        .with(Remedy::Drop(&[Setting::Resume]))
}

/// The pattern's checkpoint, unless options have changed its rule, its chance, its board or its place and so begun another run.
fn continued_checkpoint<'a>(setup: &'a Setup, facts: &Facts) -> Option<&'a Checkpoint> {
    let pattern = setup.pattern.as_ref()?;
    let is_moved = facts.grid.is_endless() && setup.size.is_some();
    let is_alike = pattern.rule.to_string() == facts.grid_rule().to_string() && pattern.chance == facts.chance;
    pattern.checkpoint.as_ref().filter(|_| !is_moved && is_alike)
}

/// The soup that a run began as, and its grid, which on an endless board has the size of the soup.
fn soup_of(origin: &Origin, facts: &Facts) -> Option<(Grid, Soup)> {
    let &Origin::Soup { threshold, width, height } = origin else { return None };
    let grid = facts.grid.resized(Size::new(width, height).ok()?);
    Some((grid, Soup::with_threshold(threshold, facts.seed?)?)).filter(|_| grid.bounds() == facts.grid.bounds())
}

/// The digest, unless there are too many cells for that.
fn hash_of(content: &Content) -> [u32; 2] {
    const MOST_BLOCKS_FOR_A_DIGEST: u64 = 1 << 20;
    match content {
        Content::Soup(_) => [0; 2],
        Content::Cells(cells, (dx, dy)) => cells.moved(*dx, *dy).survey().digest,
        Content::Stored(board) => board.survey().digest,
        Content::Tree(tree) if tree.occupied_blocks() <= MOST_BLOCKS_FOR_A_DIGEST => tree.digest_of_any_size(),
        Content::Tree(tree) => tree.fingerprint(),
    }
}
