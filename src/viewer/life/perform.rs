//! What each intent, action and choice in a dialog does.

use super::action::Action;
use super::dialogs::{Choice, Dialog};
use super::editor::Tool;
use super::intent::Intent;
use super::panels::side::Tab;
use super::placing::Arrival;
use super::session::{Change, Command, Scene};
use super::settings::SPEEDS;
use super::stamp::Stamp;
use super::state::Life;
use crate::simulation::{Setup, Snapshot};
use crate::viewer::advice;
use crate::viewer::common::banners::Notices;
use crate::viewer::common::file_dialog::{FileDialog, FilePurpose, has_extension};
use crate::viewer::common::navigator::ZOOM_STEP;
use crate::viewer::common::shell::{Mode, Request, Shell};
use crate::viewer::common::widgets::next_choice;
use eframe::egui::{self, ViewportCommand};
use std::path::PathBuf;
use teem_core::board::{Grid, Rect, Size, Soup};
use teem_formats::{Choices, Pattern};

impl Life {
    pub(super) fn perform(&mut self, intent: Intent, context: &egui::Context, shell: &mut Shell) {
        // Whatever it changes may have been drawn already in this pass.
        context.request_repaint();
        match intent {
            Intent::Action(action) => self.perform_action(action, context, shell),
            Intent::SetSpeed(index) => self.set_speed(index),
            Intent::SetStepExponent(exponent) => self.board.set_step_exponent(exponent),
            Intent::GoTo(generation) => self.board.pause_and(Command::GoTo(generation)),
            Intent::SetRule(rule) => {
                self.settings.remember_rule(&rule);
                self.board.choose_rule(rule);
            }
            Intent::ShowOff(rule, density) => {
                self.settings.remember_rule(&rule);
                self.settings.density = density;
                self.board.density = density;
                self.board.begin(Snapshot::soup(self.board.grid(), rule, self.board.soup(Soup::random_seed())));
                self.board.set_running(true);
            }
            Intent::SetInk(state) => {
                self.board.ink = state;
                self.canvas.editor.tool = Tool::Draw;
            }
            Intent::SetGrid(grid) => self.choose_grid(grid),
            Intent::SetDensity(density) => {
                self.settings.density = density;
                self.board.density = density;
            }
            Intent::SetPalette(palette) => self.settings.palette = palette,
            Intent::FillWithSoup(seed) => self.board.fill_with_soup(seed),
            Intent::TakeCensus => self.take_census(),
            Intent::Open(pattern) => self.open_pattern(pattern, &mut shell.notices),
            Intent::PickUp(pattern) => self.pick_up(*pattern, &mut shell.notices),
            Intent::FindRoomFor(stamp) => self.find_room_for(Arrival::PickedUp(stamp), &mut shell.notices),
        }
    }

    pub fn perform_actions(&mut self, actions: Vec<Action>, context: &egui::Context, shell: &mut Shell) {
        for action in actions {
            self.perform(Intent::Action(action), context, shell);
        }
    }

