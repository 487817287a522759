//! The soup search's panel.

use super::user::User;
use crate::studies::search::Record;
use eframe::egui::Key;

fn record(user: &User) -> Option<&Record> {
    user.app().life.side_panel.searcher.record.as_ref()
}

fn soups(user: &User) -> u64 {
    record(user).map_or(0, Record::count)
}

fn search_beyond(user: &mut User, button: &str, least: u64) {
    user.click(button);
    user.wait_until(|user| soups(user) > least);
    user.click("Stop searching");
    user.wait_until(|user| user.sees("Go on"));
}

#[test]
fn a_search_in_the_boards_rule_lists_finds_that_open() {
    let mut user = User::with_pattern("x = 1, y = 1, rule = B3/S2-i34q\no!");
    user.shift(Key::R);
    search_beyond(&mut user, "New search", 10);
    let stopped = record(&user).unwrap().clone();
    search_beyond(&mut user, "Go on", stopped.count());
    let record = record(&user).unwrap().clone();
    assert_eq!((record.soups.rule.to_string(), &record.soups.root), ("B3/S2-i34q".into(), &stopped.soups.root));

    let (apgcode, find) = record.haul.rarest_first()[0];
    let name = Record::name_of(apgcode).unwrap_or(apgcode);
    user.click(&format!("Picture of {name}"));
    assert_eq!(user.status().run.title.as_deref(), Some(apgcode));
    user.click(&format!("Soup of {name}"));
    assert_eq!(user.status().run.title, Some(format!("C1 soup {}", record.soups.name(find.samples[0]))));
    assert_eq!(user.status().facts.rule, record.soups.rule);
}

#[test]
fn a_rule_that_cannot_be_searched_says_so() {
    let mut user = User::with_pattern("x = 1, y = 1, rule = 345/2/4\nA!");
    user.shift(Key::R);
    user.click("New search");
    user.wait_until(|user| user.sees("there is no search under 345/2/4"));
}
