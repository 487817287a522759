//! Rules of many states and long ranges, in the window.

use super::user::User;
use crate::viewer::settings::Settings;
use eframe::egui::{Event, Key, PointerButton};
use egui_kittest::kittest::Queryable;

fn state_at(user: &User, [x, y]: [i64; 2]) -> u8 {
    user.status().frame.as_ref().unwrap().state_at(x, y).unwrap()
}

fn choose_rule(user: &mut User, text: &str) {
    user.press(Key::U);
    user.enter(text);
}

#[test]
fn cells_are_drawn_in_the_chosen_state() {
    let mut user = User::with_blank_board(32);
    choose_rule(&mut user, "WireWorld");
    user.click("wire (state 3)");
    user.drag(PointerButton::Primary, [0, 0], [4, 0]);
    user.press(Key::Q);
    user.click_cell([0, 0]);
    assert!(user.sees("Cell 0, 0: electron head"));
    user.press(Key::N);
    assert_eq!([0, 1, 2].map(|x| state_at(&user, [x, 0])), [2, 1, 3]);
    user.click_cell([1, 0]);
    assert_eq!(state_at(&user, [1, 0]), 0);
}

#[test]
fn marks_are_shown_but_not_counted_and_go_with_their_rule() {
    let mut user = User::with_blank_board(32);
    user.send(Event::Paste("x = 3, y = 2, rule = LifeHistory\nACA$2.D!".into()));
    user.click_cell([0, 0]);
    assert_eq!(user.live_cells().len(), 3);
    choose_rule(&mut user, "LifeHistory");
    user.press(Key::N);
    assert!(user.live_cells().len() == 5 && user.sees("Population 3"));
    user.click("boundary (state 6)");
    user.click_cell([9, 9]);
    assert!(user.status().facts.rule.unmarked().is_none() && user.sees("Population 3"));
    choose_rule(&mut user, "Life");
    assert_eq!(user.live_cells().len(), 3);
}

#[test]
fn a_preset_of_long_range_comes_with_its_soup() {
    let mut user = User::with_blank_board(128);
    user.click("Presets");
    user.harness.get_by_label_contains("Bosco").click();
    user.wait();
    assert!(user.status().facts.rule.range() == 5 && user.status().facts.seed.is_some() && user.status().running);
}

#[test]
fn a_table_from_a_file_runs_but_is_not_remembered() {
    let mut user = User::with_blank_board(32);
    choose_rule(&mut user, "HighLife");
    choose_rule(&mut user, concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases-2/Lichen.rule"));
    assert!(user.sees("crust (state 3)"));
    let path = user.path("settings.toml");
    user.wait_until(|_| Settings::load(&path).unwrap().life.rule.to_string() == "B36/S23");
}
