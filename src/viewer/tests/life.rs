//! The Life mode.

use super::user::User;
use crate::simulation::Setup;
use crate::viewer::life::Dialog;
use crate::viewer::settings::Settings;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use std::path::PathBuf;
use teem_core::board::{Edges, Rect, Size};
use teem_formats::Pattern;
use teem_pictures::Palette;

#[test]
fn drawing_stepping_and_going_back() {
    let mut user = User::with_blank_board(32);
    user.drag(PointerButton::Primary, [-1, 0], [2, 0]);
    user.click_cell([2, 0]);
    assert!(user.sees("Population 3") && user.sees("Cell 2, 0: dead"));
    user.click("Step");
    assert_eq!(user.live_cells(), [(0, -1), (0, 0), (0, 1)]);
    user.click("Back");
    assert_eq!(user.live_cells(), [(-1, 0), (0, 0), (1, 0)]);
    user.press(Key::G);
    user.enter("1e3");
    assert!(user.sees("Generation 1,000"));
    user.click("Reset");
    user.press(Key::N);
    user.press(Key::N);
    user.wait_until(|user| user.sees("Repeats with period 2 since generation 0"));
    user.press(Key::C);
    user.command(Key::Z);
    assert!(user.sees("Generation 2") && user.sees("Population 3"));
}

#[test]
fn the_right_button_pans_and_so_does_the_left_when_cells_are_tiny() {
    for (side, button) in [(32, PointerButton::Secondary), (32, PointerButton::Middle), (4096, PointerButton::Primary)]
    {
        let mut user = User::with_blank_board(side);
        let goal = user.position_of([i64::from(side) / 4, 0]);
        user.drag(button, [0, 0], [i64::from(side) / 4, 0]);
        assert!(user.position_of([0, 0]).distance(goal) < 1.0 && user.sees("Population 0"));
    }
}

#[test]
fn a_pinch_zooms_and_draws_nothing() {
    let mut user = User::with_blank_board(256);
    let middle = user.position_of([0, 0]);
    let scale = user.app().life.canvas.navigator.camera.scale;
    let touch = |id, phase, pos| Event::Touch {
        device_id: egui::TouchDeviceId(0),
        id: egui::TouchId(id),
        phase,
        pos,
        force: None,
    };
    user.send(touch(0, egui::TouchPhase::Start, middle));
    user.send(Event::PointerButton {
        pos: middle,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    });
    user.send(touch(1, egui::TouchPhase::Start, middle + egui::vec2(50.0, 0.0)));
    user.send(touch(1, egui::TouchPhase::Move, middle + egui::vec2(150.0, 0.0)));
    assert!((user.app().life.canvas.navigator.camera.scale / scale - 3.0).abs() < 0.01 && user.sees("Population 0"));
    user.send(touch(0, egui::TouchPhase::End, middle));
    user.send(touch(1, egui::TouchPhase::End, middle));
    user.send(Event::PointerMoved(middle));
    user.send(Event::Zoom(2.0));
    assert!((user.app().life.canvas.navigator.camera.scale / scale - 6.0).abs() < 0.02);
}

#[test]
fn a_paste_is_turned_flipped_and_put_down_then_selected_and_filled() {
    let mut user = User::with_blank_board(32);
    user.send(Event::Paste("x = 3, y = 2\n3o$o!".into()));
    user.press(Key::T);
    user.click("Flip top-bottom");
    user.click_cell([5, 5]);
    assert_eq!(user.live_cells(), [(5, 4), (5, 5), (4, 6), (5, 6)]);
    user.click("Select");
    user.drag(PointerButton::Primary, [8, 5], [0, 0]);
    assert_eq!(user.app().life.canvas.editor.selection, Some(Rect::new(0, 0, 9, 6)));
    user.press(Key::Delete);
    assert_eq!(user.live_cells(), [(4, 6), (5, 6)]);
    user.harness.state_mut().life.board.density = 1.0;
    user.click("Fill");
    assert!(user.sees("Population 56"));
    user.send(Event::Paste("Dear reader".into()));
    assert!(user.sees("The clipboard, line 1"));
}

#[test]
fn a_bad_rule_says_why_as_it_is_typed_and_keys_stay_in_the_field() {
    let mut user = User::with_blank_board(32);
    user.press(Key::U);
    user.send(Event::Text("B39/S23".into()));
    assert!(user.sees("counts 9 neighbours"));
    for key in [Key::R, Key::N, Key::Space, Key::Enter, Key::Escape] {
        user.press(key);
    }
    assert!(user.sees("Generation 0") && user.sees("Population 0") && user.sees("Paused") && user.sees("B3/S23"));
    user.click("Birth 6");
    assert_eq!(user.status().facts.rule.to_string(), "B36/S23");
    user.click("Presets");
    user.harness.get_by_label_contains("Seeds").click();
    user.wait();
    assert_eq!(user.status().facts.rule.to_string(), "B2/S");
}

