//! Where a pattern's cells go on a board.

use crate::Pattern;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::sync::Arc;
use teem_core::board::{Cells, Content, Grid, Measures, Rect, Size, Store, Summary, Tree};
use teem_core::error::{Error, Remedy, Result};
use teem_core::platform::memory::{Growth, check_room};
use teem_core::rule::Rule;

type Position = (BigInt, BigInt);

impl Pattern {
    /// The pattern's numbers where its file puts it, without starting an engine.
    pub fn summary(&self) -> Result<Summary> {
        if self.rule().marks().is_some() { self.live_cells()?.summary_of_all() } else { self.summary_of_all() }
    }

    fn summary_of_all(&self) -> Result<Summary> {
        let measures = match (&self.stored, self.rule.grid) {
            (Some(board), _) => Measures::from(board.survey()),
            (None, None) => Measures::of(&mut self.to_tree()?),
            (None, Some(grid)) => match &self.tree {
                Some(tree) => {
                    let mut tree = self.tree_on_board(tree, grid)?.copy()?;
                    let measures = Measures::of(&mut tree);
                    // A bounded board has a digest however many cells live.
                    let digest = measures.digest.or_else(|| (!grid.is_endless()).then(|| tree.digest_of_any_size()));
                    Measures { digest, ..measures }
                }
                None => {
                    let (cells, (dx, dy)) = self.on_board(grid)?;
                    check_room("a copy of the pattern", 2 * cells.size_in_bytes() as u64)?;
                    Measures::from(cells.moved(dx, dy).survey())
                }
            },
        };
        Ok(measures.into_summary(&self.rule, &self.generation))
    }

    /// The width and height of the live cells.
    pub fn dimensions(&self) -> [BigInt; 2] {
        let bounds = self.stored.as_ref().map_or_else(|| self.cells.bounds(), |board| board.survey().bounds);
        let extent = self.tree.as_ref().map_or(bounds.map(Into::into), |tree| tree.extent());
        let [_, _, width, height] = extent.unwrap_or_default().0;
        [width, height]
    }

    /// Fails if a cell has a state that `rule` lacks.
    pub fn check_states(&self, rule: &Rule) -> Result<()> {
        self.tree.iter().try_for_each(|tree| rule.check_state(tree.store.highest_state()))?;
        self.listed_cells()?.check_states(rule)
    }

    /// The cells, unless they are in a tree.
    pub(super) fn listed_cells(&self) -> Result<Arc<Cells>> {
        let Some(board) = &self.stored else { return Ok(self.cells.clone()) };
        let mut cells = Cells::default();
        let mut growth = Growth::of("a copy of the pattern");
        board.for_each_band(&mut |planes| {
            cells.append(planes);
            growth.check(cells.size_in_bytes() as u64)
        })?;
        Ok(cells.into())
    }

    /// A board that holds the pattern with room all round.
    pub fn size_with_margin(&self) -> Result<Size> {
        let [width, height] = self.without_marks()?.dimensions();
        let with_margin = |side: &BigInt| {
            let side = side.to_u32().map_or(u64::from(u32::MAX), u64::from);
            (side + 2 * (side / 2).clamp(128, 2048)).max(self.room.into())
        };
        Size::new(with_margin(&width), with_margin(&height)).map_err(|_| {
            Error::pattern(format!("the pattern is {width}x{height}, too large for a bounded board"))
                .with(Remedy::InfinitePlane)
        })
    }

    /// The cells one by one, and the position of their origin if the file gives one.
    pub fn flattened(&self) -> Result<(Arc<Cells>, Option<Position>)> {
        const MOST_BLOCKS: u64 = 1 << 20;
        let Some(tree) = &self.tree else { return Ok((self.listed_cells()?, self.corner.clone())) };
        let mut tree = tree.copy()?;
        let corner = tree.move_to_origin();
        if tree.occupied_blocks() > MOST_BLOCKS || tree.extent().is_some_and(|extent| extent.near().is_none()) {
            return Err(Error::pattern("the pattern is too large to expand into cells").with(Remedy::InfinitePlane));
        }
        Ok((tree.cells(Rect::PLANE, usize::MAX).unwrap_or_default().into(), Some(corner)))
    }

    fn to_tree(&self) -> Result<Tree> {
        if let Some(tree) = &self.tree {
            return tree.copy();
        }
        let mut tree = Tree::default();
        let (x, y) = self.corner.clone().unwrap_or_default();
        // The part of the move that is within a block is cheapest made while drawing.
        let [near_x, near_y] = [&x, &y].map(|position| position.to_i32().map_or(0, i64::from));
        let cells = self.listed_cells()?;
        // Each word makes at most two leaves, and each block four.
        let leaves =
            (cells.size_in_bytes() as u64 / 4).min(4 * cells.occupied_blocks() * cells.planes().count() as u64);
        check_room("the pattern", 2 * leaves * Store::LEAF_BYTES)?;
        tree.paint(&cells, (near_x, near_y), true);
        tree.translate(&(x - near_x), &(y - near_y));
        Ok(tree)
    }

