//! Sweeps along more axes, what they keep beside their rows, and going on with them.

use super::{Sandbox, assert_refused};
use std::collections::HashMap;

fn rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn each_size_and_chance_has_the_row_that_run_gives() {
    let sandbox = Sandbox::new();
    let found =
        rows(&sandbox.text("sweep --size 9,70x8 --noise 0,2% --update-probability 0.5:1:0.5 --seeds 4-5 -g 21"));
    assert_eq!(found.len(), 16);
    for row in found {
        let option = |key: &str| format!("--{} {}", key.replace('_', "-"), row[key]);
        let board = ["seed", "size", "noise", "update_probability"].map(option).join(" ");
        assert_eq!(sandbox.json(&format!("run {board} -g 21"))["digest"], row["digest"], "{row:?}");
    }
}

#[test]
fn a_list_of_rules_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let expected = sandbox.text("sweep --size 20 -g 5 --rule Life B38/S23 R2,C0,M1,S5..9,B6..8,NM");
    let untidy = "\u{feff}# Mine\r\n\r\n B3/S23..B38/S23  # a range\r\n\"R2,C0,M1,S5..9,B6..8,NM\"\r\nLife";
    for bytes in [untidy.into(), untidy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
        sandbox.write("rules.txt", bytes);
        assert_eq!(sandbox.text("sweep --size 20 -g 5 --rules-from rules.txt"), expected);
    }
    for (text, cause) in [("Life\r\nB9/S\r\n", "line 2"), ("# Nothing\n", "no rule")] {
        sandbox.write("rules.txt", text);
        assert_refused(&mut sandbox.command("sweep -g 5 --rules-from rules.txt"), 1, &["rules.txt", cause]);
    }
    sandbox.write("rules.csv", "Life");
    assert_refused(&mut sandbox.command("sweep -g 5 --rules-from rules.csv --census rules.csv"), 2, &["same file"]);
}

#[test]
fn a_higher_limit_makes_only_the_runs_that_had_not_ended() {
    let sandbox = Sandbox::new();
    for board in ["--size 16", "--size 6 --edges infinite"] {
        let sweep = format!("sweep {board} --seeds 1-30 --until-stable");
        let short = sandbox.text(&format!("{sweep} -g 60"));
        let running = short.matches("running").count();
        assert!((1..30).contains(&running));
        // The last row's limit is torn too.
        sandbox.write(
            "r.csv",
            format!("{short}{}", short.lines().find(|row| row.contains("running")).unwrap().trim_end_matches('0')),
        );
        assert_eq!(sandbox.json(&format!("{sweep} -g 300 -o r.csv"))["finished"], running);
        assert_eq!(sandbox.read("r.csv"), sandbox.text(&format!("{sweep} -g 300")));
    }
}

#[test]
fn a_shard_that_is_torn_anywhere_joins_the_others() {
    let sandbox = Sandbox::new();
    for options in ["--rule Life:K9*,8", "--size 9 --until-stable", "--size 9 --edges infinite"] {
        let sweep = format!("sweep {options} --seeds 1-4 -g 100 --threads 1");
        let whole = sandbox.text(&sweep);
        let [first, second] = [1, 2].map(|shard| sandbox.text(&format!("{sweep} --shard {shard}/2")));
        let last_row = first.trim_end().rfind('\n').unwrap() + 1;
        let headless = second.split_once('\n').unwrap().1;
        for length in (last_row + 1..first.len() - 1).chain([3, 20]) {
            let rest = [second.clone(), format!("\n{second}"), headless.into()];
            let joined = first[..length].to_owned() + &rest[if length > last_row { length % 3 } else { 0 }];
            sandbox.write("r.csv", &joined);
            let output = sandbox.command(&format!("{sweep} -o r.csv")).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stderr).contains("1 torn row of r.csv"), "{joined}: {output:?}");
            assert_eq!(sandbox.read("r.csv"), whole, "{joined}");
        }
    }
}

#[test]
fn the_cap_on_runs_is_for_a_shard() {
    let found = rows(&Sandbox::new().text("sweep --size 8 -g 1 --seeds 0-1e18 --shard 2/500000000000000000"));
    assert_eq!(found.iter().map(|row| &row["seed"]).collect::<Vec<_>>(), ["1", "500000000000000001"]);
}

#[test]
fn details_do_not_depend_on_the_engine_or_the_threads_and_leave_the_rows_alone() {
    let sandbox = Sandbox::new();
    let sweep = "sweep --rule Life B36/S23 --size 20 --seeds 1-5 -g 400 --until-stable";
    let details = |means: &str| {
        let files = "--census c.csv --series s.csv --series s.svg --every log --flip 0,0 --boards b.npy --at 3 400";
        assert_eq!(sandbox.text(&format!("{sweep} {files} {means}")), sandbox.text(sweep));
        ["c.csv", "s.csv", "s.svg", "b.npy"].map(|name| std::fs::read(sandbox.path(name)).unwrap())
    };
    assert_eq!(details("--threads 3"), details("--engine reference --threads 1"));
    let series = rows(&sandbox.read("s.csv"));
    assert_eq!(["generation", "runs", "distance", "distance_sd"].map(|key| &series[0][key]), ["0", "5", "1", "0"]);
    assert_eq!(
        npyz::NpyFile::new(std::fs::File::open(sandbox.path("b.npy")).unwrap()).unwrap().shape(),
        [10, 2, 20, 20]
    );
}

#[test]
fn lifespans_are_plotted_against_the_size() {
    let sandbox = Sandbox::new();
    sandbox.text("sweep --size 8 12 16 --seeds 1-9 -g 1e4 --until-stable --plot p.svg --plot-y lifespan");
    let plot = sandbox.read("p.svg");
    assert!(plot.contains("Lifespan") && plot.contains("Width of the board") && plot.matches("<circle").count() == 3);
}

#[test]
fn what_cannot_be_kept_is_refused_before_any_run() {
    let sandbox = Sandbox::new();
    for (options, status, word) in [
        ("-o r.csv.gz", 2, "plain CSV"),
        ("-o r.JSON", 2, "plain CSV"),
        ("-o r.npy", 2, "plain CSV"),
        ("-o r.rle", 2, "plain CSV"),
        ("-o r.csv --size 9 --series s.csv --every log --flip 9,0", 2, "outside the board"),
        ("--census c.json", 2, ".csv"),
        ("--census c.csv --series c.csv --every log", 2, "same file"),
        ("--census c.csv --rule WireWorld", 2, "no census"),
        ("--series s.csv", 1, "--every"),
        ("--every 5", 2, "--series"),
        ("--boards b.npy --size 8 9", 2, "one size"),
        ("--boards b.npy --at 0,100", 2, "spaces"),
        ("--plot p.png --plot-y lifespan", 2, "until stable"),
        ("--noise 0,0.1 --until-stable", 2, "--noise"),
        ("--update-probability 0.5,1 --edges infinite", 2, "bounded"),
    ] {
        assert_refused(&mut sandbox.command(&format!("sweep -g 1e15 {options}")), status, &[word]);
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
    }
}
