//! `teem sweep`, and the ways of spreading one that the manual gives.

use super::{Picture, Sandbox, assert_refused};
use serde_json::Value;
use std::collections::HashMap;
use std::process::{Command, Stdio};

const SMALL: &str = "sweep --rule Life B36/S23 --density 0.1:0.5:0.2 --seeds 1-5 --size 40x30 -g 60";

fn rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn rows_are_in_order_and_the_same_on_every_engine() {
    let sandbox = Sandbox::new();
    let expected = sandbox.text(&format!("{SMALL} --engine reference"));
    assert!(
        expected.starts_with("rule,density,seed,size,edges,generation,population,digest\nB3/S23,0.1,1,40x30,wrap,60,")
    );
    assert!(expected.lines().nth(30).unwrap().starts_with("B36/S23,0.5,5,") && expected.lines().count() == 31);
    for (index, means) in ["--engine gpu", "--adapter (gl)", "--threads 1", "--threads 5"].into_iter().enumerate() {
        let summary = sandbox.json(&format!("{SMALL} {means} -o {index}.csv"));
        assert_eq!(sandbox.read(&format!("{index}.csv")), expected, "{means}");
        assert_eq!([&summary["runs"], &summary["batched"]], [30, 30]);
        assert_eq!(summary["engine"], if index < 2 { "gpu" } else { "cpu" });
    }
}

#[test]
fn run_reproduces_any_row() {
    let sandbox = Sandbox::new();
    for options in [
        "--rule Life /2/3 B2-a/S12 B03/S23 --size 33x20 --edges dead -g 41",
        "--rule Life:K20*,16 Life:S12 Life:T20+3,16 Life:T9,9 -g 300 --until-stable",
        "--rule Life:T0,12 --size 30x12 -g 50",
        "--size 1100x3 -g 9 --engine gpu",
        "--size 10 --edges infinite -g 2000 --until-stable",
    ] {
        let found = rows(&sandbox.text(&format!("sweep --density 37.5% --seeds 1,18446744073709551615 {options}")));
        assert!(found.len() >= 2, "{options}");
        for row in found {
            let board =
                ["rule", "density", "seed", "size", "edges"].map(|key| format!("--{key} {}", row[key])).join(" ");
            let length = row.get("limit").map_or(row["generation"].clone(), |limit| format!("{limit} --until-stable"));
            let report = sandbox.json(&format!("run {board} -g {length}"));
            let text = |value: &Value| if value.is_null() { String::new() } else { value.to_string().replace('"', "") };
            for key in ["generation", "population", "digest"] {
                assert_eq!(row[key], text(&report[key]), "{row:?}");
            }
            for (column, key) in [("outcome", "kind"), ("period", "period")] {
                assert_eq!(row.get(column).cloned().unwrap_or_default(), text(&report["outcome"][key]), "{row:?}");
            }
        }
    }
}

#[test]
fn a_file_cut_anywhere_or_saved_again_is_completed() {
    let sandbox = Sandbox::new();
    let whole = sandbox.text(SMALL);
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    let three_rows = lines[..4].concat();
    for (old, resumed) in [
        (String::new(), 0),
        (three_rows.clone(), 3),
        (three_rows[..three_rows.len() - 5].into(), 2),
        (three_rows.clone() + "B3/S2", 3),
        (format!("\u{feff}{}\r\n", three_rows.replace('\n', "\r\n").replace(",0.1,", ",\"0.10\",")), 3),
        ([0, 30, 7, 0, 7, 12].map(|line| lines[line]).concat(), 3),
        (whole.clone(), 30),
    ] {
        sandbox.write("r.csv", &old);
        let summary = sandbox.json(&format!("{SMALL} -o r.csv"));
        assert_eq!(
            [&summary["resumed"], &summary["finished"], &summary["batched"]],
            [resumed, 30 - resumed, 30 - resumed],
            "{old}"
        );
        assert_eq!(sandbox.read("r.csv"), whole, "{old}");
    }
}

