//! The shell: it gives the window to one mode at a time, saves the settings, and closes.

use super::advice;
use super::collatz::{self, Explorer};
use super::common::shell::{Input, Mode, Request, Shell};
use super::common::spreader::InputSpreader;
use super::common::{help, platform, style};
use super::launch::Launch;
use super::life::{self, Life};
use super::settings::{Settings, SettingsFile, Window};
use eframe::egui::{self, ViewportCommand};
use teem_core::error::Error;
use teem_core::platform::threads::Sender;

/// In a narrower window, the side panel starts hidden. In points.
const NARROWEST_WITH_A_PANEL: u16 = 700;

pub struct App {
    pub mode: Mode,
    pub life: Life,
    pub collatz: Explorer,
    pub shell: Shell,
    window: Window,
    settings_file: SettingsFile,
    shows_help: bool,
    /// Escape takes the focus from a field before the keys are read, but still belongs to the field.
    was_typing: bool,
    /// Whether the window may close with no more questions.
    pub may_close: bool,
    failure: Sender<Error>,
}

impl App {
    pub fn new(context: &egui::Context, launch: Launch) -> Self {
        let Launch { mode, life, settings, settings_path, warning, failure } = launch;
        style::install(context);
        context.add_plugin(InputSpreader::default());
        let shows_panel = settings.window.width >= NARROWEST_WITH_A_PANEL;
        let mut app = Self {
            mode,
            life: Life::new(context, life, settings.life.clone(), shows_panel),
            collatz: Explorer::new(settings.collatz.clone(), shows_panel),
            shell: Shell::default(),
            window: settings.window,
            settings_file: SettingsFile::new(settings_path, settings),
            shows_help: false,
            was_typing: false,
            may_close: false,
            failure,
        };
        if let Some(warning) = warning {
            app.shell.notices.warn_for_good(warning);
        }
        if mode == Mode::Life {
            app.life.enter();
        }
        app
    }

    /// One pass over the window.
    fn show(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        let input = self.free_input(context);
        self.shell.notices.expire();
        // Both modes have work in the background, which goes on while they are hidden.
        self.life.hear_from_session(context, &mut self.shell);
        self.collatz.hear_from_export(context, &mut self.shell);
        match self.mode {
            Mode::Life => self.life.show(ui, input, &mut self.shell),
            Mode::Collatz => self.collatz.show(ui, input, &mut self.shell),
        }
        self.shell.notices.show(context, self.canvas());
        self.life.show_recording(context, self.canvas(), &mut self.shell);
        self.show_dialog(context);
        self.open_given_file(context);
        for request in self.shell.take_requests() {
            self.grant(request, context);
            context.request_repaint();
        }
        self.window.measure(context);
        if let Err(error) = self.settings_file.save_soon(self.settings(), context) {
            self.warn_of_unsaved_settings(&error);
        }
    }

    /// Where the mode in view has its picture.
    pub fn canvas(&self) -> egui::Rect {
        match self.mode {
            Mode::Life => self.life.canvas.rect,
            Mode::Collatz => self.collatz.canvas_rect,
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.shows_help || self.life.dialog.is_some() || self.collatz.dialog.is_some()
    }

    /// The input that no field, menu or dialog has taken. Call it once a pass.
    fn free_input(&mut self, context: &egui::Context) -> Input {
        let is_covered = self.has_dialog() || egui::Popup::is_any_open(context);
        let is_typing = context.text_edit_focused();
        let keys_are_taken = is_covered || is_typing || self.was_typing;
        self.was_typing = is_typing;
        Input { pointer_is_free: !is_covered, keys_are_free: !keys_are_taken }
    }

    /// One dialog shows at a time. Life's come first, in either mode, since they can be about losing the board.
    fn show_dialog(&mut self, context: &egui::Context) {
        if self.life.dialog.is_some() {
            self.shows_help = false;
            self.collatz.dialog = None;
            self.life.show_dialog(context, &mut self.shell);
        } else if self.shows_help {
            let sections = match self.mode {
                Mode::Life => life::help(context),
                Mode::Collatz => collatz::help(context),
            };
            self.shows_help = help::show(context, &sections).is_pending();
        } else {
            self.collatz.show_dialog(context, &mut self.shell);
        }
    }

    fn open_given_file(&mut self, context: &egui::Context) {
        if let Some(path) = platform::given_file(context).filter(|_| !self.life.is_embedded) {
            self.switch_to(Mode::Life);
            self.life.open_path(path);
        }
    }

    fn grant(&mut self, request: Request, context: &egui::Context) {
        match request {
            Request::SwitchTo(mode) => self.switch_to(mode),
            Request::Help => self.shows_help = true,
            Request::Quit => {
                if !self.life.ask_about_unsaved_drawing() {
                    self.close(context);
                }
            }
            Request::Close => self.close(context),
            Request::Fail(error) => {
                // Nobody listens in a test.
                let _ = self.failure.send(error);
                self.close(context);
            }
        }
    }

    /// The side panel stays shown or hidden, so that the picture keeps its place.
    fn switch_to(&mut self, mode: Mode) {
        if mode == self.mode {
            return;
        }
        self.mode = mode;
        match mode {
            Mode::Life => {
                self.collatz.leave();
                self.life.side_panel.set_visible(self.collatz.shows_controls);
                self.life.enter();
            }
            Mode::Collatz => {
                self.life.leave();
                self.collatz.shows_controls = self.life.side_panel.tab().is_some();
            }
        }
    }

    fn close(&mut self, context: &egui::Context) {
        self.may_close = true;
        context.send_viewport_cmd(ViewportCommand::Close);
    }

    pub fn settings(&self) -> Settings {
        Settings { life: self.life.settings.clone(), window: self.window, collatz: self.collatz.settings.clone() }
    }

    pub fn save_settings(&mut self) {
        if let Err(error) = self.settings_file.save(self.settings()) {
            self.warn_of_unsaved_settings(&error);
        }
    }

    fn warn_of_unsaved_settings(&mut self, error: &Error) {
        self.shell.notices.warn_for_good(format!("Settings are not being saved: {}", advice::explain(error)));
    }
}

impl eframe::App for App {
    /// Unlike `ui`, it is also called while the window is minimised or covered.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && !self.may_close && self.life.ask_about_unsaved_drawing() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            context.send_viewport_cmd(ViewportCommand::Focus);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
        self.life.trace_frame();
        platform::describe_window(|| match self.mode {
            Mode::Life => self.life.describe(),
            Mode::Collatz => "The Collatz explorer".into(),
        });
    }

    fn on_exit(&mut self) {
        self.save_settings();
        self.life.finish_recording();
    }
}
