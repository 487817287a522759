//! The window's side of the board: the session's latest status, and the commands that change it.

use super::opening::Opening;
use super::session::{self, Change, Command, LONGEST_STRIDE, Link, Start, Status};
use crate::simulation::Snapshot;
use crate::viewer::common::platform::POLL_INTERVAL;
use eframe::egui;
use teem_core::board::{Edges, Grid, Size, Soup};
use teem_core::rule::Rule;
use teem_formats::Shelf;

/// What the user has said about the board. That much also holds for the soups to come, and no more: the size that a
/// pattern happened to open with is not a choice.
#[derive(Clone, Copy)]
pub enum GridChoice {
    Size(Size),
    Edges(Edges),
    Whole(Grid),
}

impl GridChoice {
    pub fn applied_to(self, grid: Grid) -> Grid {
        match self {
            Self::Size(size) => grid.resized(size),
            Self::Edges(edges) => Grid::new(grid.size, edges),
            Self::Whole(whole) => whole,
        }
    }
}

pub struct Board {
    pub link: Link,
    pub status: Status,
    /// The share that is done of a long way to some generation.
    pub progress: Option<f32>,
    /// The generations in a step, before any doubling.
    pub stride: u64,
    pub is_doubling: bool,
    /// Those of the soups to come.
    pub density: f64,
    pub soup_grid: Grid,
    /// The state that the user draws in, if the rule has it.
    pub ink: u8,
    /// Where rule files are sought.
    pub shelf: Shelf,
    /// A choice with the grid that it makes, until the engine has made that.
    awaited: Option<(GridChoice, Grid)>,
}

impl Board {
    pub fn new(context: &egui::Context, opening: Opening) -> Self {
        let Opening { start, resources, density, soup_grid, shelf, .. } = opening;
        let context = context.clone();
        let link = session::spawn(start, resources, move || context.request_repaint());
        let status = link.status();
        Self {
            status,
            link,
            progress: None,
            stride: 1,
            is_doubling: false,
            density,
            soup_grid,
            ink: 1,
            shelf,
            awaited: None,
        }
    }

    /// Takes the session's latest status.
    pub fn refresh(&mut self, context: &egui::Context) {
        let is_settled = self.link.is_settled();
        let was_running = self.status.running;
        self.status = self.link.status();
        self.progress = self.link.progress();
        self.status.travelling = self.progress.is_some();
        if !is_settled {
            // Two quick presses of Space must not both see the old state.
            self.status.running = was_running || self.status.frame.is_none();
            context.request_repaint_after(POLL_INTERVAL);
        }
    }

    pub fn grid(&self) -> Grid {
        self.status.facts.grid
    }

    pub fn rule(&self) -> &Rule {
        &self.status.facts.rule
    }

    /// The state that drawing gives cells.
    pub fn ink(&self) -> u8 {
        if u16::from(self.ink) < self.rule().states() { self.ink } else { 1 }
    }

    /// Goes round the occupied states.
    pub fn change_ink(&mut self, by: i32) {
        self.ink = 1 + (i32::from(self.ink()) - 1 + by).rem_euclid(i32::from(self.rule().states()) - 1) as u8;
    }

    /// A name may also stand for the table that the board runs, wherever that came from.
    pub fn shelf_with_own_table(&self) -> Shelf {
        self.shelf.clone().with_table_of(self.rule())
    }

    pub fn send(&self, command: Command) {
        self.link.send(command);
    }

    pub fn set_running(&mut self, running: bool) {
        self.status.running = running;
        self.send(Command::Run(running));
    }

    /// Sends a command that pauses the board.
    pub fn pause_and(&mut self, command: Command) {
        self.status.running = false;
        self.send(command);
    }

    pub fn set_stride(&mut self, stride: u64) {
        self.stride = stride.clamp(1, LONGEST_STRIDE);
        self.send(Command::Stride(self.stride));
    }

    pub fn toggle_doubling(&mut self) {
        self.is_doubling = !self.is_doubling;
        self.send(Command::Doubling(self.is_doubling));
    }

    pub fn soup(&self, seed: u64) -> Soup {
        Soup::new(self.density, seed).expect("the slider and the settings keep the density in range")
    }

    pub fn begin(&self, start: Start) {
        self.send(Command::Begin(start.into()));
    }

    pub fn begin_soup(&self, rule: Rule, seed: u64) {
        self.begin(Snapshot::soup(self.soup_grid, rule, self.soup(seed)).into());
    }

    pub fn clear(&mut self) {
        self.set_running(false);
        self.begin(Snapshot::blank(self.grid(), self.rule().clone()).into());
    }

    pub fn choose_rule(&self, rule: Rule) {
        if rule != *self.rule() {
            self.send(Command::Edit(Change::Rule(rule)));
        }
    }

    /// For this board alone.
    pub fn move_to(&self, grid: Grid) {
        if grid != self.grid() {
            self.send(Command::Edit(Change::Grid(grid)));
        }
    }

    pub fn choose_grid(&mut self, choice: GridChoice) {
        let grid = choice.applied_to(self.grid());
        self.awaited = Some((choice, grid));
        self.move_to(grid);
    }

    /// What the user chose, once, when the engine has made it. A choice that fails is never kept for later soups.
    pub fn take_granted_choice(&mut self) -> Option<GridChoice> {
        let present = self.grid();
        let (choice, _) = self.awaited.take_if(|(_, grid)| *grid == present)?;
        self.soup_grid = choice.applied_to(self.soup_grid);
        Some(choice)
    }
}
