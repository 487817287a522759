//! Running the plane on a bounded engine, in rounds.
//!
//! Nothing travels further in a generation than the rule's range. So over a round, a rectangle's cells
//! depend only on those within a margin round it, and a board with that margin and dead edges gets them
//! exactly. Likewise the cells outside the rectangle depend only on those outside it or within that margin of
//! its edge. If the rectangle holds only the pattern's crowded core, HashLife can take those: then escaping
//! gliders cost next to nothing, however far they are.

use super::EngineSource;
use crate::hashlife::HashLife;
use crate::{Aging, Engine, EngineKind};
use teem_core::board::{Bitmap, Edges, Grid, Rect, Size, Tree, View};
use teem_core::error::{Error, ErrorKind, Remedy, Result};
use teem_core::rule::Rule;

/// Some generations of a rectangle of the plane.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub generations: u64,
    /// How far anything can travel in that time.
    margin: i64,
    /// The cells that the bounded engine gives.
    kept: Rect,
    /// Whether there are cells outside that.
    is_partial: bool,
}

impl Round {
    /// A round of up to `most` generations over `core`, which is all the cells unless `is_partial`.
    pub fn new(core: Rect, most: u64, is_partial: bool, range: u32) -> Self {
        // Longer rounds copy the cells less often, but need wider margins. A partial round needs two margins.
        const NARROWEST_MARGIN: u64 = 128;
        const WIDEST_MARGIN: u64 = 1024;
        let margins_in_the_core = if is_partial { 16 } else { 8 };
        let margin =
            (core.width().min(core.height()) as u64 / margins_in_the_core).clamp(NARROWEST_MARGIN, WIDEST_MARGIN);
        let wanted = margin.div_ceil(range.into()).min(most);
        // HashLife takes powers of two.
        let generations = if is_partial { 1 << wanted.ilog2() } else { wanted };
        let margin = generations as i64 * i64::from(range);
        Self { generations, margin, kept: core.grown(margin), is_partial }
    }

    fn board(&self) -> Rect {
        self.kept.grown(if self.is_partial { self.margin } else { 0 })
    }

    /// A guess at the seconds for each generation, from the speed of a typical processor.
    pub fn guessed_cost(&self) -> f64 {
        let area = self.board().width() as f64 * self.board().height() as f64;
        const UPDATES_A_SECOND: f64 = 400e9;
        const CELLS_COPIED_A_SECOND: f64 = 3e9;
        const SECONDS_TO_START: f64 = 2e-4;
        area / UPDATES_A_SECOND + (SECONDS_TO_START + area / CELLS_COPIED_A_SECOND) / self.generations as f64
    }
}

/// The part of `bounds` in which the cells are crowded.
pub(super) fn core_of(tree: &mut Tree, mut bounds: Rect) -> Rect {
    // Each look cuts the bounds into about 2^6 blocks a side, none of them under 2^7 cells wide.
    const LOG_BLOCKS: u32 = 6;
    const FINEST_SHIFT: u32 = 7;
    // A block is crowded if it has over this fraction of the fullest one's cells.
    const CROWDED_FRACTION: u64 = 16;
    loop {
        let shift = bounds.width().max(bounds.height()).ilog2().saturating_sub(LOG_BLOCKS).max(FINEST_SHIFT);
        let view = View { blocks: bounds.blocks(shift, shift), shift };
        let tallies = tree.tallies(view);
        let crowded = tallies.iter().map(|tally| tally.occupied).max().unwrap_or(0) / CROWDED_FRACTION;
        let blocks = view.blocks.positions().zip(tallies).filter(|(_, tally)| tally.occupied > crowded);
        let blocks = blocks.map(|((x, y), _)| Rect::new(x, y, 1, 1)).reduce(Rect::union).unwrap_or_default();
        let core = View { blocks, shift }.cells().intersection(bounds).unwrap_or(bounds);
        if shift == FINEST_SHIFT || 2 * core.width().max(core.height()) > bounds.width().max(bounds.height()) {
            return core;
        }
        bounds = core;
    }
}

