//! Text fields that show a value, check what is typed at once, and change the value only when it is good.

use super::action::ActionTable;
use super::widgets::{row_label, warning};
use crate::viewer::advice;
use eframe::egui::text::CCursorRange;
use eframe::egui::{self, Key, TextEdit};
use teem_core::error::Result;

/// How one field looks.
pub struct Field<A> {
    /// The action that goes to it, which also gives it its label and tooltip.
    action: A,
    /// What it shows unless it is being typed in.
    value: String,
    width: f32,
    hint: &'static str,
}

impl<A> Field<A> {
    /// A field that fills its row.
    pub fn new(action: A, value: String) -> Self {
        const WIDTH: f32 = 180.0;
        Self { action, value, width: WIDTH, hint: "" }
    }

    /// A narrower one leaves room for a control beside it.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }
}

/// What a panel's fields remember between passes.
pub struct Fields<A> {
    /// The field that is being typed in, and its text.
    draft: Option<(A, String)>,
    /// The text that was last checked, and what is wrong with it. A rule's table is too dear to read in every pass.
    verdict: Option<(A, String, Option<String>)>,
    wants_focus: Option<A>,
}

impl<A: ActionTable> Fields<A> {
    pub fn new() -> Self {
        Self { draft: None, verdict: None, wants_focus: None }
    }

    /// Gives the action's field the focus when it is next shown.
    pub fn focus(&mut self, action: A) {
        self.wants_focus = Some(action);
    }

    /// Returns a good value when Enter is pressed.
    pub fn show<T>(&mut self, ui: &mut egui::Ui, field: Field<A>, parse: impl Fn(&str) -> Result<T>) -> Option<T> {
        self.show_with(ui, field, parse, |_| ())
    }

    /// The same, with a control `beside` it.
    pub fn show_with<T>(
        &mut self,
        ui: &mut egui::Ui,
        field: Field<A>,
        parse: impl Fn(&str) -> Result<T>,
        beside: impl FnOnce(&mut egui::Ui),
    ) -> Option<T> {
        let Field { action, value, width, hint } = field;
        let mut text = match self.draft.take_if(|(drafted, _)| *drafted == action) {
            Some((_, draft)) => draft,
            None => value,
        };
        let takes_focus = self.wants_focus.take_if(|wanted| *wanted == action).is_some();
        let row = ui.horizontal(|ui| {
            let label = row_label(ui, action.label());
            let edit = TextEdit::singleline(&mut text).id_salt(action).desired_width(width).hint_text(hint);
            let tooltip = format!("{}, then press Enter ({})", action.tip(), action.keys(ui.ctx()));
            let response = text_edit(ui, edit, takes_focus).labelled_by(label.id).on_hover_text(tooltip);
            if takes_focus {
                response.scroll_to_me(None);
            }
            beside(ui);
            response
        });
        let response = row.inner;
        let is_entered = was_entered(ui, &response);
        if !is_entered && !response.has_focus() {
            return None;
        }
        let is_known = self.verdict.as_ref().is_some_and(|(field, known, _)| *field == action && *known == text);
        if is_entered || !is_known {
            let flaw = match parse(&text) {
                Ok(value) if is_entered => return Some(value),
                Err(error) if !text.trim().is_empty() => Some(advice::explain(&error)),
                _ => None,
            };
            self.verdict = Some((action, text.clone(), flaw));
        }
        if let Some((_, _, Some(flaw))) = &self.verdict {
            warning(ui, flaw);
            if is_entered {
                response.request_focus();
            }
        }
        self.draft = Some((action, text));
        None
    }
}

/// If it `takes_focus`, all its text is selected, so that typing replaces that.
pub fn text_edit(ui: &mut egui::Ui, edit: TextEdit<'_>, takes_focus: bool) -> egui::Response {
    let mut output = edit.show(ui);
    let response = output.response.response;
    if takes_focus {
        response.request_focus();
        output.state.cursor.set_char_range(Some(CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), response.id);
    }
    response
}

/// Whether Enter was pressed in a field in this pass.
pub fn was_entered(ui: &egui::Ui, field: &egui::Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}
