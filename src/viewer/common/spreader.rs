//! Spreading quick input over several passes, so that it does the same however slow the frames are.
//!
//! A slider moves only in a pass at whose end the button is down, so it would miss a tap on a trackpad. And a key may
//! give a field the focus, after which the next keys are text and not shortcuts.

use eframe::egui::{self, Event, RawInput};

#[derive(Default)]
pub struct InputSpreader {
    /// The first event that must wait, and all that came after it.
    held_back: Vec<Event>,
}

impl egui::Plugin for InputSpreader {
    fn debug_name(&self) -> &'static str {
        "InputSpreader"
    }

    fn input_hook(&mut self, context: &egui::Context, input: &mut RawInput) {
        input.events.splice(..0, self.held_back.drain(..));
        let next_key = second_key(&input.events).filter(|_| !context.text_edit_focused());
        if let Some(first_to_wait) = end_of_a_click(&input.events).into_iter().chain(next_key).min() {
            self.held_back = input.events.split_off(first_to_wait);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.held_back.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

/// The index of the first release of a button that `events` also press.
fn end_of_a_click(events: &[Event]) -> Option<usize> {
    let mut has_been_pressed = false;
    events.iter().position(|event| match event {
        Event::PointerButton { pressed, .. } => std::mem::replace(&mut has_been_pressed, *pressed) && !pressed,
        _ => false,
    })
}

/// The index at which a second key is pressed. Repeats of the first do not count, or a held key would fall behind.
fn second_key(events: &[Event]) -> Option<usize> {
    let mut first = None;
    events.iter().position(|event| match event {
        Event::Key { key, pressed: true, .. } => *first.get_or_insert(key) != key,
        _ => false,
    })
}