pub(super) struct Dense {
    grid: Grid,
    engines: Box<dyn EngineSource>,
    /// The engine of the last round, which is kept while its board suits.
    engine: Option<(Box<dyn Engine>, Size)>,
    pub last_used: Option<(EngineKind, String)>,
}

impl Dense {
    pub fn new(grid: Grid, engines: Box<dyn EngineSource>) -> Self {
        let last_used = engines.named_device().map(|device| (engines.asked_for(), device));
        Self { grid, engines, engine: None, last_used }
    }

    pub fn release(&mut self) {
        self.engine = None;
    }

    /// If it fails, the tree holds the cells that it held.
    pub fn run(&mut self, round: Round, hashlife: &mut HashLife, rule: &Rule) -> Result<()> {
        let needed = self.grid.across(round.board());
        let kept = self.grid.across(round.kept);
        let (engine, size) = self.engine_for(needed, round.generations, rule, hashlife.bytes_left())?;
        // The engine's board is centred on its origin, and words keep their alignment between the two.
        let board = size.centred();
        let (dx, dy) = ((needed.left - board.left) & !63, needed.top - board.top);
        let moved =
            |planes: Vec<Bitmap>, dx, dy| planes.into_iter().map(|plane| plane.moved(dx, dy)).collect::<Vec<_>>();
        for band in board.bands() {
            engine.write(&moved(hashlife.tree.read(band.moved(dx, dy), rule.planes()), -dx, -dy))?;
        }
        engine.set_parity(hashlife.odd);
        engine.advance(round.generations, Aging::Skip)?;
        let bands = kept.bands().map(|band| Ok(moved(engine.read(band.moved(-dx, -dy))?, dx, dy)));
        let bands = bands.collect::<Result<Vec<_>>>()?;
        if round.is_partial {
            hashlife.step_around(round.kept.grown(-round.margin), round.generations.ilog2())?;
        }
        bands.iter().for_each(|band| hashlife.tree.write(band));
        Ok(())
    }

    fn engine_for(
        &mut self,
        needed: Rect,
        generations: u64,
        rule: &Rule,
        bytes_left: u64,
    ) -> Result<&mut (Box<dyn Engine>, Size)> {
        // Across a tube, the board is exactly as wide as the tube, and has its edges.
        let [along_x, along_y] = self.grid.endless_axes().map(u64::from);
        let edges = if self.grid.is_plane() { Edges::Dead } else { self.grid.edges };
        let (width, height) = (needed.width() as u64 + 64 * along_x, needed.height() as u64);
        let suits = |have: u64, need: u64| (need..=need + need / 8 + 64).contains(&have);
        self.engine.take_if(|(_, size)| !(suits(size.width(), width) && suits(size.height(), height)));
        if self.engine.is_none() {
            let outgrown = |_| {
                let spread = format!("the pattern has spread over {}x{} cells", needed.width(), needed.height());
                let error = Error::memory(format!("{spread}, more than a packed board has memory for"));
                let error = if self.grid.is_plane() { error.with(Remedy::AutoEngine) } else { error };
                error.with(Remedy::MoreMemory)
            };
            // With room to grow, an engine lasts for some rounds.
            let size = Size::new(width + width / 64 * along_x, height + height / 64 * along_y).map_err(outgrown)?;
            // The round's result is held packed, and then in the tree.
            let memory = bytes_left.saturating_sub(size.centred().area() / 8 * rule.planes() as u64);
            let started = self.engines.start_within(memory, Grid::new(size, edges), rule, generations);
            let engine =
                started.map_err(|error| if error.kind() == ErrorKind::Memory { outgrown(error) } else { error })?;
            if self.last_used.as_ref().is_none_or(|(kind, _)| *kind != engine.kind()) {
                self.last_used = Some((engine.kind(), engine.device()));
            }
            self.engine = Some((engine, size));
        }
        Ok(self.engine.as_mut().expect("it was just made"))
    }
}