#[test]
fn a_pattern_that_lacks_room_brings_an_offer() {
    let mut user = User::with_blank_board(40);
    user.press(Key::P);
    user.send(Event::Text("gosper".into()));
    assert!(!user.sees("beehive"));
    user.click("Add gosper-glider-gun");
    assert!(user.sees("needs more room") && user.sees("Population 0"));
    user.click("Enlarge to 54x48");
    user.click_cell([0, 0]);
    assert!(user.sees("Population 36") && user.status().facts.grid.size == Size::new(54, 48).unwrap());
    user.send(Event::Paste("100o!".into()));
    assert!(user.sees("does not fit") && !user.sees("Keep this board"));
    user.click("Use the plane");
    assert!(user.status().facts.grid.is_plane() && user.app().life.board.soup_grid.size == Size::square(40));
}

#[test]
fn settings_come_back_but_the_drawing_does_not() {
    let mut user = User::with_blank_board(32);
    user.click_cell([1, 1]);
    user.press(Key::Z);
    user.enter("300x200");
    user.click("Dead");
    user.click("Survival 4");
    [Key::O, Key::CloseBracket, Key::A].into_iter().for_each(|key| user.press(key));
    assert!(user.sees("Population 1"));
    user.harness.state_mut().save_settings();
    let again = User::open(Setup::new(), user.folder);
    let settings = &again.app().life.settings;
    let facts = &again.status().facts;
    assert_eq!((settings.palette, settings.speed, settings.ages), (Palette::Plasma, 120.0, false));
    assert_eq!((facts.grid.size, facts.grid.edges), (Size::new(300, 200).unwrap(), Edges::Dead));
    assert!(facts.rule.to_string() == "B3/S234" && facts.seed.is_some());
}

#[test]
fn a_damaged_settings_file_gives_a_warning_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "speed = [").unwrap();
    let mut user = User::open(Setup::new().size(Size::square(32)), folder);
    assert!(user.sees("is damaged") && user.app().settings() == Settings::default());
    user.press(Key::O);
    user.harness.state_mut().save_settings();
    assert_eq!(std::fs::read_to_string(user.path("settings.toml")).unwrap(), "speed = [");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

#[test]
fn quitting_and_replacing_ask_first_and_a_dropped_file_opens() {
    let mut user = User::with_blank_board(32);
    user.drag(PointerButton::Primary, [0, 0], [6, 0]);
    let file = user.path("mine.rle");
    std::fs::write(&file, "o!").unwrap();
    user.command(Key::Q);
    assert!(matches!(user.app().life.dialog, Some(Dialog::UnsavedDrawing)) && !user.app().may_close);
    user.click("Save it");
    user.command(Key::A);
    user.enter(&user.path("picture.png").display().to_string());
    assert!(user.path("picture.png").exists() && !user.app().may_close, "a picture does not keep the drawing");
    user.command(Key::Q);
    user.click("Save it");
    user.enter(&user.path("mine").display().to_string());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "o!");
    user.click("Replace");
    assert!(user.app().may_close && Pattern::open(&file).unwrap().summary().unwrap().population == 7u8.into());

    let mut other = User::with_blank_board(64);
    other.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(file)));
    other.wait();
    assert_eq!(other.live_cells(), Rect::new(0, 0, 7, 1).positions().collect::<Vec<_>>());
}

#[test]
fn the_toolbar_takes_one_row_in_a_window_of_ordinary_size() {
    let mut user = User::with_blank_board(64);
    for width in [1000.0, 1170.0, 1180.0, 1200.0] {
        user.harness.set_size([width, 720.0].into());
        user.wait();
        let [first, last] = ["File", "Collatz"].map(|label| user.harness.get_by_label(label).rect());
        assert!(last.top() < first.bottom(), "{width}");
    }
}

#[test]
fn every_control_has_a_name_and_help_lists_the_keys() {
    let mut user = User::with_blank_board(32);
    for key in [Key::N, Key::H, Key::P, Key::Escape, Key::Questionmark] {
        user.press(key);
        for role in [Role::Button, Role::CheckBox, Role::Slider, Role::TextInput, Role::ComboBox, Role::Image] {
            for control in user.harness.query_all_by_role(role) {
                assert!(control.accesskit_node().label().is_some_and(|name| !name.is_empty()), "{control:?}");
            }
        }
    }
    assert!(user.sees("Go back one step") && user.sees("Ctrl+Z"));
}

