//! Spreading a quick click over two passes. A slider moves only in a pass at whose end the button is down, so it would
//! miss a tap on a trackpad, and any click while frames are slow.

use eframe::egui::{self, Event, RawInput};

#[derive(Default)]
pub struct ClickSpreader {
    /// The release, and all that came after it.
    held_back: Vec<Event>,
}

impl egui::Plugin for ClickSpreader {
    fn debug_name(&self) -> &'static str {
        "ClickSpreader"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut RawInput) {
        input.events.splice(..0, self.held_back.drain(..));
        let mut has_been_pressed = false;
        let release = input.events.iter().position(|event| match event {
            Event::PointerButton { pressed, .. } => std::mem::replace(&mut has_been_pressed, *pressed) && !pressed,
            _ => false,
        });
        if let Some(release) = release {
            self.held_back = input.events.split_off(release);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.held_back.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
