//! Finding and opening files, and what one job leaves for the next.

use super::user::User;
use crate::viewer::life::Tab;
use eframe::egui::{Event, Key, Modifiers};
use teem_core::board::{Edges, Grid, Size};

fn write(user: &User, name: &str, text: &str) {
    std::fs::create_dir_all(user.path(name).parent().unwrap()).unwrap();
    std::fs::write(user.path(name), text).unwrap();
}

fn open(user: &mut User, name: &str) {
    user.command(Key::O);
    user.enter(&user.path(name).display().to_string());
}

fn title(user: &User) -> Option<&str> {
    user.status().run.title.as_deref()
}

#[test]
fn a_folder_is_browsed_searched_and_gone_through_by_keys() {
    let mut user = User::with_blank_board(32);
    for (name, text) in [("a.rle", "3o!"), ("b.rle", "broken?"), ("c.rle", "2o$2o!"), ("deep/down/gun.rle", "5o!")] {
        write(&user, &format!("files/{name}"), text);
    }
    open(&mut user, "files");
    user.wait_until(|user| user.sees("deep"));
    user.click("a.rle");
    assert!(title(&user) == Some("a.rle") && user.sees("Population 3"));
    user.press(Key::PageDown);
    assert!(user.sees("b.rle, line 1"));
    user.press(Key::PageDown);
    assert!(title(&user) == Some("c.rle") && !user.sees("line 1"));

    user.command(Key::O);
    user.send(Event::Text("GUN".into()));
    user.wait_until(|user| user.sees("gun.rle") && !user.sees("a.rle"));
    user.press(Key::Enter);
    assert!(user.sees("Population 5"));
    user.click("Recent");
    assert!(user.sees("a.rle") && user.sees("gun.rle") && !user.sees("b.rle"));
}

#[test]
fn files_and_soups_each_keep_to_their_own_boards() {
    let mut user = User::with_blank_board(32);
    user.press(Key::Z);
    user.enter("90");
    write(&user, "block.rle", "2o$2o!");
    open(&mut user, "block.rle");
    assert!(user.status().facts.grid.is_plane());
    user.press(Key::R);
    assert_eq!(user.status().facts.grid, Grid::new(Size::square(90), Edges::Wrap));
    user.command(Key::Z);
    user.press(Key::K);
    user.click("Dead");
    user.press(Key::R);
    assert_eq!(user.status().facts.grid, Grid::new(Size::square(90), Edges::Dead));
}

#[test]
fn undoing_an_open_brings_back_the_view_and_the_plot() {
    let mut user = User::with_pattern("b2o$2o$bo!");
    (0..3).for_each(|_| user.press(Key::N));
    user.press(Key::G);
    user.enter("500");
    user.send(Event::PointerMoved(user.position_of([0, 0])));
    user.send(Event::Zoom(0.2));
    let look = |user: &User| (user.camera(), user.app().life.runs.plot.stretches().map(<[_]>::len).collect::<Vec<_>>());
    let before = look(&user);
    assert_eq!(before.1, [4, 1], "the jump is not drawn as a line");
    write(&user, "far.rle", "#CXRLE Pos=900,900 Gen=2000\n3o!");
    open(&mut user, "far.rle");
    assert!(look(&user).1 == [1] && user.app().life.runs.plot.bounds().width() == 10.0);
    user.command(Key::Z);
    assert_eq!(look(&user), before);
}

#[test]
fn the_clipboard_opens_as_a_new_pattern() {
    let mut user = User::with_blank_board(32);
    let open = |user: &mut User, text: &str| {
        user.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
        user.send(Event::Paste(text.into()));
    };
    open(&mut user, "#N Mine\nx = 3, y = 1, rule = HighLife\n3o!");
    assert!(title(&user) == Some("Mine") && user.sees("B36/S23") && user.live_cells().len() == 3);
    open(&mut user, "x = 4, y = 1, rule = B4/S345L\n4o!");
    assert!(user.sees("triangular") && !user.sees("--rule"));
    user.click("Open under B36/S23");
    assert!(user.sees("Population 4") && user.sees("B36/S23"));
}

#[test]
fn closing_a_panel_brings_back_the_one_before() {
    let mut user = User::with_blank_board(32);
    let tab = |user: &User| user.app().life.side_panel.tab();
    user.shift(Key::A);
    user.press(Key::H);
    user.press(Key::H);
    assert_eq!(tab(&user), Some(Tab::About));
    user.shift(Key::A);
    assert_eq!(tab(&user), Some(Tab::Controls));
    user.press(Key::P);
    user.press(Key::R);
    user.enter("r-pent");
    assert!(title(&user) == Some("r-pentomino") && user.sees("Population 5"));
}

#[test]
fn any_action_is_found_by_a_word() {
    let mut user = User::with_blank_board(32);
    user.command(Key::K);
    user.enter("soup new");
    assert!(user.status().facts.seed.is_some() && user.app().life.dialog.is_none());
}