    fn perform_action(&mut self, action: Action, context: &egui::Context, shell: &mut Shell) {
        let notices = &mut shell.notices;
        let board = &mut self.board;
        let editor = &mut self.canvas.editor;
        let navigator = &mut self.canvas.navigator;
        let grid = board.grid();
        match action {
            Action::StartOrPause => board.set_running(!board.status.is_moving()),
            Action::Step => board.pause_and(Command::Step),
            Action::StepBack => board.pause_and(Command::StepBack),
            Action::Reset => board.pause_and(Command::Reset),
            Action::Undo => board.pause_and(Command::Undo),
            Action::Redo => board.pause_and(Command::Redo),
            Action::Slower => self.set_speed(self.settings.speed_index().saturating_sub(1)),
            Action::Faster => self.set_speed(self.settings.speed_index() + 1),
            Action::ShorterStep => board.set_step_exponent(board.step_exponent.saturating_sub(1)),
            Action::LongerStep => board.set_step_exponent(board.step_exponent + 1),
            Action::GoTo | Action::EditRule | Action::EditSize | Action::EditSeed => self.side_panel.focus(action),
            Action::Random => board.fill_with_soup(Soup::random_seed()),
            Action::Clear => board.clear(),
            Action::NewDrawing => {
                board.clear();
                editor.tool = Tool::Draw;
                navigator.come_close(1);
            }
            Action::NextEdges => self.choose_grid(Grid::new(grid.size, next_choice(grid.edges))),
            Action::DrawTool => editor.tool = Tool::Draw,
            Action::NextState => board.ink = (u16::from(board.ink()) % (board.rule().states() - 1) + 1) as u8,
            Action::SelectTool => editor.tool = Tool::Select,
            Action::MoveTool => editor.tool = Tool::Move,
            Action::SelectAll => editor.selection = Some(board.status.extent.unwrap_or(grid.size.centred())),
            Action::Cut => self.on_selection(notices, |rect| Command::Copy { rect, cut: true }),
            Action::Copy => self.on_selection(notices, |rect| Command::Copy { rect, cut: false }),
            Action::Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::Erase => self.on_selection(notices, |rect| Command::Edit(Change::Fill(rect, Soup::EMPTY))),
            Action::FillSelection => {
                let soup = board.soup(Soup::random_seed());
                self.on_selection(notices, |rect| Command::Edit(Change::Fill(rect, soup)));
            }
            Action::Turn => self.transform_stamp(notices, |x, y| (-y, x)),
            Action::FlipAcross => self.transform_stamp(notices, |x, y| (-x, y)),
            Action::FlipOver => self.transform_stamp(notices, |x, y| (x, -y)),
            Action::Cancel => {
                board.link.halt();
                notices.dismiss();
                if editor.stamp.is_some() {
                    editor.stamp = None;
                } else {
                    editor.selection = None;
                }
            }
            Action::Fit => match board.status.extent {
                Some(cells) => navigator.frame_pattern(cells),
                None => navigator.fit(grid.size.centred()),
            },
            Action::Follow => navigator.follows = !navigator.follows,
            Action::ZoomIn => navigator.glide_zoom(ZOOM_STEP),
            Action::ZoomOut => navigator.glide_zoom(1.0 / ZOOM_STEP),
            Action::NextPalette => self.settings.palette = next_choice(self.settings.palette),
            Action::ToggleAges => {
                self.settings.ages = !self.settings.ages;
                board.send(Command::Ages(self.settings.ages));
            }
            Action::ToggleGridLines => self.settings.grid_lines = !self.settings.grid_lines,
            Action::ToggleAwakeTiles => self.canvas.shows_awake_tiles = !self.canvas.shows_awake_tiles,
            Action::ShowPatterns => self.toggle_tab(Tab::Patterns),
            Action::ShowCensus => self.toggle_tab(Tab::Census),
            Action::ShowControls => self.toggle_tab(Tab::Controls),
            Action::Open => self.ask_for_file(FilePurpose::Open),
            Action::Save => self.ask_for_file(FilePurpose::Save),
            Action::Export => self.ask_for_file(FilePurpose::Export),
            Action::Record if board.status.recorded_frames.is_some() => board.send(Command::StopRecording(None)),
            Action::Record => self.ask_for_file(FilePurpose::Record),
            Action::Collatz => shell.request(Request::SwitchTo(Mode::Collatz)),
            Action::Help => shell.request(Request::Help),
            Action::Quit => shell.request(Request::Quit),
        }
    }

    /// `dialog` is the one that the choice has closed.
    pub(super) fn perform_choice(&mut self, dialog: Dialog, choice: Choice, shell: &mut Shell) {
        match choice {
            Choice::File(purpose, path) => self.use_file(purpose, path),
            Choice::PlaceOn(size) => {
                if let Dialog::LargerBoard(arrival, _) = dialog {
                    self.place(arrival, size, &mut shell.notices);
                }
            }
            Choice::GoOnWithCpu => self.board.send(Command::UseCpu),
            Choice::SaveAndQuit => {
                self.quits_once_saved = true;
                self.ask_for_file(FilePurpose::Save);
            }
            Choice::Quit => shell.request(Request::Close),
        }
    }

    /// Takes a place in `SPEEDS`, or the fastest if it is past their end.
    pub fn set_speed(&mut self, index: usize) {
        self.settings.speed = SPEEDS[index.min(SPEEDS.len() - 1)];
        self.board.send(Command::Speed(self.settings.speed));
    }

    fn choose_grid(&mut self, grid: Grid) {
        if grid != self.board.grid() {
            self.canvas.editor.selection = None;
            self.board.choose_grid(grid);
        }
    }

    fn on_selection(&self, notices: &mut Notices, command: impl FnOnce(Rect) -> Command) {
        match self.canvas.editor.selection {
            Some(rect) => self.board.send(command(rect)),
            None => notices.inform("Nothing is selected: choose Select (S), and drag over some cells"),
        }
    }

    fn transform_stamp(&mut self, notices: &mut Notices, map: fn(i64, i64) -> (i64, i64)) {
        let Some(stamp) = &mut self.canvas.editor.stamp else {
            return notices.inform("Turning and flipping work on a paste: cut or copy some cells, then paste them");
        };
        if let Err(error) = stamp.transform(map) {
            notices.report(&error);
        }
    }

    /// Opening the census takes one.
    fn toggle_tab(&mut self, tab: Tab) {
        self.side_panel.toggle(tab);
        if self.side_panel.tab == Some(Tab::Census) {
            self.take_census();
        }
    }

