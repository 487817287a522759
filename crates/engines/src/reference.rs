//! The engine that the others are checked against: a byte a cell, and nested loops.

use super::{Aging, Engine, EngineKind};
use teem_core::board::{Bitmap, Frame, Grid, OLDEST, Rect, Shading, Soup, Survey, Tally, View, state_of};
use teem_core::error::Result;
use teem_core::platform::threads::let_others_run;
use teem_core::rule::{Block, Rule, StateTree, Table, Transition, WeightedCount};

pub struct Reference {
    grid: Grid,
    bounds: Rect,
    rule: Rule,
    states: u16,
    /// 0 for a dead cell. Under a two-state rule, the generations that it has been alive in a row; else its state.
    cells: Vec<u8>,
    odd: bool,
    shows_ages: bool,
}

impl Reference {
    pub fn new(grid: Grid, rule: &Rule) -> Self {
        let bounds = grid.bounds();
        let cells = vec![0; bounds.area() as usize];
        Self { grid, bounds, rule: rule.clone(), states: rule.states(), cells, odd: false, shows_ages: false }
    }

    pub fn bytes_needed(grid: Grid, rule: &Rule) -> u64 {
        2 * grid.bounds().area()
            + if rule.block().is_some() {
                4 * grid.size.width()
            } else {
                grid.bounds().grown(rule.range().into()).area()
            }
    }

    fn cell(&self, x: i64, y: i64) -> u8 {
        self.cells[self.bounds.index_of(x, y)]
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        let position = if self.bounds.contains(x, y) { Some((x, y)) } else { self.grid.cell_at(x, y) };
        let cell = position.map_or(0, |(x, y)| self.cell(x, y));
        if self.states == 2 { cell.min(1) } else { cell }
    }

    fn next_cells(&self) -> Vec<u8> {
        match self.rule.transition() {
            Transition::Block(block) => self.next_by_block(block),
            Transition::Count(count) => self.next_by_count(count),
            Transition::States(tree) => self.next_by_states(tree),
        }
    }

    fn next_by_count(&self, count: &WeightedCount) -> Vec<u8> {
        let background = |odd: bool| count.has_b0() && (odd || !count.alternates());
        let before = background(self.odd);
        let after = background(!self.odd);
        let surroundings = self.bounds.grown(count.range().into());
        let true_states: Vec<_> = surroundings.positions().map(|(x, y)| self.state(x, y) ^ u8::from(before)).collect();
        let weights: Vec<_> = count.weights().collect();
        let next = |(x, y)| {
            let is_upside_down = count.is_triangular() && (x - self.bounds.left + y - self.bounds.top) % 2 == 1;
            let mut sum = 0;
            for &(dx, dy, weight) in &weights {
                let state = true_states[surroundings.index_of(x + dx, if is_upside_down { y - dy } else { y + dy })];
                sum += i64::from(weight) * i64::from(count.values[usize::from(state)]);
            }
            let is_alive = true_states[surroundings.index_of(x, y)] == 1;
            self.next_cell(self.cell(x, y), count.lives(is_alive, sum) != after)
        };
        self.bounds.positions().map(next).collect()
    }

    fn next_by_states(&self, tree: &StateTree) -> Vec<u8> {
        let surroundings = self.bounds.grown(1);
        let states: Vec<_> = surroundings.positions().map(|(x, y)| self.state(x, y)).collect();
        let next = |(x, y)| {
            let state = tree.next_state(|[dx, dy]| states[surroundings.index_of(x + i64::from(dx), y + i64::from(dy))]);
            if self.states == 2 { self.next_cell(self.cell(x, y), state == 1) } else { state }
        };
        self.bounds.positions().map(next).collect()
    }

