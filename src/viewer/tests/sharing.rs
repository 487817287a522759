//! Links, and what the window makes of a checkpoint that it cannot go on with as it was.

use super::user::User;
use crate::simulation::Setup;
use eframe::egui::{Event, Key, Modifiers, OutputCommand};
use teem_core::board::Size;

fn copied_link(user: &mut User) -> String {
    // One event is one pass, so the output of none is missed.
    let modifiers = Modifiers::SHIFT;
    user.harness.event(Event::Key { key: Key::L, physical_key: None, pressed: true, repeat: false, modifiers });
    let started = std::time::Instant::now();
    loop {
        assert!(started.elapsed().as_secs() < 60, "nothing was copied");
        user.harness.step();
        if let Some(OutputCommand::CopyText(link)) = user.harness.output().platform_output.commands.first() {
            return link.clone();
        }
    }
}

#[test]
fn a_copied_link_gives_a_friend_the_same_board_and_view() {
    let mut user = User::with_blank_board(48);
    [[0, 0], [1, 0], [2, 0], [2, 1], [1, 2]].into_iter().for_each(|cell| user.click_cell(cell));
    (0..3).for_each(|_| user.press(Key::N));
    let link = copied_link(&mut user);
    assert!(link.starts_with("teem:?pattern="), "{link}");

    let mut friend = User::with_pattern("2o$2o!");
    friend.send(Event::Paste(link));
    friend.wait_until(|friend| friend.status().facts.generation == 3u8.into());
    assert_eq!(friend.live_cells(), user.live_cells());
    assert!((friend.camera().scale / user.camera().scale - 1.0).abs() < 0.01);
}

#[test]
fn a_link_begins_with_the_page_of_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "page = 'https://example.org/teem/'").unwrap();
    let mut user = User::open(Setup::new().size(Size::square(40)).seed(7), folder);
    let link = copied_link(&mut user);
    assert!(link.starts_with("https://example.org/teem/?size=40x40&seed=7"), "{link}");
}

#[test]
fn noise_is_not_dropped_in_silence() {
    let setup = Setup { noise: Some(0.25), ..Setup::new().size(Size::square(40)) };
    assert!(User::open(setup, tempfile::tempdir().unwrap()).sees("noise 0.25"));
}
