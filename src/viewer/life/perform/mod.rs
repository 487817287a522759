//! What each intent, action and choice in a dialog does. `files` and `pasting` have the longer ones.

mod files;
mod links;
mod pasting;

use super::action::Action;
use super::benchmark::Benchmark;
use super::board::GridChoice;
use super::dialogs::{Choice, Dialog};
use super::editor::Tool;
use super::intent::Intent;
use super::session::{Change, Command, Operation, Turn};
use super::settings::SPEEDS;
use super::state::Life;
use crate::viewer::common::banners::Notices;
use crate::viewer::common::file_dialog::FilePurpose;
use crate::viewer::common::finder::Finder;
use crate::viewer::common::navigator::ZOOM_STEP;
use crate::viewer::common::platform;
use crate::viewer::common::shell::{Mode, Request, Shell};
use crate::viewer::common::widgets::next_choice;
use crate::viewer::life::intent::Tab;
use eframe::egui::{self, ViewportCommand};
use teem_core::board::{Rect, Soup};
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::Instant;

const NOTHING_SELECTED: &str = "Nothing is selected: choose Select (S), and drag over some cells";

impl Life {
    pub(super) fn perform(&mut self, intent: Intent, context: &egui::Context, shell: &mut Shell) {
        // Whatever it changes may have been drawn already in this pass.
        context.request_repaint();
        shell.notices.drop_old_warning();
        match intent {
            Intent::Action(action) => self.perform_action(action, context, shell),
            Intent::SetSpeed(index) => self.set_speed(index),
            Intent::SetStride(stride) => self.board.set_stride(stride),
            Intent::GoTo(generation) => self.board.pause_and(Command::GoTo(generation)),
            Intent::SetRule(rule) => {
                self.settings.remember_rule(&rule);
                self.board.choose_rule(rule);
            }
            Intent::ShowOff(rule, density) => {
                self.settings.remember_rule(&rule);
                self.set_density(density);
                self.board.begin_soup(rule, Soup::random_seed());
                self.board.set_running(true);
            }
            Intent::SetInk(state) => {
                self.board.ink = state;
                self.canvas.editor.tool = Tool::Draw;
            }
            Intent::SetPasteMode(mode) => self.canvas.editor.paste_mode = mode,
            Intent::SetGrid(choice) => self.board.choose_grid(choice),
            Intent::SetDensity(density) => self.set_density(density),
            Intent::SetPalette(palette) => self.settings.palette = palette,
            Intent::BeginSoup(seed) => self.board.begin_soup(self.board.rule().clone(), seed),
            Intent::ShowTab(tab) if self.side_panel.tab() == Some(tab) => {}
            Intent::ShowTab(tab) => self.toggle_tab(tab),
            Intent::TakeCensus => self.take_census(),
            // A page does not offer it, and this keeps it out of the download.
            Intent::StartSearch(_) if IN_A_BROWSER => {}
            Intent::StartSearch(search) => self.side_panel.searcher.start(*search, context),
            Intent::StopSearch => self.side_panel.searcher.stop(),
            Intent::OpenPath(path) => self.open_path(path),
            Intent::Open(pattern) => {
                let title = pattern.name().unwrap_or_default().into();
                self.open_pattern(*pattern, title, &mut shell.notices);
            }
            Intent::PickUp(pattern) => self.pick_up(*pattern, &mut shell.notices),
            Intent::PutDown(cell) => self.put_down(cell, &mut shell.notices),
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
        let settings = &mut self.settings;
        let editor = &mut self.canvas.editor;
        let navigator = &mut self.canvas.navigator;
        let grid = board.grid();
        match action {
            Action::StartOrPause => board.set_running(!board.status.is_moving()),
            Action::Step => board.pause_and(Command::Step),
            Action::StepBack => board.pause_and(Command::StepBack),
            Action::Reset => board.pause_and(Command::Reset),
            Action::Slower => self.set_speed(self.settings.speed_index().saturating_sub(1)),
            Action::Faster => self.set_speed(self.settings.speed_index() + 1),
            Action::ShorterStep => board.set_stride(board.stride / 2),
            Action::LongerStep => board.set_stride(board.stride * 2),
            Action::ToggleDoubling => board.toggle_doubling(),
            Action::GoTo | Action::EditStride | Action::EditRule | Action::EditSize | Action::EditSeed => {
                self.shows_panels = true;
                self.side_panel.focus(action);
            }

            Action::Random => board.begin_soup(board.rule().clone(), Soup::random_seed()),
            Action::Clear => board.clear(),
            Action::NewDrawing => {
                board.clear();
                editor.tool = Tool::Draw;
                navigator.come_close(1);
            }
            Action::NextEdges => board.choose_grid(GridChoice::Edges(next_choice(grid.edges))),

            Action::DrawTool => editor.tool = Tool::Draw,
            Action::SelectTool => editor.tool = Tool::Select,
            Action::PanTool => editor.tool = Tool::Pan,
            Action::NextState => board.change_ink(1),
            Action::PreviousState => board.change_ink(-1),
            Action::DrawByKeys if editor.cursor.is_some() => editor.cursor = None,
            Action::DrawByKeys => {
                navigator.come_close(1);
                editor.put_cursor(navigator.camera.cell_at(navigator.middle()), navigator, board);
            }
            Action::Confirm if editor.stamp.is_some() => {
                let cell = editor.anchor(navigator);
                self.put_down(cell, notices);
            }
            Action::Confirm => {
                editor.cursor.into_iter().for_each(|cell| board.send(Command::StartStroke(cell, board.ink())))
            }
            Action::Undo => board.pause_and(Command::Undo),
            Action::Redo => board.pause_and(Command::Redo),
            Action::Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::NextPasteMode => editor.paste_mode = next_choice(editor.paste_mode),
            Action::UseItsRule => self.use_the_stamps_rule(notices),
            Action::Cancel => {
                board.link.halt();
                notices.dismiss();
                if !editor.drop_something() && !board.status.travelling {
                    self.shows_panels = true;
                }
            }

            Action::SelectAll => editor.selection = Some(board.status.extent.unwrap_or(grid.size.centred())),
            Action::Cut => self.on_selection(notices, |rect| Command::Copy { rect, cut: true }),
            Action::Copy => self.on_selection(notices, |rect| Command::Copy { rect, cut: false }),
            Action::Erase => self.on_selection(notices, |rect| Command::Edit(Change::Fill(rect, Soup::EMPTY))),
            Action::FillSelection => {
                let soup = board.soup(Soup::random_seed());
                self.on_selection(notices, |rect| Command::Edit(Change::Fill(rect, soup)));
            }
            Action::EraseRest => self.on_selection(notices, |rect| Command::Operate(rect, Operation::ClearRest)),
            Action::Shrink => self.on_selection(notices, |rect| Command::Operate(rect, Operation::Shrink)),
            Action::AdvanceSelection => self.on_selection(notices, |rect| Command::Operate(rect, Operation::Advance)),
            Action::AdvanceRest => self.on_selection(notices, |rect| Command::Operate(rect, Operation::AdvanceRest)),
            Action::Turn => self.turn(Turn::Clockwise, notices),
            Action::FlipLeftRight => self.turn(Turn::LeftToRight, notices),
            Action::FlipTopBottom => self.turn(Turn::TopToBottom, notices),
            Action::Identify => {
                board.send(Command::Identify(editor.selection, self.side_panel.about.begin()));
                self.shows_panels = true;
                self.side_panel.open(Tab::About);
            }

            Action::Fit => board.send(Command::FindCells),
            Action::FitBoard if grid.is_endless() => board.send(Command::FindCells),
            Action::FitBoard => navigator.fit(grid.bounds()),
            Action::FitSelection => match editor.selection {
                Some(rect) => navigator.fit(rect.grown(1)),
                None => notices.inform(NOTHING_SELECTED),
            },
            Action::Follow => navigator.follows = !navigator.follows,
            Action::ActualSize => navigator.show_actual_size(),
            Action::ZoomIn => navigator.glide_zoom(ZOOM_STEP),
            Action::ZoomOut => navigator.glide_zoom(1.0 / ZOOM_STEP),
            Action::NextPalette => settings.palette = next_choice(settings.palette),
            Action::ToggleAges => {
                settings.ages = !settings.ages;
                board.send(Command::Ages(settings.ages));
            }
            Action::ToggleTrails => settings.trails = !settings.trails,
            Action::ToggleGridLines => settings.grid_lines = !settings.grid_lines,
            Action::ToggleHexagons => settings.hexagons = !settings.hexagons,
            Action::ToggleMinimap => settings.minimap = !settings.minimap,
            Action::ToggleAwakeTiles => self.canvas.shows_awake_tiles = !self.canvas.shows_awake_tiles,

            Action::ShowControls => self.toggle_tab(Tab::Controls),
            Action::ShowPatterns => self.toggle_tab(Tab::Patterns),
            Action::ShowFiles => self.toggle_tab(Tab::Files),
            Action::ShowCensus => self.toggle_tab(Tab::Census),
            Action::ShowSearch => self.toggle_tab(Tab::Search),
            Action::ShowAbout => self.toggle_tab(Tab::About),
            Action::HidePanels => {
                self.shows_panels = !self.shows_panels;
                if self.shows_panels {
                    notices.dismiss()
                } else {
                    notices.inform("F9 or Escape brings the panels back")
                }
            }
            Action::FullScreen => {
                let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            Action::Find => self.dialog = Some(Dialog::Finder(Finder::default())),
            Action::Collatz => shell.request(Request::SwitchTo(Mode::Collatz)),
            Action::Help => shell.request(Request::Help),

            Action::Open if platform::pick_file() => {}
            Action::Open => {
                self.shows_panels = true;
                self.side_panel.open(Tab::Files);
            }
            Action::OpenClipboard => {
                self.opens_clipboard_since = Some(Instant::now());
                context.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            Action::NextFile => self.open_neighbour(true, notices),
            Action::PreviousFile => self.open_neighbour(false, notices),
            Action::Save => self.ask_for_file(FilePurpose::Save),
            Action::Export => self.ask_for_file(FilePurpose::Export),
            Action::Record if board.status.recorded_frames.is_some() => board.send(Command::StopRecording(None)),
            Action::Record => self.ask_for_file(FilePurpose::Record),
            Action::CopyLink => board.send(Command::WriteAddress),
            Action::Benchmark => {
                board.set_running(false);
                match Benchmark::start(context) {
                    Ok(benchmark) => self.dialog = Some(Dialog::Benchmark(benchmark)),
                    Err(error) => notices.report(&error),
                }
            }
            Action::Quit => shell.request(Request::Quit),
        }
    }

    pub(super) fn perform_choice(&mut self, choice: Choice, context: &egui::Context, shell: &mut Shell) {
        shell.notices.drop_old_warning();
        match choice {
            Choice::Save(path) => self.board.send(Command::Save(path)),
            Choice::Present(purpose, path, presentation) => self.present(purpose, path, presentation),
            Choice::PlaceOn(grid, stamp) => self.hold(stamp, grid),
            Choice::Open(pattern, title) => self.open_pattern(*pattern, title, &mut shell.notices),
            Choice::Do(action) => self.perform(Intent::Action(action), context, shell),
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

    fn set_density(&mut self, density: f64) {
        self.settings.density = density;
        self.board.density = density;
    }

    fn on_selection(&self, notices: &mut Notices, command: impl FnOnce(Rect) -> Command) {
        match self.canvas.editor.selection {
            Some(rect) => self.board.send(command(rect)),
            None => notices.inform(NOTHING_SELECTED),
        }
    }

    fn turn(&mut self, turn: Turn, notices: &mut Notices) {
        if let Err(error) = self.canvas.editor.turn(turn, &self.board) {
            notices.report(&error);
        }
    }

    /// With the panels hidden, it can only be meant to show the tab. Opening the census takes one.
    fn toggle_tab(&mut self, tab: Tab) {
        if std::mem::replace(&mut self.shows_panels, true) && self.side_panel.tab() == Some(tab) {
            return self.side_panel.close();
        }
        self.side_panel.open(tab);
        if tab == Tab::Census {
            self.take_census();
        }
    }

    fn take_census(&mut self) {
        self.board.send(Command::Census(self.side_panel.census.begin()));
    }
}
