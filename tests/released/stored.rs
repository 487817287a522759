//! Checkpoints and patterns that the release wrote.

use super::Sandbox;

#[test]
fn stored_boards_open_whole_and_go_on() {
    Sandbox::new().replay(include_str!("reports/stored.txt"), "");
}

#[test]
fn notes_survive_in_every_format() {
    let sandbox = Sandbox::new();
    for ending in ["teem", "rle", "rle.gz", "mc", "mc.gz", "cells", "cells.gz", "lif", "lif.gz"] {
        let text = sandbox.text(&format!("run notes.{ending} -g 0 -o - --format rle"));
        for line in ["#N Café acorn", "#O A. N. Author", "#C The first comment.", "#C The second comment."] {
            assert!(text.lines().any(|found| found == line), "notes.{ending} has lost {line}:\n{text}");
        }
    }
}

#[test]
fn a_stored_checkpoint_can_be_continued_in_place() {
    let sandbox = Sandbox::new();
    sandbox.text("run generations.teem --to 40 --checkpoint generations.teem --checkpoint-every 60");
    let continued = sandbox.json("run generations.teem -g 0");
    let unbroken = sandbox.json("run --rule 345/2/6 --size 70x33 --seed 5 -g 40");
    for key in ["rule", "generation", "population", "bounds", "digest", "seed"] {
        assert_eq!(continued[key], unbroken[key], "{key}");
    }
}
