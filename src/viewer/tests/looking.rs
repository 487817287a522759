//! The view, and pictures and films of it.

use super::user::User;
use crate::simulation::Setup;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::Queryable;
use teem_core::board::{Rect, Size};

#[test]
fn a_large_soup_opens_close_up_with_a_hint_and_a_minimap() {
    let mut user = User::open(Setup::new().size(Size::square(1024)).seed(1), tempfile::tempdir().unwrap());
    user.press(Key::Space);
    assert!(user.sees("Scale 3:1") && user.sees("to zoom out"));
    user.wait_until(|user| user.sees("Minimap"));
    let corner = user.harness.get_by_label_contains("Minimap").rect().min + eframe::egui::vec2(33.0, 33.0);
    for pressed in [true, false] {
        user.send(Event::PointerButton {
            pos: corner,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    assert!(user.camera().cells_in_view(0.0).contains(-300, -300) && !user.sees("to zoom out"));
    user.press(Key::Num1);
    assert!(user.sees("Scale 1:1"));
    user.press(Key::F);
    assert!(user.camera().cells_in_view(0.0).encloses(user.status().facts.grid.bounds()) && !user.sees("Minimap"));
    user.press(Key::F9);
    assert!(!user.sees("Generation") && user.app().canvas().width() > 1150.0);
}

#[test]
fn fitting_goes_by_the_cells_or_the_selection_on_a_torus_too() {
    let mut user = User::with_pattern("#CXRLE Pos=200,100\nx = 3, y = 3, rule = B3/S23:T900,900\nb2o$2o$bo!");
    user.shift(Key::F);
    assert!(user.camera().scale < 1.0);
    user.press(Key::F);
    assert!(user.camera().scale > 10.0 && user.live_cells().len() == 5);
    user.select([200, 100], [203, 103]);
    user.command(Key::F);
    assert!(user.camera().scale > 100.0);

    user.press(Key::J);
    user.press(Key::G);
    user.enter("900");
    let cells = user.status().extent.unwrap();
    assert!(user.camera().cells_in_view(0.0).encloses(cells) && cells.height() > 200 && user.camera().scale > 0.7);
}

#[test]
fn a_hexagonal_rule_is_drawn_on_hexagons() {
    let mut user = User::with_pattern("x = 1, y = 1, rule = B2/S34H\no!");
    assert!(user.camera().is_hexagonal);
    let to_the_south_east = user.camera().scale as f32 * eframe::egui::vec2(0.5, 0.866);
    user.send(Event::PointerMoved(user.position_of([0, 0]) + to_the_south_east));
    assert!(user.sees("Cell 1, 1"));
    user.shift(Key::H);
    assert!(!user.camera().is_hexagonal);
}

#[test]
fn ages_that_were_not_counted_are_shown_as_unknown() {
    let mut user = User::with_pattern("x = 2, y = 2, rule = B3/S23:T20,20\n2o$2o!");
    let go_on = |user: &mut User, generations: &str| {
        user.press(Key::G);
        user.enter(generations);
    };
    user.send(Event::PointerMoved(user.position_of([0, 0])));
    go_on(&mut user, "+5");
    assert!(user.sees("age 6"));
    user.press(Key::A);
    user.press(Key::A);
    assert!(user.sees("Cell 0, 0: alive") && user.sees("unknown for 63 more generations"));
    go_on(&mut user, "+63");
    assert!(user.sees("age 64 or more"));
    user.press(Key::Z);
    user.enter("22");
    assert!(user.sees("Ages are unknown"));
}

#[test]
fn a_click_within_one_pass_moves_a_slider() {
    let mut user = User::with_blank_board(32);
    let pos =
        user.harness.get_by_role_and_label(Role::Slider, "Speed").rect().left_center() + eframe::egui::vec2(3.0, 0.0);
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    user.harness.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    user.wait();
    assert_eq!(user.app().life.settings.speed, 1.0);
}

#[test]
fn letters_typed_within_one_pass_go_to_the_field_that_the_first_opens() {
    let mut user = User::with_blank_board(32);
    for (key, letter) in [(Key::P, "p"), (Key::A, "a"), (Key::C, "c"), (Key::O, "o"), (Key::R, "r"), (Key::N, "n")] {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        user.harness.input_mut().events.extend([event(true), Event::Text(letter.into()), event(false)]);
    }
    user.wait();
    assert!(user.sees("Generation 0") && user.sees("Population 0"));
    assert!(user.sees("acorn") && !user.sees("beehive"));
}

#[test]
fn a_film_has_its_own_size_and_follows_the_view_of_a_paused_board() {
    let mut user = User::with_pattern("3o!");
    let path = user.path("a.gif");
    user.command(Key::R);
    user.send(Event::Text(path.display().to_string()));
    user.click("Generation counter");
    user.harness.get_by_label("Size in pixels").focus();
    user.wait();
    user.command(Key::A);
    user.enter("320x200");
    user.wait_until(|user| user.status().recorded_frames == Some(1));
    user.drag(PointerButton::Secondary, [0, 0], [3, 3]);
    user.wait_until(|user| user.status().recorded_frames >= Some(2));
    user.click("Stop recording");
    let film: Vec<_> =
        gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap().into_iter().map(Result::unwrap).collect();
    assert!((film[0].width, film[0].height) == (320, 200) && film[0].buffer != film[1].buffer);
    let top_left = Rect::new(0, 0, 120, 30).positions().map(|(x, y)| film[0].buffer[(320 * y + x) as usize]);
    assert!(top_left.collect::<std::collections::HashSet<_>>().len() > 4, "the counter has no letters");
}