    /// The pattern on a board. On the plane it stays where its file puts it, unless it is to be `centred`.
    pub fn content(&self, grid: Grid, rule: &Rule, centred: bool) -> Result<Content> {
        let is_like_own =
            self.rule.grid.map(Grid::bounds) == Some(grid.bounds()) && rule.planes() == self.rule.rule.planes();
        if let Some(board) = self.stored.clone().filter(|_| is_like_own) {
            return Ok(Content::Stored(board));
        }
        if self.rule().unmarked().is_some() {
            return self.with_its_live_cells(grid, rule, centred);
        }
        match &self.tree {
            Some(tree) if !grid.is_plane() => self.tree_on_board(tree, grid).map(Content::Tree),
            None if !grid.is_plane() => self.on_board(grid).map(|(cells, offset)| Content::Cells(cells, offset)),
            Some(tree) if !centred => Ok(Content::Tree(tree.clone())),
            _ if centred => centre(self.to_tree()?).map(Content::Tree),
            _ => Ok(Content::Tree(self.to_tree()?.into())),
        }
    }

    /// Mere marks have no say in where a pattern goes. Those that then lie beyond the board are lost.
    fn with_its_live_cells(&self, grid: Grid, rule: &Rule, centred: bool) -> Result<Content> {
        let live = self.live_cells()?;
        let placed = live.content(grid, rule.of_live_cells(), centred)?.to_tree(grid.size.centred())?;
        let [[left, top, ..], [new_left, new_top, ..]] =
            [live.to_tree()?, placed].map(|tree| tree.extent().unwrap_or_default().0);
        let mut whole = self.to_tree()?;
        whole.translate(&(new_left - left), &(new_top - top));
        Ok(Content::Tree(whole.into()))
    }

    /// The file's tree on a bounded board or a tube. On the file's own, it stays where it is.
    fn tree_on_board(&self, tree: &Arc<Tree>, grid: Grid) -> Result<Arc<Tree>> {
        const BLOCK_BYTES: u64 = 64 * 64 / 8;
        self.check_size(grid)?;
        if !grid.is_endless() {
            // A few lines can fill any board, and whatever is done with this one takes as long as it has blocks.
            check_room("the pattern, on a bounded board,", tree.occupied_blocks().saturating_mul(BLOCK_BYTES))
                .map_err(|error| error.with(Remedy::InfinitePlane))?;
        }
        if self.rule.grid.is_none_or(|own| own.bounds() != grid.bounds()) {
            return centre(tree.copy()?);
        }
        let is_inside = tree.extent().is_none_or(|extent| grid.bounds().encloses(extent.clamped()));
        if is_inside { Ok(tree.clone()) } else { Err(outside_its_grid(grid)) }
    }

    fn check_size(&self, grid: Grid) -> Result<()> {
        let [width, height] = self.dimensions();
        let sides = [(&width, grid.bounds().width()), (&height, grid.bounds().height())];
        if sides
            .into_iter()
            .zip(grid.endless_axes())
            .all(|((side, room), is_endless)| is_endless || *side <= room.into())
        {
            return Ok(());
        }
        let error = Error::pattern(format!("the pattern is {width}x{height}, larger than its {} grid", grid.sides()));
        Err(error.with(Remedy::BoardOfAtLeast(format!("{width}x{height}"))).with(Remedy::InfinitePlane))
    }

    /// The cells, and how far to move them to put them on a bounded board.
    fn on_board(&self, grid: Grid) -> Result<(Arc<Cells>, (i64, i64))> {
        let board = grid.bounds();
        self.check_size(grid)?;
        let (cells, corner) = self.flattened()?;
        let Some(bounds) = cells.bounds() else { return Ok((cells, (0, 0))) };
        if self.rule.grid.is_none_or(|own| own.bounds() != board) {
            let is_a_whole_board = self.declared_size == (board.width() as u64, board.height() as u64);
            if is_a_whole_board && board.encloses(bounds.moved(board.left, board.top)) {
                return Ok((cells, (board.left, board.top)));
            }
            return Ok((cells, (-bounds.width() / 2 - bounds.left, -bounds.height() / 2 - bounds.top)));
        }
        // On the file's own board, the pattern goes where Golly puts it.
        let (width, height) = self.declared_size;
        let near = |position: BigInt| position.to_i64().filter(|_| position.bits() <= 60);
        let corner = match corner {
            Some((x, y)) => near(x).zip(near(y)),
            None if (1..=board.width() as u64).contains(&width) && (1..=board.height() as u64).contains(&height) => {
                Some((-(width as i64) / 2, -(height as i64) / 2))
            }
            None => Some(grid.across(Rect::default())).map(|rect| (rect.left, rect.top)),
        };
        let corner =
            corner.filter(|&(x, y)| board.encloses(bounds.moved(x, y))).ok_or_else(|| outside_its_grid(grid))?;
        Ok((cells, corner))
    }
}

fn centre(mut tree: Tree) -> Result<Arc<Tree>> {
    tree.check_room_for_copies(1)?;
    let [x, y, width, height] = tree.extent().unwrap_or_default().0;
    tree.translate(&(-width / 2 - x), &(-height / 2 - y));
    Ok(tree.into())
}

fn outside_its_grid(grid: Grid) -> Error {
    Error::pattern(format!("the pattern's position puts cells outside its {} grid", grid.sides()))
        .with(Remedy::OtherSize)
}