#[cfg(unix)]
#[test]
fn a_killed_or_interrupted_sweep_goes_on_and_has_its_file_to_itself() {
    let sandbox = Sandbox::new();
    let sweep = "sweep --seeds 1-200 --size 64 -g 20000 --threads 1";
    let made = || std::fs::read_to_string(sandbox.path("r.csv")).map_or(0, |text| text.matches(",wrap,").count());
    for (signal, status) in [("KILL", None), ("TERM", Some(130))] {
        let before = made();
        let mut command = sandbox.command(&format!("{sweep} -o r.csv"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while made() == before {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        let send =
            |signal: &str| Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        send("STOP");
        assert_refused(&mut sandbox.command(&format!("{sweep} -o r.csv")), 1, &["another sweep", "choose another -o"]);
        send(signal);
        send("CONT");
        assert_eq!(child.wait().unwrap().code(), status);
    }
    let before = made();
    assert!(before < 200);
    assert_eq!(sandbox.json(&format!("{sweep} -o r.csv"))["finished"], 200 - before);
    assert_eq!(sandbox.read("r.csv"), sandbox.text(sweep));
}

#[test]
fn another_file_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    let whole = sandbox.text(SMALL);
    let settled = sandbox.text(&format!("{SMALL} --until-stable"));
    let first_row = whole.lines().nth(1).unwrap();
    for (old, sweep, cause) in [
        (whole.clone(), SMALL.replace("Life", "Maze"), "rule 'B3/S23'"),
        (whole.clone(), SMALL.replace("0.1:", "0.3:"), "density 0.1"),
        (whole.clone(), SMALL.replace("1-5", "1-4"), "row 5 has seed 5"),
        (whole.clone(), SMALL.replace("40x30", "40"), "size '40x30'"),
        (whole.clone(), SMALL.replace("-g 60", "-g 61"), "generation '60'"),
        (whole.clone(), format!("{SMALL} --edges dead"), "edges 'wrap'"),
        (whole.clone(), format!("{SMALL} --shard 1/2"), "shard 2/2"),
        (whole.clone(), format!("{SMALL} --until-stable"), "did not go until stable"),
        (settled, SMALL.replace("-g 60", "-g 59 --until-stable"), "limit '60'"),
        (format!("{whole}{}{}\n", &first_row[..first_row.len() - 16], "0".repeat(16)), SMALL.into(), "another result"),
        (format!("{whole}{}1.2E+15\n", &first_row[..first_row.len() - 16]), SMALL.into(), "digest '1.2E+15'"),
        (whole.replace(',', ";"), SMALL.into(), "rule;density"),
        ("my notes".into(), SMALL.into(), "my notes"),
    ] {
        sandbox.write("r.csv", &old);
        assert_refused(&mut sandbox.command(&format!("{sweep} -o r.csv")), 1, &["r.csv", cause]);
        assert_eq!(sandbox.read("r.csv"), old);
    }
}

#[test]
fn bad_options_are_refused_before_any_run() {
    let sandbox = Sandbox::new();
    for (options, status, word) in [
        ("--shard 0/4", 2, "from 1"),
        ("--seeds 1-1e5 --density 0:1:0.001", 2, "100,100,000 runs"),
        ("--rule Life:T8,8 --size 9", 2, "contradicts"),
        ("--engine hashlife", 2, "plane"),
        ("--plot p.pdf", 2, ".svg"),
        ("--atlas a.svg", 2, ".png"),
        ("--atlas a.png --density 0:1:0.0001", 2, "1024"),
        ("--plot nowhere/p.png", 1, "folder"),
    ] {
        assert_refused(&mut sandbox.command(&format!("sweep -g 1e15 -o r.csv {options}")), status, &[word]);
        assert!(!sandbox.path("r.csv").exists());
    }
    assert_refused(&mut sandbox.command("sweep -g 1 --json"), 2, &["-o FILE"]);
    assert_refused(&mut sandbox.command("sweep -g 1 --memory 1k -o r.csv"), 1, &["--memory"]);
}

#[test]
fn figures_do_not_depend_on_the_engine_or_on_resuming() {
    let sandbox = Sandbox::new();
    let figures = |options: &str| {
        sandbox.text(&format!("{SMALL} {options} --plot p.svg --atlas a.png"));
        (sandbox.read("p.svg"), Picture::open(&sandbox.path("a.png")))
    };
    let (plot, atlas) = figures("-o r.csv");
    assert!(["B3/S23", "B36/S23", "Starting density"].iter().all(|words| plot.contains(words)));
    assert_eq!(plot.matches("<circle").count(), 6);
    assert!(
        atlas.width == 12 + 6 * 268 && atlas.pixels.iter().filter(|&&pixel| pixel == [150, 226, 208]).count() > 10_000
    );
    for options in ["-o r.csv", "--engine reference"] {
        let (other_plot, other_atlas) = figures(options);
        assert!(other_plot == plot && other_atlas.pixels == atlas.pixels, "{options}");
    }
}

/// The one fenced block of a page that has these words.
pub(super) fn block_with<'a>(page: &'a str, words: &str) -> &'a str {
    let blocks = page.split("```").skip(1).step_by(2);
    let [block] = blocks.filter(|block| block.contains(words)).collect::<Vec<_>>()[..] else { panic!("{words}") };
    block.split_once('\n').unwrap().1
}