    fn take_census(&mut self) {
        self.board.send(Command::Census(self.side_panel.census.begin()));
    }

    fn ask_for_file(&mut self, purpose: FilePurpose) {
        let last = self.last_file.clone().unwrap_or_else(|| std::env::current_dir().unwrap_or_default().join("board"));
        let extension = match purpose {
            FilePurpose::Export => "png",
            FilePurpose::Record if has_extension(&last, "mp4") => "mp4",
            FilePurpose::Record => "gif",
            FilePurpose::Open | FilePurpose::Save if has_extension(&last, "teem") => "teem",
            FilePurpose::Open | FilePurpose::Save => "rle",
        };
        self.dialog = Some(Dialog::File(FileDialog::new(purpose, &last.with_extension(extension))));
    }

    fn use_file(&mut self, purpose: FilePurpose, path: PathBuf) {
        self.last_file = Some(path.clone());
        self.board.send(match purpose {
            FilePurpose::Open => Command::Read(path, self.board.shelf.clone()),
            FilePurpose::Save => Command::Save(path),
            FilePurpose::Record => Command::StartRecording(path),
            FilePurpose::Export => {
                let mut camera = self.canvas.navigator.camera;
                camera.screen = camera.screen.map(f64::round);
                Command::Export(path, Scene { camera, palette: self.settings.palette })
            }
        });
    }

    pub(super) fn paste(&mut self, text: &str, shell: &mut Shell) {
        let choices = Choices { shelf: &self.board.shelf_with_own_table(), ..Choices::default() };
        match Pattern::read(text.as_bytes(), "the clipboard".as_ref(), choices) {
            Ok(pattern) => self.pick_up(pattern, &mut shell.notices),
            Err(error) => shell.notices.report(&error),
        }
    }

    fn open_pattern(&mut self, pattern: Box<Pattern>, notices: &mut Notices) {
        if !pattern.warnings.is_empty() {
            notices.warn(pattern.warnings.join("\n"));
        }
        if self.opens_on_this_grid(&pattern) {
            self.find_room_for(Arrival::Opened(pattern), notices);
        } else {
            self.place(Arrival::Opened(pattern), self.board.grid().size, notices);
        }
    }

    fn opens_on_this_grid(&self, pattern: &Pattern) -> bool {
        pattern.rule.grid.is_none() && self.board.keeps_its_grid()
    }

    fn pick_up(&mut self, pattern: Pattern, notices: &mut Notices) {
        let board_rule = self.board.rule();
        let its_rule = pattern.rule();
        let cells = match pattern.under(board_rule).map(|pattern| pattern.flattened()) {
            Ok(Ok((cells, _))) => cells,
            Ok(Err(error)) => return notices.report(&error),
            Err(error) => return notices.warn(format!("{}, {its_rule}", advice::explain(&error))),
        };
        let Some(stamp) = Stamp::new(cells, pattern.room) else {
            return notices.warn("That pattern has no live cells");
        };
        if !pattern.warnings.is_empty() {
            notices.warn(pattern.warnings.join("\n"));
        } else if its_rule.of_live_cells() != board_rule.of_live_cells()
            && its_rule.to_string() != board_rule.to_string()
        {
            notices.inform(format!("This pattern was made for {its_rule}, and the board runs {board_rule}"));
        }
        self.find_room_for(Arrival::PickedUp(stamp), notices);
    }

    /// Places a pattern on the present board, or asks about a larger one.
    fn find_room_for(&mut self, arrival: Arrival, notices: &mut Notices) {
        let grid = self.board.grid();
        match arrival.offer_instead_of(grid) {
            Ok(None) => self.place(arrival, grid.size, notices),
            Ok(Some(offer)) => self.dialog = Some(Dialog::LargerBoard(arrival, offer)),
            Err(error) => notices.report(&error),
        }
    }

    /// Takes a pattern onto the present board, resized to `size`.
    fn place(&mut self, arrival: Arrival, size: Size, notices: &mut Notices) {
        let grid = self.board.grid().resized(size);
        match arrival {
            Arrival::Opened(pattern) => {
                let own = Some(grid).filter(|_| self.opens_on_this_grid(&pattern));
                let setup = Setup {
                    pattern: Some(*pattern),
                    size: own.map(|grid| grid.size),
                    edges: own.map(|grid| grid.edges),
                    ..Setup::default()
                };
                match setup.snapshot() {
                    Ok(start) => self.board.begin(start),
                    Err(error) => notices.report(&error),
                }
                self.canvas.editor.selection = None;
                self.canvas.editor.stamp = None;
            }
            Arrival::PickedUp(stamp) => {
                self.choose_grid(grid);
                self.canvas.navigator.come_close(stamp.bounds().width().max(stamp.bounds().height()));
                self.canvas.editor.stamp = Some(stamp);
            }
        }
    }
}
