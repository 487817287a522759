//! The dialog that finds any action by a few of its words.

use super::action::ActionTable;
use super::dialog::{self, Answer};
use super::fields::{text_edit, was_entered};
use eframe::egui::{self, Button, Key, Modifiers, RichText, TextEdit};

const LIST_HEIGHT: f32 = 340.0;

#[derive(Default)]
pub struct Finder {
    search: String,
    /// The place in the list of the action that Enter takes.
    chosen: usize,
    has_taken_focus: bool,
}

impl Finder {
    pub fn show<A: ActionTable>(&mut self, context: &egui::Context) -> Answer<A> {
        dialog::modal(context, "finder", dialog::USUAL_WIDTH, |ui| {
            let [up, down] = [Key::ArrowUp, Key::ArrowDown]
                .map(|arrow| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, arrow)));
            let field = self.field(ui);
            let found = self.matches::<A>();
            self.chosen = (self.chosen + down).saturating_sub(up).min(found.len().saturating_sub(1));
            let clicked = self.list(ui, &found, up + down > 0 || field.changed());
            let entered = found.get(self.chosen).copied().filter(|_| was_entered(ui, &field));
            clicked.or(entered).map_or(Answer::Pending, Answer::Given)
        })
    }

    fn field(&mut self, ui: &mut egui::Ui) -> egui::Response {
        // A new dialog is first laid out unseen, when it cannot take the focus.
        let takes_focus = !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_taken_focus, true);
        let label = ui.heading("Find an action");
        let edit = TextEdit::singleline(&mut self.search).desired_width(f32::INFINITY);
        let field = text_edit(ui, edit, takes_focus).labelled_by(label.id);
        if field.changed() {
            self.chosen = 0;
        }
        field
    }

    /// Those that have every word of the search, with any that have them all in their name first.
    fn matches<A: ActionTable>(&self) -> Vec<A> {
        let search = self.search.to_lowercase();
        let has_all = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let mut found: Vec<_> =
            A::all().filter(|action| has_all(&format!("{} {}", action.label(), action.tip()))).collect();
        found.sort_by_key(|action| !has_all(action.label()));
        found
    }

    fn list<A: ActionTable>(&self, ui: &mut egui::Ui, found: &[A], scrolls_to_chosen: bool) -> Option<A> {
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT);
        area.auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                ui.weak("No action matches.");
            }
            for (index, &action) in found.iter().enumerate() {
                let keys = RichText::new(action.keys(ui.ctx())).color(super::style::ACCENT);
                let row = Button::selectable(index == self.chosen, action.tip()).right_text(keys).truncate();
                let row = ui.add(row.min_size(egui::vec2(ui.available_width(), 0.0)));
                if index == self.chosen && scrolls_to_chosen {
                    row.scroll_to_me(None);
                }
                if row.clicked() {
                    clicked = Some(action);
                }
            }
        });
        clicked
    }
}
