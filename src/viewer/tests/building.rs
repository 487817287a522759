//! Selections, pastes and drawing by keys.

use super::user::User;
use eframe::egui::{Event, Key, Modifiers, PointerButton};
use teem_core::board::Rect;

fn selection(user: &User) -> Option<Rect> {
    user.app().life.canvas.editor.selection
}

fn with_cells(cells: &[[i64; 2]]) -> User {
    let mut user = User::with_blank_board(32);
    cells.iter().for_each(|&cell| user.click_cell(cell));
    user
}

#[test]
fn a_selection_moves_over_other_cells_without_taking_them_along() {
    let mut user = with_cells(&[[0, 0], [1, 1], [2, 0]]);
    user.select([0, 0], [1, 1]);
    (0..4).for_each(|_| user.press(Key::ArrowRight));
    assert_eq!(user.live_cells(), [(2, 0), (4, 0), (5, 1)]);
    user.drag(PointerButton::Primary, [5, 0], [40, 3]);
    assert_eq!((user.live_cells(), selection(&user)), (vec![(2, 0), (14, 3), (15, 4)], Some(Rect::new(14, 3, 2, 2))));
    user.command(Key::Z);
    assert_eq!((user.live_cells(), selection(&user)), (vec![(2, 0), (4, 0), (5, 1)], Some(Rect::new(4, 0, 2, 2))));
    user.shift(Key::ArrowUp);
    assert_eq!(user.live_cells(), [(4, -10), (5, -9), (2, 0)]);
}

#[test]
fn a_selection_is_shrunk_turned_and_flipped_in_place() {
    let mut user = with_cells(&[[0, 0], [1, 0], [2, 0], [0, 1]]);
    let start = user.live_cells();
    user.select([-3, -3], [5, 4]);
    user.shift(Key::S);
    assert_eq!(selection(&user), Some(Rect::new(0, 0, 3, 2)));
    user.press(Key::T);
    assert_eq!(user.live_cells(), [(0, 0), (1, 0), (1, 1), (1, 2)]);
    (0..3).for_each(|_| user.press(Key::T));
    assert_eq!(user.live_cells(), start);
    user.press(Key::X);
    user.press(Key::Y);
    assert_eq!(user.live_cells(), [(2, 0), (0, 1), (1, 1), (2, 1)]);
}

#[test]
fn a_selection_or_the_rest_is_stepped_or_cleared() {
    let mut user = with_cells(&[[-6, 0], [-5, 0], [-4, 0], [4, 0], [5, 0], [6, 0]]);
    let start = user.live_cells();
    user.select([3, -1], [7, 1]);
    user.shift(Key::Space);
    assert_eq!(user.live_cells(), [(5, -1), (-6, 0), (-5, 0), (-4, 0), (5, 0), (5, 1)]);
    user.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Space);
    user.wait();
    assert_eq!(user.live_cells(), [(-5, -1), (5, -1), (-5, 0), (5, 0), (-5, 1), (5, 1)]);
    user.shift(Key::C);
    assert_eq!(user.live_cells(), [(5, -1), (5, 0), (5, 1)]);
    (0..3).for_each(|_| user.command(Key::Z));
    assert!(user.live_cells() == start && user.sees("Generation 0"));
}

#[test]
fn a_paste_has_three_modes_and_enter_puts_it_down() {
    for (mode, expected) in [("Or", &[-1, 0, 1][..]), ("Copy", &[-1, 1]), ("Xor", &[-1, 0])] {
        let mut user = with_cells(&[[0, 0], [1, 0]]);
        user.send(Event::Paste("obo!".into()));
        user.click(mode);
        user.send(Event::PointerMoved(user.position_of([0, 1])));
        user.press(Key::ArrowUp);
        user.press(Key::Enter);
        assert_eq!(user.live_cells(), expected.iter().map(|&x| (x, 0)).collect::<Vec<_>>(), "{mode}");
        user.command(Key::Z);
        assert_eq!(user.live_cells(), [(0, 0), (1, 0)]);
    }
}

#[test]
fn a_paste_offers_its_rule() {
    let mut user = User::with_blank_board(32);
    user.send(Event::Paste("x = 3, y = 1, rule = WireWorld\nABC!".into()));
    user.click_cell([0, 0]);
    assert!(user.sees("only 2 states") && user.sees("Made for WireWorld"));
    user.click("Use its rule");
    user.click_cell([0, 0]);
    assert!(user.sees("Population 3") && user.sees("Cell 0, 0: electron tail") && !user.sees("only 2 states"));
}

#[test]
fn cells_are_drawn_by_keys() {
    let mut user = User::with_blank_board(33);
    user.shift(Key::D);
    [Key::Enter, Key::ArrowDown, Key::Enter, Key::ArrowLeft, Key::Enter, Key::Enter]
        .into_iter()
        .for_each(|key| user.press(key));
    assert_eq!(user.live_cells(), [(0, 0), (0, 1)]);
}

#[test]
fn a_selection_is_identified_in_a_panel_that_stays() {
    let mut user =
        User::with_pattern("#N Two things\n#O Somebody\n#C They never meet.\nx = 0, y = 0\n2o8bo$2o9bo$9b3o!");
    user.select([8, -1], [13, 4]);
    user.shift(Key::I);
    user.wait_until(|user| user.sees("c/4 diagonal"));
    user.press(Key::N);
    assert!(
        ["Spaceship", "xq4_153", "Two things", "By Somebody", "They never meet."].iter().all(|text| user.sees(text))
    );
}

#[test]
fn a_stride_is_typed_and_can_keep_doubling() {
    let mut user = User::with_pattern("3o!");
    user.shift(Key::G);
    user.enter("30");
    user.press(Key::N);
    user.press(Key::N);
    user.press(Key::B);
    assert!(user.sees("Generation 30"));
    user.click("Doubling");
    user.press(Key::Space);
    user.wait_until(|user| user.status().stride >= 120);
    user.press(Key::Home);
    assert_eq!(user.status().stride, 30);
}

#[test]
fn go_to_takes_a_sign_as_relative() {
    let mut user = User::with_pattern("3o!");
    for (text, generation) in [("500", 500u32), ("+100", 600), (" -1e2", 500)] {
        user.press(Key::G);
        user.enter(text);
        assert_eq!(user.status().facts.generation, generation.into());
    }
    user.press(Key::G);
    user.enter("-501");
    assert!(user.sees("only at generation 500"));
}
