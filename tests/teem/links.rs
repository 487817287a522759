//! A link in place of a pattern.

use super::{Sandbox, assert_refused, board_of};

#[test]
fn stored_links_give_their_boards_on_the_command_line() {
    let sandbox = Sandbox::new();
    for line in include_str!("../links/v1.txt").lines() {
        let (digest, query) = line.split_once(' ').unwrap();
        for page in ["teem:", "https://example.org/teem/"] {
            assert_eq!(sandbox.json(&format!("run {page}{query} -g 0"))["digest"], digest, "{query}");
        }
    }
}

#[test]
fn generations_count_from_the_links_and_options_override_it() {
    let sandbox = Sandbox::new();
    let link = "teem:?size=40&seed=1&rule=B36/S23&generation=10";
    for (options, plain) in
        [("-g 5", "--seed 1 -g 15"), ("--to 5", "--seed 1 -g 5"), ("--seed 2 -g 0", "--seed 2 -g 10")]
    {
        let expected = sandbox.json(&format!("run --size 40 --rule B36/S23 {plain}"));
        assert_eq!(board_of(&sandbox.json(&format!("run {link} {options}"))), board_of(&expected), "{options}");
    }
    assert_eq!(sandbox.json(&format!("run {link} --rule B3/S23:P9,9 -g 0"))["rule"], "B3/S23:P9,9");
    assert_refused(&mut sandbox.command("run teem:?size=wide -g 0"), 2, &["the link", "size"]);
}

#[test]
fn a_picture_has_the_links_view() {
    let sandbox = Sandbox::new();
    sandbox.text("run teem:?size=200&seed=1&view=10,-20,4 -g 0 -o link.png --image-size 160x80");
    sandbox.text("run --size 200 --seed 1 --region -10,-30,40,20 -g 0 -o region.png --image-size 160x80");
    let [linked, expected] = ["link.png", "region.png"].map(|name| super::Picture::open(&sandbox.path(name)));
    assert!(linked.pixels == expected.pixels && linked.colours() > 1);
}
