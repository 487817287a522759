//! Every family of rule works wherever a rule does.

use super::{Sandbox, assert_refused, board_of};
use serde_json::json;

/// One of each kind of step: a count, a count with decay, a table, marks and a circuit with a name of its own.
const RULES: [&str; 5] = ["R2,C0,S6-11,B7-9", "R2,C5,S2-4,7,B3-4,NN", "Lichen.rule", "LifeHistory", "B2o/S2m34H"];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.take_sample("Lichen.rule");
    sandbox
}

#[test]
fn what_is_written_is_read_again() {
    let sandbox = sandbox();
    for rule in RULES {
        for edges in ["wrap", "infinite"] {
            let soup = format!("run --rule {rule} --size 70x45 --edges {edges} --density 0.3 --seed 1");
            let early = sandbox.json(&format!("{soup} -g 9 -o a.rle -o a.mc -o a.teem -o a.png"));
            let late = sandbox.json(&format!("{soup} -g 14"));
            assert_ne!(late["population"], 0, "{rule}");
            for file in ["a.rle", "a.mc", "a.teem", "a.png"] {
                assert_eq!(board_of(&sandbox.json(&format!("info {file}"))), board_of(&early), "{soup}: {file}");
                assert_eq!(board_of(&sandbox.json(&format!("run {file} -g 5"))), board_of(&late), "{soup}: {file}");
            }
        }
        let soup = format!("run --rule {rule} --size 71x45 --density 0.3 --seed 1");
        sandbox.text(&format!("{soup} -g 9 -o a.npy"));
        let [from_array, direct] = [format!("run a.npy --rule {rule} -g 5"), format!("{soup} -g 14")];
        assert_eq!(sandbox.json(&from_array)["digest"], sandbox.json(&direct)["digest"], "{rule}");
    }
}

#[test]
fn a_picture_is_read_at_any_scale_that_shows_every_cell() {
    let sandbox = Sandbox::new();
    let soup = "run --size 70x45 --seed 1 -g 9 -o a.png";
    for size in ["70x45", "70x48", "71x45", "100x99", "333"] {
        let written = sandbox.json(&format!("{soup} --image-size {size} --palette paper"));
        assert_eq!(board_of(&sandbox.json("info a.png")), board_of(&written), "{size}");
    }
    sandbox.text(&format!("{soup} --image-size 69"));
    assert_refused(&mut sandbox.command("info a.png"), 1, &["a.png", "several cells"]);
    sandbox.text("run --size 64 --seed 1 --rule 23/2/200 -g 150 -o a.png");
    assert_refused(&mut sandbox.command("info a.png"), 1, &["a.png", "several states"]);
}

#[test]
fn the_fewer_pixels_of_another_picture_are_its_cells() {
    let sandbox = Sandbox::new();
    for (ink, paper, other) in [(20, 240, "light"), (240, 20, "dark")] {
        let mut encoder = png::Encoder::new(std::fs::File::create(sandbox.path("a.png")).unwrap(), 4, 3);
        encoder.set_color(png::ColorType::Grayscale);
        let pixels = b".o....o.ooo.".map(|cell| if cell == b'o' { ink } else { paper });
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        assert_eq!(sandbox.json("info a.png")["population"], 5);
        assert_eq!(sandbox.json(&format!("info a.png --live {other}"))["population"], 7);
    }
}

#[test]
fn series_sweeps_and_resumed_runs_agree_with_a_plain_run() {
    let sandbox = sandbox();
    for (index, rule) in RULES.into_iter().enumerate() {
        let board = format!("--rule {rule} --size 40x30 --density 0.3 --seed 1");
        let plain = sandbox.json(&format!("run {board} -g 30"));
        let resumable = format!("run {board} --series {index}.csv --checkpoint {index}.teem --resume -o {index}.gif");
        sandbox.text(&format!("{resumable} --to 11"));
        assert_eq!(board_of(&sandbox.json(&format!("{resumable} --to 30"))), board_of(&plain), "{rule}");
        let series = sandbox.read(&format!("{index}.csv"));
        assert!(series.lines().nth(31).unwrap().starts_with(&format!("30,{},", plain["population"])), "{series}");
        let sweep = sandbox.text(&format!("sweep {board} -g 30 --atlas a.png"));
        assert!(
            sweep.contains(&format!(",{},{}\n", plain["population"], plain["digest"].as_str().unwrap())),
            "{sweep}"
        );
    }
}

#[test]
fn runs_end_where_they_repeat() {
    let sandbox = Sandbox::new();
    // The corners alone count, and a glider is spread out to suit them.
    sandbox.write("wide.rle", "x = 5, y = 5, rule = R2,C0,S2-3,B3,N@A82415\n2bo2$4bo2$obobo!");
    let outcome = sandbox.json("run wide.rle --until-stable -g 99")["outcome"].clone();
    assert_eq!([&outcome["kind"], &outcome["period"]], [&json!("spaceship"), &json!(4)], "{outcome}");
    sandbox.write("ring.rle", "x = 5, y = 3, rule = WireWorld\n.BAC$C3.C$.3C!");
    assert_eq!(sandbox.json("run ring.rle --until-stable -g 99")["outcome"]["period"], 8);
}

#[test]
fn what_cannot_be_served_is_refused_by_name() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("--rule WireWorld --size 9 --census", "no census under WireWorld"),
        ("--rule Bugsmovie --size 99 --census", "no census"),
        ("--rule Bugsmovie --size 19", "twice its range"),
        ("--rule Bugsmovie --edges infinite --size 99 --engine hashlife", "Larger than Life"),
        ("--rule Bugsmovie:K99*,99", ":K99*,99"),
        ("--rule HiLife", "HighLife"),
        ("--rule B4/S345L", "triangular"),
        ("--rule 3D4,5/5", "three-dimensional"),
        ("--rule Nobili32", "JvN"),
    ] {
        assert_refused(&mut sandbox.command(&format!("run -g 1 {arguments}")), 2, &[cause]);
    }
}
