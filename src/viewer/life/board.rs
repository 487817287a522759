//! The window's side of the board: the session's latest status, and the commands that change it.

use super::opening::Opening;
use super::session::{self, Change, Command, LARGEST_STEP_EXPONENT, Link, Status};
use crate::simulation::Snapshot;
use crate::viewer::common::platform::POLL_INTERVAL;
use eframe::egui;
use teem_core::board::{Grid, Soup};
use teem_core::rule::Rule;
use teem_formats::Shelf;

pub struct Board {
    pub link: Link,
    pub status: Status,
    /// A step is 2 to this power generations.
    pub step_exponent: u32,
    /// That of the soups to come.
    pub density: f64,
    /// The state that the user draws in, if the rule has it.
    pub ink: u8,
    /// Where rule files are sought.
    pub shelf: Shelf,
    /// Until the user has chosen a size or edges, patterns open on the plane.
    grid_is_chosen: bool,
    /// A grid that the user has asked for, until the engine has made it.
    awaited_grid: Option<Grid>,
}

impl Board {
    pub fn new(context: &egui::Context, opening: Opening) -> Self {
        let Opening { start, resources, density, grid_is_chosen, shelf } = opening;
        let context = context.clone();
        let link = session::spawn(start, resources, move || context.request_repaint());
        Self {
            status: link.status(),
            link,
            step_exponent: 0,
            density,
            ink: 1,
            shelf,
            grid_is_chosen,
            awaited_grid: None,
        }
    }

    /// Takes the session's latest status.
    pub fn refresh(&mut self, context: &egui::Context) {
        let is_settled = self.link.is_settled();
        let was_running = self.status.running;
        self.status = self.link.status();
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

    pub fn set_step_exponent(&mut self, exponent: u32) {
        self.step_exponent = exponent.min(LARGEST_STEP_EXPONENT);
        self.send(Command::StepExponent(self.step_exponent));
    }

    pub fn soup(&self, seed: u64) -> Soup {
        Soup::new(self.density, seed).expect("the slider and the settings keep the density in range")
    }

    pub fn begin(&self, start: Snapshot) {
        self.send(Command::Begin(start.into()));
    }

    pub fn fill_with_soup(&self, seed: u64) {
        self.begin(Snapshot::soup(self.grid(), self.rule().clone(), self.soup(seed)));
    }

    pub fn clear(&mut self) {
        self.set_running(false);
        self.begin(Snapshot::blank(self.grid(), self.rule().clone()));
    }

    pub fn choose_rule(&self, rule: Rule) {
        if rule != *self.rule() {
            self.send(Command::Edit(Change::Rule(rule)));
        }
    }

    pub fn choose_grid(&mut self, grid: Grid) {
        self.awaited_grid = Some(grid);
        self.grid_is_chosen = true;
        self.send(Command::Edit(Change::Grid(grid)));
    }

    /// The grid that the user chose, once, when the engine has made it. One that fails is never saved as a setting.
    pub fn take_granted_grid(&mut self) -> Option<Grid> {
        let present = self.grid();
        self.awaited_grid.take_if(|grid| *grid == present)
    }

    /// Whether a pattern with no grid of its own opens on this one, rather than on the plane.
    pub fn keeps_its_grid(&self) -> bool {
        self.grid_is_chosen && !self.grid().is_endless()
    }
}
