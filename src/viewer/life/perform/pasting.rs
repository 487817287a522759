//! From the clipboard or the list of patterns to a stamp, and from that to the board.

use crate::simulation::Address;
use crate::viewer::common::banners::Notices;
use crate::viewer::life::dialogs::Dialog;
use crate::viewer::life::placing::Offer;
use crate::viewer::life::reading::Reading;
use crate::viewer::life::session::Command;
use crate::viewer::life::stamp::Stamp;
use crate::viewer::life::state::Life;
use std::time::Duration;
use teem_core::board::Grid;
use teem_formats::{Choices, Pattern};

/// An empty clipboard never answers, so a request to open it lapses.
const PATIENCE: Duration = Duration::from_secs(5);

impl Life {
    pub(in crate::viewer::life) fn hear_from_clipboard(&mut self, text: &str, notices: &mut Notices) {
        notices.drop_old_warning();
        let opens = self.opens_clipboard_since.take().is_some_and(|since| since.elapsed() < PATIENCE);
        if let Some(address) = Address::of_link(text) {
            let followed = address.and_then(|address| self.follow_link(address));
            return followed.unwrap_or_else(|error| notices.report(&error));
        }
        let choices = Choices { shelf: &self.board.shelf_with_own_table(), ..Choices::default() };
        let read = |choices: Choices<'_>| Pattern::read(text.as_bytes(), "the clipboard".as_ref(), choices);
        match Reading::by(read, choices, self.board.rule()) {
            Ok(reading) if opens => {
                let title = reading.pattern.name().unwrap_or("the clipboard").into();
                self.open_reading(reading, title, notices);
            }
            Ok(Reading { mut pattern, foreign_rule }) => {
                pattern.warnings.extend(foreign_rule);
                self.pick_up(pattern, notices);
            }
            Err(error) => notices.report(&error),
        }
    }

    pub(super) fn pick_up(&mut self, pattern: Pattern, notices: &mut Notices) {
        if !pattern.warnings.is_empty() {
            notices.warn(pattern.warnings.join("\n"));
        }
        match Stamp::new(pattern.into(), self.board.rule()) {
            Ok(stamp) => self.find_room_for(stamp),
            Err(error) => notices.report(&error),
        }
    }

    /// Holds it over the present board, or asks about a larger one.
    fn find_room_for(&mut self, stamp: Stamp) {
        let grid = self.board.grid();
        match Offer::instead_of(grid, &stamp) {
            Some(offer) => self.dialog = Some(Dialog::LargerBoard(stamp, offer)),
            None => self.hold(stamp, grid),
        }
    }

    pub(super) fn hold(&mut self, stamp: Stamp, grid: Grid) {
        self.board.move_to(grid);
        self.canvas.navigator.come_close(stamp.bounds().width().max(stamp.bounds().height()));
        self.canvas.editor.stamp = Some(stamp);
    }

    pub(super) fn use_the_stamps_rule(&mut self, notices: &mut Notices) {
        let Some(stamp) = &mut self.canvas.editor.stamp else { return notices.inform("There is no paste") };
        let rule = stamp.pattern.rule().clone();
        // Its marks were left out for the old rule.
        if rule.marks().is_some() {
            match Stamp::new(stamp.pattern.clone(), &rule) {
                Ok(whole) => *stamp = whole,
                Err(error) => return notices.report(&error),
            }
        }
        self.board.choose_rule(rule);
    }

    pub(super) fn put_down(&mut self, cell: [i64; 2], notices: &mut Notices) {
        let editor = &mut self.canvas.editor;
        editor.gesture = None;
        let Some(stamp) = editor.stamp.clone() else { return };
        let bounds = self.board.grid().bounds();
        let landing = stamp.landing(cell, bounds);
        if let Err(error) = stamp.cells.check_states(self.board.rule()) {
            notices.report(&error);
        } else if bounds.encloses(landing) {
            self.board.send(Command::Paste {
                offset: stamp.offset_to(landing),
                cells: stamp.cells,
                mode: editor.paste_mode,
            });
            editor.drop_something();
        } else {
            // It has been turned, or the board has shrunk.
            self.find_room_for(stamp);
        }
    }
}
