//! Copying a link to the board, and following one.

use crate::simulation::Address;
use crate::viewer::common::banners::Notices;
use crate::viewer::common::platform;
use crate::viewer::life::session::{Command, Start};
use crate::viewer::life::state::Life;
use eframe::egui;
use teem_core::error::Result;

impl Life {
    /// `query` names the board, and the view is added to it.
    pub(in crate::viewer::life) fn copy_link(&self, query: &str, context: &egui::Context, notices: &mut Notices) {
        let page = platform::own_page().or(self.settings.page.clone());
        let view = self.canvas.navigator.viewpoint().to_query();
        let link = Address::link(page.as_deref(), &format!("{query}{view}"));
        platform::show_link(&link);
        context.copy_text(link);
        notices.inform(match page {
            Some(_) => "Copied a link to this board",
            None => "Copied a link to this board. It opens when it is pasted into teem, or given to the command.",
        });
    }

    /// It does what a window that opens with the link does.
    pub(super) fn follow_link(&mut self, address: Address) -> Result<()> {
        let Address { setup, generation, viewpoint, .. } = address;
        let snapshot = setup.snapshot()?;
        self.canvas.editor.stamp = None;
        self.first_viewpoint = viewpoint;
        self.board.begin(Start::new(snapshot, None));
        self.board.set_running(setup.pattern.is_none() && generation.is_none());
        generation.into_iter().for_each(|generation| self.board.send(Command::GoTo(generation)));
        Ok(())
    }
}