pub(super) fn shell(sandbox: &Sandbox, script: &str) -> String {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_teem")).parent().unwrap();
    let mut command = Command::new("bash");
    command.args(["-ec", script]).current_dir(sandbox.path("")).env("HOME", sandbox.path(""));
    let output =
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

const MANUAL: &str = include_str!("../../docs/sweeps.md");

#[test]
fn the_manuals_shards_under_gnu_parallel_equal_the_whole() {
    let sandbox = Sandbox::new();
    let script = block_with(MANUAL, "parallel ");
    shell(&sandbox, &format!("{script}\nteem $sweep -o whole.csv"));
    let shards = [1, 2, 3, 4].map(|shard| rows(&sandbox.read(&format!("part-{shard}.csv"))).len());
    assert_eq!((shards, rows(&sandbox.read("whole.csv")).len()), ([23, 23, 22, 22], 90));
    assert_eq!(sandbox.read("results.csv"), sandbox.read("whole.csv"));
}

#[test]
fn the_manuals_slurm_script_makes_its_shard() {
    let sandbox = Sandbox::new();
    let task = "export SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_COUNT=10000 SLURM_CPUS_PER_TASK=1";
    sandbox.write("job", block_with(MANUAL, "#SBATCH"));
    shell(&sandbox, &format!("{task}\nbash job"));
    let seeds: Vec<_> =
        rows(&sandbox.read("part-3.csv")).iter().map(|row| format!("{} {}", row["density"], row["seed"])).collect();
    assert_eq!(seeds, ["0.05 3", "0.55 3"]);
}

#[test]
fn bench_times_a_sweep_beside_a_board() {
    let report = Sandbox::new().json("bench --size 512 --sweep --engine cpu --threads 1 --no-peer");
    let board = &report["results"][0];
    let sweep = &report["sweeps"][0];
    assert_eq!((&sweep["device"], &sweep["width"]), (&board["device"], &256.into()));
    let ratio = sweep["rate"].as_f64().unwrap() / board["rate"].as_f64().unwrap();
    assert!((sweep["times_board"].as_f64().unwrap() / ratio - 1.0).abs() < 1e-9);
}

#[test]
fn a_listed_rule_can_end_in_the_hash_neighbourhood() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.txt", "R2,C0,S4-9,B5-6,N# # a comment\n");
    let rows = |rules| sandbox.text(&format!("sweep {rules} --size 16 -g 3"));
    assert_eq!(rows("--rules-from rules.txt"), rows("--rule R2,C0,S4-9,B5-6,N#"));
}
