//! The interface under faults and abuse.

use super::user::User;
use crate::simulation::Setup;
use crate::viewer::common::action::ActionTable;
use crate::viewer::life::{Action, Command, Dialog, LifeSettings};
use crate::viewer::settings::Settings;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use teem_core::board::{Edges, Size};
use teem_engines::EngineKind;
use teem_formats::Pattern;

#[test]
fn a_lost_gpu_brings_the_offer_to_go_on_with_the_cpu() {
    for edges in [Edges::Wrap, Edges::Infinite] {
        let setup = Setup::new().size(Size::square(48)).edges(edges).pattern(Pattern::builtin("acorn").unwrap());
        let on_gpu = setup.clone().engine(EngineKind::Gpu);
        let gpu = on_gpu.resources.gpu.clone();
        let [mut user, mut twin] = [on_gpu, setup].map(|setup| User::open(setup, tempfile::tempdir().unwrap()));
        for user in [&mut user, &mut twin] {
            user.press(Key::N);
            user.drag(PointerButton::Primary, [-2, 2], [2, 2]);
            user.press(Key::N);
        }
        gpu.get().unwrap().device.destroy();
        user.press(Key::N);
        assert!(user.sees("The graphics card has stopped") && user.sees("Generation 2"));
        user.click("Go on with the CPU");
        assert!(user.app().life.dialog.is_none() && user.status().engine.kind != EngineKind::Gpu);
        for key in [Key::N, Key::B, Key::B, Key::B] {
            assert_eq!(user.live_cells(), twin.live_cells());
            user.press(key);
            twin.press(key);
        }
    }
}

#[test]
fn a_window_of_no_size_comes_back_as_it_was() {
    let mut user = User::with_blank_board(32);
    user.click_cell([3, 4]);
    for size in [[0.0, 0.0], [1.0, 900.0], [900.0, 1.0], [40.0, 40.0], [0.0, 700.0]] {
        user.harness.set_size(size.into());
        for key in [
            Key::F,
            Key::Plus,
            Key::P,
            Key::Escape,
            Key::K,
            Key::Questionmark,
            Key::Escape,
            Key::F2,
            Key::Num2,
            Key::F2,
        ] {
            user.press(key);
        }
    }
    user.harness.set_size([1200.0, 720.0].into());
    user.press(Key::F);
    user.wait_until(|user| user.live_cells() == [(3, 4)]);
    assert_eq!(user.app().settings().window.width, 1200);
}

#[test]
fn settings_that_two_viewers_save_at_once_are_those_of_one_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("teem/settings.toml");
    let life = LifeSettings { rule: "B2-a/S12".parse().unwrap(), speed: 1.0, ..LifeSettings::default() };
    let both = &[Settings::default(), Settings { life, ..Settings::default() }];
    std::thread::scope(|scope| {
        for own in both {
            scope.spawn(move || {
                for _ in 0..100 {
                    own.save(path).unwrap();
                    let text = std::fs::read_to_string(path).unwrap();
                    assert!(both.iter().any(|settings| toml::to_string(settings).unwrap() == text), "{text}");
                }
            });
        }
    });
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

impl User {
    /// One random thing, without waiting for the last to finish.
    fn fidget(&mut self, random: &mut StdRng) {
        const TEXTS: [&str; 12] = [
            "3o$o$bo!",
            "B36/S23",
            "345/2/4",
            "B0/S8",
            "B3/S23:K40*,30",
            "70x33",
            "1",
            "27",
            "",
            "-",
            "\u{202e}é",
            "0",
        ];
        let actions: Vec<_> = Action::all().collect();
        let pos = Pos2::new(random.random_range(0.0..900.0), random.random_range(40.0..690.0));
        let text = TEXTS.choose(random).unwrap().to_string();
        match random.random_range(0..20) {
            0..10 => match *actions.choose(random).unwrap() {
                // These would end the test, or write outside its folder.
                Action::Quit | Action::Save | Action::Export | Action::Record | Action::Find => {}
                // These would open whatever lies in the working folder.
                Action::Open | Action::ShowFiles | Action::NextFile | Action::PreviousFile => {}
                action => {
                    let context = self.harness.ctx.clone();
                    let app = self.harness.state_mut();
                    app.life.perform_actions(vec![action], &context, &mut app.shell);
                }
            },
            10..14 => {
                let button = *[PointerButton::Primary, PointerButton::Secondary].choose(random).unwrap();
                self.harness.event(Event::PointerMoved(pos));
                let pressed = random.random();
                let modifiers = Modifiers::NONE;
                self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
            }
            14 => self.harness.event(Event::Zoom(random.random_range(0.3..3.0))),
            15 => self.harness.event(Event::Paste(text)),
            16 => {
                self.harness.event(Event::Text(text));
                self.harness.key_press(Key::Enter);
            }
            17 => self.harness.key_press(*[Key::Num1, Key::Num2, Key::Num3, Key::ArrowUp].choose(random).unwrap()),
            _ => self.harness.key_press(Key::Escape),
        }
        self.harness.step();
    }

    /// Also shows that the session's thread is still alive.
    fn calm_down(&mut self) {
        let started = std::time::Instant::now();
        self.app().life.board.link.send(Command::Run(false));
        while !self.app().life.board.link.is_settled() {
            self.app().life.board.link.halt();
            assert!(started.elapsed().as_secs() < 120, "the session has stopped answering");
            self.harness.step();
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_monkey_causes_no_panic_and_no_growth_in_memory() {
    // Memory can be measured only in a process that runs no other test.
    const ALONE: &str = "TEEM_TEST_IS_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        let output = command.args(["a_monkey_causes", "--nocapture"]).env(ALONE, "1").output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return assert!(text.contains("1 passed") && !text.contains("panicked"), "{text}");
    }
    let mut user = User::open(Setup::new().size(Size::square(96)).seed(1), tempfile::tempdir().unwrap());
    let mut random = StdRng::seed_from_u64(9);
    let mut megabytes_after_a_thousand = || {
        for _ in 0..50 {
            (0..20).for_each(|_| user.fidget(&mut random));
            user.calm_down();
        }
        // SAFETY: it only reads the allocator's counters.
        let heap = unsafe { libc::mallinfo2() };
        (heap.uordblks + heap.hblkhd) >> 20
    };
    let used = [(); 5].map(|()| megabytes_after_a_thousand());
    println!("{used:?} MB");
    // Caches come and go, so what counts is the least of the later readings.
    assert!(used[3].min(used[4]) <= used[0].max(used[1]) + 32, "{used:?} MB");
}

#[test]
fn closing_a_hidden_window_asks_about_a_drawing() {
    let mut user = User::with_blank_board(32);
    user.click_cell([3, 4]);
    let mut input = egui::RawInput::default();
    input.viewports.entry(egui::ViewportId::ROOT).or_default().events.push(egui::ViewportEvent::Close);
    // eframe calls nothing else while the window is hidden.
    let logic =
        |ui: &mut egui::Ui| eframe::App::logic(user.harness.state_mut(), ui.ctx(), &mut eframe::Frame::_new_kittest());
    let mut output = egui::Context::default().run_ui(input, logic);
    output.textures_delta.clear();
    assert!(output.viewport_output[&egui::ViewportId::ROOT].commands.contains(&egui::ViewportCommand::CancelClose));
    assert!(matches!(user.app().life.dialog, Some(Dialog::UnsavedDrawing)));
}