#[test]
fn the_plane_is_followed_and_edited_exactly_far_from_the_origin() {
    let mut user = User::open(Setup::new().pattern(Pattern::builtin("glider").unwrap()), tempfile::tempdir().unwrap());
    let glider = user.live_cells();
    let moved = |distance: i64| glider.iter().map(|(x, y)| (x + distance, y + distance)).collect::<Vec<_>>();
    user.press(Key::J);
    (0..45).for_each(|_| user.press(Key::Period));
    user.click("Step");
    assert_eq!(user.live_cells(), moved(1 << 38));
    assert!(user.sees("Brightness shows density"));
    user.wait_until(|user| user.sees("A spaceship since generation 0"));
    user.press(Key::G);
    user.enter("2^62");
    user.click_cell([1 << 60, 1 << 60]);
    assert_eq!(user.live_cells()[1..], moved(1 << 60));
    assert_eq!(user.live_cells()[0], (1 << 60, 1 << 60));
    user.command(Key::Z);
    user.press(Key::J);
    user.click("Back");
    assert_eq!(user.live_cells(), moved((1 << 60) - (1 << 38)));
}

#[test]
fn a_long_step_can_be_stopped() {
    let explosive = Setup::new().size(Size::square(32)).edges(Edges::Infinite).rule("B2/S0".parse().unwrap());
    let mut user = User::open(explosive, tempfile::tempdir().unwrap());
    user.press(Key::Home);
    user.harness.state_mut().life.board.set_stride(1 << 40);
    user.harness.key_press(Key::N);
    while !user.sees("On the way") {
        user.harness.step();
    }
    user.press(Key::Escape);
    assert!(user.sees("Paused") && user.status().facts.generation.bits() < 40);
}

#[test]
fn the_census_is_shown_and_the_object_under_the_pointer_is_named() {
    let cells = "#CXRLE Pos=0,0\nx = 23, y = 13, rule = B3/S23:T64,64\n2o8b3o8b2o$2o19b2o9$b2o$2o$bo!";
    let mut user = User::open(Setup::new().pattern(cells.parse().unwrap()), tempfile::tempdir().unwrap());
    user.click("Census");
    user.wait_until(|user| user.sees("Objects at generation 0: 3"));
    assert!(["block", "66.67%", "blinker", "Unclassified: 5 cells in 1 group"].iter().all(|text| user.sees(text)));
    user.send(Event::PointerMoved(user.position_of([10, 0])));
    user.wait_until(|user| user.sees("Cell 10, 0: age 1, in blinker (xp2_7)"));
    user.press(Key::C);
    user.click("Count again");
    user.wait_until(|user| user.sees("Objects at generation 0: 0"));
    assert!(!user.sees("blinker"));
}

#[test]
fn a_checkpoint_is_saved_and_opens_paused_where_it_was() {
    let mut user = User::open(Setup::new().size(Size::square(70)).seed(5), tempfile::tempdir().unwrap());
    user.press(Key::G);
    user.enter("40");
    let file = user.path("run.teem");
    let cells = user.live_cells();
    let save = |user: &mut User| {
        user.command(Key::S);
        user.enter(&file.display().to_string());
    };
    save(&mut user);
    let mut other = User::with_blank_board(32);
    other.command(Key::O);
    other.enter(&file.display().to_string());
    let started = User::open(Setup::new().pattern(Pattern::open(&file).unwrap()), tempfile::tempdir().unwrap());
    for mut user in [other, started] {
        assert!(user.sees("Generation 40") && user.sees("Paused"));
        assert_eq!(user.live_cells(), cells);
        assert_eq!(user.status().facts.seed, Some(5));
        // Going back reads the file as it was opened, although a later one has taken its name.
        user.press(Key::N);
        save(&mut user);
        user.click("Replace");
        user.click("Reset");
        assert!(user.live_cells() == cells && Pattern::open(&file).unwrap().generation == 41u8.into());
    }
}

#[test]
fn a_recording_has_a_frame_for_each_step_and_is_finished_on_stopping_or_closing() {
    let mut user = User::open(Setup::new().pattern(Pattern::builtin("glider").unwrap()), tempfile::tempdir().unwrap());
    let record = |user: &mut User, name: &str| {
        user.command(Key::R);
        user.enter(&user.path(name).display().to_string());
    };
    let frames = |path: PathBuf| -> Vec<_> {
        gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap().into_iter().map(Result::unwrap).collect()
    };
    record(&mut user, "a.avi");
    assert!(user.sees(".gif or .mp4") && !user.sees("Stop recording"));
    record(&mut user, "a");
    [Key::N, Key::O, Key::N].into_iter().for_each(|key| user.press(key));
    user.click("Stop recording");
    let film = frames(user.path("a.gif"));
    assert!(user.sees("Recorded 3 frames") && film.len() == 3);
    assert!(film[0].buffer != film[1].buffer && film[1].palette != film[2].palette);

    record(&mut user, "b.gif");
    user.harness.state_mut().life.set_speed(usize::MAX);
    user.press(Key::Space);
    while user.status().facts.generation < 9u8.into() {
        user.wait();
    }
    user.press(Key::Space);
    eframe::App::on_exit(user.harness.state_mut());
    assert_eq!(user.status().facts.generation, (frames(user.path("b.gif")).len() + 1).into());
}