    fn next_by_block(&self, Block { table, .. }: &Block) -> Vec<u8> {
        // Whether empty space is truly alive, as it can be under B0. The cells that are kept differ from it.
        let background = |odd: bool| table.get(0) && (odd || table.get(Table::FULL));
        let before = background(self.odd);
        let after = background(!self.odd);
        // A row and the cell beyond each end of it: 1 for each that is truly alive.
        let row_at = |y: i64| -> Vec<u8> {
            self.bounds.grown(1).columns().map(|x| u8::from((self.state(x, y) == 1) != before)).collect()
        };
        let mut three_rows = [Vec::new(), row_at(self.bounds.top - 1), row_at(self.bounds.top)];
        let mut next = self.cells.clone();
        for (y, next_row) in self.bounds.rows().zip(next.chunks_mut(self.bounds.width() as usize)) {
            three_rows.rotate_left(1);
            three_rows[2] = row_at(y + 1);
            for (x, cell) in next_row.iter_mut().enumerate() {
                let mut nine_cells = 0;
                for row in &three_rows {
                    nine_cells = 8 * nine_cells + usize::from(4 * row[x] + 2 * row[x + 1] + row[x + 2]);
                }
                *cell = self.next_cell(*cell, table.get(nine_cells) != after);
            }
        }
        next
    }

    /// `lives` is what the rule says of a cell that is not dying.
    fn next_cell(&self, cell: u8, lives: bool) -> u8 {
        match (self.states, cell) {
            (2, age) if lives => age.min(OLDEST) + 1,
            (2, _) => 0,
            (_, 0 | 1) if lives => 1,
            (_, 0) => 0,
            (states, state) => ((u16::from(state) + 1) % states) as u8,
        }
    }
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn device(&self) -> String {
        "one thread, a byte a cell".into()
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.rule = rule.clone();
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn advance(&mut self, generations: u64, _: Aging) -> Result<()> {
        for _ in 0..generations {
            let_others_run();
            self.cells = self.next_cells();
            self.odd = !self.odd;
        }
        Ok(())
    }

    fn age_bytes(&self) -> u64 {
        0
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.shows_ages = keep;
        self.cells = self.bounds.positions().map(|(x, y)| self.state(x, y)).collect();
        Ok(())
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        for y in self.bounds.rows() {
            let mut word = 0;
            for x in self.bounds.columns() {
                if x == self.bounds.left || x % 64 == 0 {
                    [word] = soup.words(x & !63, y);
                }
                self.cells[self.bounds.index_of(x, y)] = (word >> (x & 63) & 1) as u8;
            }
        }
        Ok(())
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        for (x, y) in planes[0].rect().positions() {
            let state = state_of(planes.iter().map(|plane| plane.get(x, y)));
            if state != self.state(x, y) {
                self.cells[self.bounds.index_of(x, y)] = state;
            }
        }
        Ok(())
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        let mut planes = Bitmap::planes(rect, self.rule.planes());
        for (x, y) in rect.positions().filter(|&(x, y)| self.cell(x, y) > 0) {
            let bits = 1 + 2 * u64::from(self.state(x, y) - 1);
            planes.iter_mut().enumerate().for_each(|(index, plane)| plane.add_word(x, y, bits >> index & 1));
        }
        Ok(planes)
    }

    fn population(&mut self) -> Result<u64> {
        Ok(self.cells.iter().filter(|&&cell| cell > 0).count() as u64)
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(Survey::of_planes(self.read(self.bounds)?.iter().map(|plane| plane.live_words().collect())))
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        let shading = Shading::new(self.states, self.shows_ages);
        let mut tallies = vec![Tally::default(); view.blocks.area() as usize];
        for (x, y) in view.cells().intersection(self.bounds).into_iter().flat_map(Rect::positions) {
            if let Some(sum) = self.cell(x, y).checked_sub(1) {
                let sum = if shading == Shading::None { 0 } else { sum.into() };
                tallies[view.blocks.index_of(x >> view.shift, y >> view.shift)] += Tally { occupied: 1, sum };
            }
        }
        Ok(Frame::new(view, &tallies, shading))
    }
}
