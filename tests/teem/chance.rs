//! Noise and asynchronous updating.

use super::{Sandbox, assert_refused, board_of};

#[test]
fn every_engine_gives_the_same_cells() {
    let sandbox = Sandbox::new();
    for board in [
        "--size 131x37 --noise 0.02",
        "--size 70x9 --edges dead --update-probability 0.8",
        "--rule B03/S23:K30*,20 --noise 0.01 --update-probability 0.5",
        "--size 40 --rule 345/2/4 --update-probability 0.9",
        "--size 40 --rule R2,C0,M1,S5..9,B6..8,NM --noise 0.05",
    ] {
        let run = |more: &str| board_of(&sandbox.json(&format!("run {board} --seed 3 -g 25 {more}")));
        let expected = run("--engine reference");
        for means in ["--threads 1", "--threads 3", "--engine gpu"] {
            assert_eq!(run(means), expected, "{board} {means}");
        }
    }
}

#[test]
fn a_run_goes_on_from_a_checkpoint_with_the_same_cells_and_series() {
    let sandbox = Sandbox::new();
    let run =
        "run --size 50 --seed 1 --noise 0.01 --update-probability 0.9 --columns activity,births --flip 1,1 --every log";
    let unbroken = sandbox.json(&format!("{run} --to 100 --series whole.csv"));
    for goal in [20, 50, 100] {
        let resumed = sandbox.json(&format!("{run} --to {goal} --series s.csv --checkpoint c.teem --resume"));
        assert_eq!(board_of(&resumed) == board_of(&unbroken), goal == 100);
    }
    assert_eq!(sandbox.read("s.csv"), sandbox.read("whole.csv"));

    sandbox.write("stored.teem", include_bytes!("../checkpoints/v3-noise.teem"));
    let stored = sandbox.json("run stored.teem --to 100");
    assert_eq!((board_of(&stored), &stored["chance"]), (board_of(&unbroken), &unbroken["chance"]));
}

#[test]
fn the_rows_of_another_twin_are_set_aside() {
    let first = "run --size 32 --seed 1 --checkpoint c.teem --resume";
    for other in [format!("{first} --flip 3,3"), "run c.teem --flip 0,0".into(), "run alone.teem --flip 0,0".into()] {
        let sandbox = Sandbox::new();
        sandbox.text(&format!("{first} --flip 0,0 --to 10 --every 5 --series s.csv -o alone.teem"));
        let old = sandbox.read("s.csv");
        sandbox.text(&format!("{other} --to 20 --every 5 --series s.csv"));
        assert_eq!(sandbox.read("s.csv.1"), old, "{other}");
        assert!(sandbox.read("s.csv").lines().nth(1).unwrap().starts_with("10,"), "{other}");
    }
}

#[test]
fn a_seed_fixes_the_noise_of_a_pattern() {
    let sandbox = Sandbox::new();
    let [one, again, other] =
        [1, 1, 2].map(|seed| board_of(&sandbox.json(&format!("run acorn --size 40 --noise 1% --seed {seed} -g 9"))));
    assert!(one == again && one != other);
}

#[test]
fn what_chance_does_not_go_with_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.text("run --size 9 --seed 1 --noise 0.1 -g 1 --checkpoint c.teem");
    for (options, word) in [
        ("acorn --noise 0.1", "bounded"),
        ("--size 9 --noise 2", "probability"),
        ("--size 9 --noise 0.1 --rule /2/3", "two states"),
        ("--size 9 --update-probability 0.5 --until-stable", "stable"),
    ] {
        assert_refused(&mut sandbox.command(&format!("run -g 5 {options}")), 2, &[word]);
    }
    let other =
        sandbox.command("run --size 9 --seed 1 --noise 0.2 -g 5 --checkpoint c.teem --resume").output().unwrap();
    assert!(!other.status.success() && String::from_utf8_lossy(&other.stderr).contains("noise"), "{other:?}");
}

#[test]
fn a_file_that_drops_the_noise_says_so() {
    let sandbox = Sandbox::new();
    for (name, is_lost) in [("a.rle", true), ("a.mc", true), ("a.teem", false), ("a.png", false)] {
        let output = sandbox.command(&format!("run --size 9 --noise 0.1 -g 1 -o {name}")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("does not keep noise"), is_lost, "{name}");
    }
}
