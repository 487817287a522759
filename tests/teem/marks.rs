//! History and Super keep marks beside the live cells.

use super::{Sandbox, assert_refused, board_of};

const MARKED: &str = "x = 7, y = 3, rule = LifeHistory\n.A3.2D$2.C.B$3A!";
const PLAIN: &str = "x = 3, y = 3\nbo$2bo$3o!";

#[test]
fn marks_change_nothing_that_is_measured() {
    let sandbox = Sandbox::new();
    sandbox.write("marked.rle", MARKED);
    sandbox.write("plain.rle", PLAIN);
    for options in ["-g 99", "-g 99 --size 20", "-g 999 --until-stable --census", "-g 999 --until-stable --size 20"] {
        let expected = sandbox.json(&format!("run plain.rle {options} -o plain.cells"));
        for output in ["-o marked.cells", "-o marked.cells -o kept.rle"] {
            let report = sandbox.json(&format!("run marked.rle {options} {output}"));
            assert_eq!(board_of(&report), board_of(&expected), "{options} {output}");
            assert_eq!([&report["outcome"], &report["census"]], [&expected["outcome"], &expected["census"]]);
            assert_eq!(sandbox.read("marked.cells"), sandbox.read("plain.cells"));
        }
    }
}

#[test]
fn marks_are_saved_again_and_can_be_asked_for_or_dropped() {
    let sandbox = Sandbox::new();
    sandbox.write("marked.rle", MARKED);
    let saved = |arguments: &str| {
        sandbox.text(&format!("run {arguments} -o out.rle"));
        sandbox.read("out.rle").split_once("rule = ").unwrap().1.to_owned()
    };
    assert_eq!(saved("marked.rle -g 0"), "LifeHistory\n.A3.2D$2.C.B$3A!\n");
    assert_eq!(saved("marked.rle -g 0 --rule HighLife"), "B36/S23\nbo$2bo$3o!\n");
    assert_eq!(saved("blinker -g 1 --rule LifeHistory"), "LifeHistory\n.A$BAB$.A!\n");
}

#[test]
fn boundaries_make_marks_matter() {
    let sandbox = Sandbox::new();
    sandbox.write("wall.rle", "x = 9, y = 9, rule = LifeHistory\n.A$2.A$3A6$9F!");
    let report = sandbox.json("run wall.rle --until-stable -g 999");
    assert_eq!(report["rule"], "LifeHistory");
    assert!(["extinct", "still"].contains(&report["outcome"]["kind"].as_str().unwrap()), "{report}");
    assert_refused(&mut sandbox.command("run wall.rle -g 1 --census"), 2, &["boundaries"]);
    assert_refused(&mut sandbox.command("run wall.rle -g 1 --rule Life"), 1, &["state 6"]);
}
