//! A user at a window that has no display.

use crate::simulation::Setup;
use crate::viewer::app::App;
use crate::viewer::common::shell::Mode;
use crate::viewer::launch::Launch;
use crate::viewer::life::{Command, Status};
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, TestRenderer};
use std::path::PathBuf;
use teem_core::board::Size;

/// Drops each update of a texture, as a real renderer does once it has uploaded it. The harness's own renderer keeps
/// them, which would look like a leak in the viewer.
struct DiscardingRenderer;

impl TestRenderer for DiscardingRenderer {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        delta.clear();
    }
}

pub struct User {
    pub harness: Harness<'static, App>,
    pub folder: tempfile::TempDir,
}

impl User {
    pub fn with_blank_board(side: u32) -> Self {
        let mut user = Self::open(Setup::new().size(Size::square(side)), tempfile::tempdir().unwrap());
        user.press(Key::C);
        user.shift(Key::F);
        user
    }

    pub fn with_pattern(text: &str) -> Self {
        Self::open(Setup::new().pattern(text.parse().unwrap()), tempfile::tempdir().unwrap())
    }

    pub fn open(setup: Setup, folder: tempfile::TempDir) -> Self {
        Self::launch(Mode::Life, setup, folder)
    }

    pub fn launch(mode: Mode, setup: Setup, folder: tempfile::TempDir) -> Self {
        let (launch, _) = Launch::prepare(mode, setup.into(), None, Some(folder.path().join("settings.toml"))).unwrap();
        let harness = Harness::builder()
            .renderer(DiscardingRenderer)
            .with_size([1200.0, 720.0])
            .build_eframe(|window| App::new(&window.egui_ctx, launch));
        let mut user = Self { harness, folder };
        user.wait();
        user
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn status(&self) -> &Status {
        &self.app().life.board.status
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Lets the window and the session answer each other until both are done.
    pub fn wait(&mut self) {
        for _ in 0..4 {
            self.harness.step();
            // `is_settled` does not wait for a change of view, so follow that with a command that changes nothing.
            if self.app().mode == Mode::Life {
                self.app().life.board.link.send(Command::Speed(self.app().life.settings.speed));
            }
            while !self.app().life.board.link.is_settled() {
                std::thread::yield_now();
            }
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = std::time::Instant::now();
        while !is_done(self) {
            assert!(started.elapsed().as_secs() < 60, "it never happened");
            self.wait();
        }
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.wait();
    }

    pub fn shift(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::SHIFT, key);
        self.wait();
    }

    pub fn command(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.wait();
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.wait();
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.wait();
    }

    pub fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn position_of(&self, cell: [i64; 2]) -> Pos2 {
        let camera = self.app().life.canvas.navigator.camera;
        let [x, y] = camera.pixel_of(cell).map(|pixel| (pixel + camera.scale / 2.0) as f32);
        self.app().canvas().min + egui::vec2(x, y)
    }

    pub fn drag(&mut self, button: PointerButton, from: [i64; 2], to: [i64; 2]) {
        let from = self.position_of(from);
        let to = self.position_of(to);
        let change = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        for event in [Event::PointerMoved(from), change(from, true), Event::PointerMoved(to), change(to, false)] {
            self.harness.event(event);
        }
        self.wait();
    }

    pub fn click_cell(&mut self, cell: [i64; 2]) {
        self.drag(PointerButton::Primary, cell, cell);
    }

    pub fn select(&mut self, from: [i64; 2], to: [i64; 2]) {
        self.press(Key::S);
        self.drag(PointerButton::Primary, from, to);
    }

    pub fn camera(&self) -> teem_pictures::Camera {
        self.app().life.canvas.navigator.camera
    }

    pub fn live_cells(&self) -> Vec<(i64, i64)> {
        let frame = self.status().frame.as_ref().unwrap();
        frame.view.blocks.positions().filter(|&(x, y)| frame.block(x, y)[0] > 0).collect()
    }
}
