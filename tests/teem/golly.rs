//! Golly, an outside program, continues our files to the same cells.

use super::Sandbox;
use std::process::Command;

/// The size, rule and runs of an RLE file.
fn cells_of(rle: &str) -> String {
    let (cells, _table) = rle.split_once("!\n").unwrap();
    cells.lines().filter(|line| !line.starts_with('#')).collect()
}

/// bgolly takes the board from generation 37 to 90, and must agree with each engine on the cells and the rule's spelling.
fn compare(board: &str, algorithm: &str, engines: &[&str]) {
    let sandbox = Sandbox::new();
    ["Lichen.rule", "Drift.rule"].into_iter().for_each(|table| sandbox.take_sample(table));
    sandbox.text(&format!("run {board} -g 37 -o early.rle"));
    let mut bgolly = Command::new("bgolly");
    bgolly.args(["-a", algorithm, "-s", "./", "-m", "90", "-o", "golly.rle", "early.rle"]).current_dir(&sandbox.0);
    let output = bgolly.output().expect("scripts/test installs golly");
    assert!(output.status.success(), "{board}: {output:?}");
    let expected = cells_of(&sandbox.read("golly.rle"));
    assert!(expected.contains(['o', 'A']), "{board} dies out, and so shows nothing");
    for engine in engines {
        sandbox.text(&format!("run {board} --engine {engine} -g 90 -o late.rle"));
        assert_eq!(cells_of(&sandbox.read("late.rle")), expected, "{board} on the {engine}");
    }
}

#[test]
fn bgolly_continues_saved_boards_exactly() {
    for board in [
        "--size 200x131 --seed 1",
        "--size 129x64 --seed 2 --edges dead",
        "--size 31x300 --seed 3 --rule B36/S23",
        "--size 257x55 --seed 4 --rule B3678/S34678 --edges dead",
        "--size 7x5 --seed 5 --rule B1357/S02468",
        // Only the saved position tells Golly how far these gliders are from the edges.
        "gosper-glider-gun --size 41x17 --edges dead",
    ] {
        compare(board, "QuickLife", &["gpu", "cpu"]);
    }
}

#[test]
fn bgolly_agrees_on_every_family_of_rule() {
    const MAP: &str = "MAPARYXfxJof+wGaH/oKIDooBZrfuhooOiAYYDogIgAAAIWaH7oYIDogGiA6MSEAKABbIDogIEAgADQGIAAABAAIA";
    let two_states = [
        "B017/S1",
        "B0123478/S34678",
        "B13/S012V",
        "B01/S2V",
        "B245/S3H",
        "B025/S3H",
        "B2nic3-k/S1e23-ai4q",
        MAP,
        "MAPWpYXeg",
        "MAPaRYXfhZofugWaH7oaIDogA",
    ];
    let more_states = [
        "B2/S/3",
        "StarWars",
        "2-a3/2e3-k/5",
        "23/2/200",
        "1/2/4H",
        "012/13/3V",
        "MAPWpYXeg/3",
        "MAPaRYXfhZofugWaH7oaIDogA/4",
    ];
    for (rules, algorithm) in [(&two_states[..], "QuickLife"), (&more_states, "Generations")] {
        for rule in rules {
            let soup = format!("--rule {rule} --size 150x70 --density 0.2 --seed 1");
            compare(&format!("{soup} --edges dead"), algorithm, &["reference", "gpu"]);
            compare(&format!("{soup} --edges infinite"), algorithm, &["hashlife", "cpu"]);
        }
    }
}

#[test]
fn bgolly_agrees_on_longer_ranges_and_tables() {
    let larger = ["R5,C0,M1,S34..58,B34..45,NM", "R3,C4,M0,S6..14,B7..9,NN", "R7,C0,M1,S50..88,B50..66,NC"];
    let others = [("Lichen.rule", "RuleLoader"), ("Drift.rule", "RuleLoader"), ("W110", "QuickLife")];
    for (rule, algorithm) in larger.map(|rule| (rule, "Larger than Life")).into_iter().chain(others) {
        let soup = format!("--rule {rule} --size 150x140 --density 0.45 --seed 1");
        compare(&format!("{soup} --edges dead"), algorithm, &["gpu", "cpu"]);
        compare(&format!("{soup} --edges infinite"), algorithm, &["auto"]);
    }
}

#[test]
fn bgolly_agrees_on_every_grid() {
    for grid in
        ["T70+5,33", "T70,33-8", "K70*,33", "K70,33*", "K70*+1,33", "K71,34*+1", "C70,33", "S67", "T0,20", "P21,0"]
    {
        let length = match grid {
            "T0,20" => "--size 50x20",
            "P21,0" => "--size 21x50",
            _ => "",
        };
        compare(&format!("--rule B34/S34:{grid} --seed 1 {length}"), "QuickLife", &["reference", "cpu", "gpu"]);
        compare(&format!("--rule 345/2/4:{grid} --seed 1 {length}"), "Generations", &["cpu"]);
    }
}

#[test]
fn macrocell_files_travel_both_ways() {
    let sandbox = Sandbox::new();
    // On a board with dead edges, a pattern that is one row out of place ends differently.
    for (board, last) in [("gosper-glider-gun --size 51x37 --edges dead", "300"), ("rabbits", "20000")] {
        sandbox.text(&format!("run {board} -g 100 -o early.mc"));
        let arguments = ["-a", "HashLife", "-m", last, "-i", "100", "-o", "golly.mc", "early.mc"];
        assert!(Command::new("bgolly").args(arguments).current_dir(&sandbox.0).output().unwrap().status.success());
        assert_eq!(
            super::board_of(&sandbox.json("info golly.mc")),
            super::board_of(&sandbox.json(&format!("run {board} -g {last}")))
        );
    }
}

#[test]
fn odd_spellings_are_read_as_bgolly_reads_them() {
    let sandbox = Sandbox::new();
    for text in [
        "[M2] (golly 3.3)\n#RB2/S\n#G100\n.*$..*$***$\n4 0 0 0 1\n",
        "x = 3, y = 3\n#r B2/S\nbo$2bo$3o!\n",
        "x = 3, y = 3, rule = B3/S23\n0bo$2bo0$3o!\n",
        "#Life 1.05\n#P 0 0\n.*\n. *\n***\n",
    ] {
        sandbox.write("odd", text);
        let end = (sandbox.json("info odd")["generation"].as_u64().unwrap() + 4).to_string();
        let mut bgolly = Command::new("bgolly");
        bgolly.args(["-a", "HashLife", "-m", &end, "-o", "golly.rle", "odd"]).current_dir(&sandbox.0);
        assert!(bgolly.output().unwrap().status.success(), "{text}");
        sandbox.text("run odd -g 4 -o ours.rle");
        assert_eq!(cells_of(&sandbox.read("ours.rle")), cells_of(&sandbox.read("golly.rle")), "{text}");
    }
    sandbox.write("parted.rle", "x = 12, y = 1\n1 2o!");
    super::assert_refused(&mut sandbox.command("info parted.rle"), 1, &["line 2", "space"]);
}
